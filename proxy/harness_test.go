package proxy_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/parallel"
	"github.com/tooltape/tooltape/proxy"
)

const chatPath = "/v1/chat/completions"

// A bench is a provider on loopback and a cassette to record it to.
type bench struct {
	*testing.T
	cassette string
	upstream *httptest.Server
	paid     atomic.Int64
}

func newBench(t *testing.T, provider http.HandlerFunc) *bench {
	t.Parallel()
	b := &bench{T: t, cassette: filepath.Join(t.TempDir(), "tape.yaml")}
	b.upstream = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.paid.Add(1)
		provider(w, r)
	}))
	t.Cleanup(b.upstream.Close)
	return b
}

// A run is a proxy with a port.
type run struct {
	*bench
	proxy  *proxy.Proxy
	server *httptest.Server
}

func (b *bench) record(o proxy.Options) *run {
	o.Record = true
	if o.Upstreams == nil {
		o.Upstreams = []string{b.upstream.URL + "/v1"}
	}
	return b.replay(o)
}

func (b *bench) replay(o proxy.Options) *run {
	b.Helper()
	p, err := proxy.Open(b.cassette, o)
	if err != nil {
		b.Fatal(err)
	}
	r := &run{b, p, httptest.NewServer(p)}
	b.Cleanup(r.server.Close)
	return r
}

func (r *run) finish() proxy.Summary { return r.end(proxy.Done) }

func (r *run) end(outcome proxy.Outcome) proxy.Summary {
	r.Helper()
	r.server.Close()
	summary, err := r.proxy.Close(outcome)
	if err != nil {
		r.Fatal(err)
	}
	return summary
}

type reply struct {
	*http.Response
	body string
	err  error // from reading the body
}

// open sends a request, with headers as "Name: value", and leaves its body unread.
func (r *run) open(path, body string, headers ...string) *http.Response {
	r.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	r.Cleanup(cancel)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.server.URL+path, strings.NewReader(body))
	if err != nil {
		r.Fatal(err)
	}
	request.Header.Set("Accept-Encoding", "identity")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	response, err := r.server.Client().Transport.RoundTrip(request)
	if err != nil {
		r.Fatal(err)
	}
	return response
}

func (r *run) post(path, body string, headers ...string) reply {
	r.Helper()
	response := r.open(path, body, headers...)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return reply{response, string(text), err}
}

// expect posts a chat request and checks that it is answered with want.
func (r *run) expect(want, body string, headers ...string) {
	r.Helper()
	if got := r.post(chatPath, body, headers...); got.body != want || got.err != nil {
		r.Errorf("got %d %q, %v; want %q", got.StatusCode, got.body, got.err, want)
	}
}

// expectMiss posts a chat request and returns the message of its miss.
func (r *run) expectMiss(body string, headers ...string) string {
	r.Helper()
	got := r.post(chatPath, body, headers...)
	var miss struct{ Error struct{ Message string } }
	if err := json.Unmarshal([]byte(got.body), &miss); err != nil || got.StatusCode != http.StatusUnprocessableEntity || got.Header.Get("X-Should-Retry") != "false" {
		r.Errorf("got %d %q, want a miss", got.StatusCode, got.body)
	}
	return miss.Error.Message
}

func (b *bench) exchanges() []*cassettes.Exchange {
	b.Helper()
	r, err := cassettes.Open(b.cassette)
	if err != nil {
		b.Fatal(err)
	}
	exchanges, err := parallel.Collect(r.Exchanges)
	if err != nil {
		b.Fatal(err)
	}
	return exchanges
}

// expectSaved checks each saved exchange's status, cut and superseded mark.
func (b *bench) expectSaved(want string) {
	b.Helper()
	var got []string
	for _, e := range b.exchanges() {
		mark := fmt.Sprint(e.Response.Status, " ", e.Response.Cut)
		if e.Superseded {
			mark += " superseded"
		}
		got = append(got, strings.Join(strings.Fields(mark), " "))
	}
	if strings.Join(got, ", ") != want {
		b.Errorf("saved %q, want %s", got, want)
	}
}

func (b *bench) expectPaid(want int64) {
	b.Helper()
	if got := b.paid.Swap(0); got != want {
		b.Errorf("the provider got %d requests, want %d", got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func ask(text string) string {
	return fmt.Sprintf(`{"model":"m","messages":[{"role":"user","content":%q}]}`, text)
}

func said(text any) string {
	return fmt.Sprintf(`{"choices":[{"message":{"role":"assistant","content":"%v"},"finish_reason":"stop"}]}`, text)
}

func event(text any) string {
	return fmt.Sprintf("data: {\"choices\":[{\"index\":0,\"delta\":{\"content\":\"%v\"}}]}\n\n", text)
}

const done = "data: [DONE]\n\n"

func send(w http.ResponseWriter, text string) {
	fmt.Fprint(w, text)
	w.(http.Flusher).Flush()
}

// counting answers the nth request with said(n).
func counting() http.HandlerFunc {
	var n atomic.Int64
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, said(n.Add(1))) }
}

// inTurn uses each handler once, and then the last for ever.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var n atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) { handlers[min(int(n.Add(1)), len(handlers))-1](w, r) }
}

func fixed(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func failing(status int, message string) http.HandlerFunc {
	return fixed(status, fmt.Sprintf(`{"error":{"message":%q}}`, message))
}

func readExactly(t testing.TB, r io.Reader, want string) {
	t.Helper()
	got := make([]byte, len(want))
	if _, err := io.ReadFull(r, got); err != nil || string(got) != want {
		t.Fatalf("read %q, %v; want %q", got, err, want)
	}
}

// patience is how long a test waits for something that should happen at once.
const patience = time.Minute

// receive returns the next value from c, and fails the test if none comes. Any
// goroutine may call it.
func receive[T any](t testing.TB, c <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-c:
	case <-time.After(patience):
		t.Errorf("nothing happened for %v", patience)
	}
	return value
}
