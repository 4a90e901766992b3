package proxy_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/proxy"
)

func breaking(w http.ResponseWriter, _ *http.Request) {
	send(w, event("a"))
	panic(http.ErrAbortHandler)
}

func TestEarlierFailuresAreSentAgain(t *testing.T) {
	for name, c := range map[string]struct {
		failure http.HandlerFunc
		saved   string
	}{
		"wrong key":         {failing(401, "bad key"), "401"},
		"error inside 200":  {failing(200, "overloaded"), "200"},
		"broken stream":     {breaking, "200 provider"},
		"unfinished stream": {fixed(200, event("a")), "200 unfinished"},
		"no answer":         {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "502 unreachable"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, inTurn(c.failure, c.failure, counting()))
			for i, want := range []struct {
				saved   string
				changed bool
			}{{c.saved, true}, {c.saved, false}, {c.saved + " superseded, 200", true}, {c.saved + " superseded, 200", false}} {
				r := b.record(proxy.Options{})
				r.post(chatPath, ask("hi"))
				if r.finish().Saved != want.changed {
					t.Errorf("run %d: want saved = %v", i+1, want.changed)
				}
				b.expectSaved(want.saved)
			}
			b.expectPaid(3)
		})
	}
}

func TestClientThatRanOutOfRetriesDoesSoInReplay(t *testing.T) {
	b := newBench(t, failing(503, "down"))
	for _, start := range []func(proxy.Options) *run{b.record, b.record, b.replay} {
		r := start(proxy.Options{})
		for range 3 {
			contains(t, r.post(chatPath, ask("hi")).body, "down")
		}
		r.finish()
		b.expectSaved("503 superseded, 503 superseded, 503")
	}
}

func TestRejectionOfTheModelsOwnCallIsAnAnswer(t *testing.T) {
	b := newBench(t, fixed(400, `{"error":{"message":"Failed to call a function.","code":"tool_use_failed"}}`))
	for range 2 {
		r := b.record(proxy.Options{})
		r.post(chatPath, ask("hi"))
		r.finish()
	}
	b.expectPaid(1)
}

func TestMendedFailureKeepsItsPlaceAmongRepeats(t *testing.T) {
	answers := counting()
	b := newBench(t, inTurn(answers, failing(400, "no"), answers))
	for range 2 {
		r := b.record(proxy.Options{})
		for range 3 {
			r.post(chatPath, ask("hi"))
		}
		r.finish()
	}
	r := b.replay(proxy.Options{})
	for _, n := range []int{1, 3, 2} {
		r.expect(said(n), ask("hi"))
	}
}

func TestCutStreamNeverPassesForAWholeOne(t *testing.T) {
	b := newBench(t, breaking)
	for _, start := range []func(proxy.Options) *run{b.record, b.replay} {
		r := start(proxy.Options{})
		if got := r.post(chatPath, ask("hi")); got.body != event("a") || got.err == nil {
			t.Errorf("got %q, %v; want the first event and an error", got.body, got.err)
		}
		r.finish()
	}
}

func TestClientThatLeavesEarlyLeavesACutRecording(t *testing.T) {
	asked := make(chan bool, 1)
	b := newBench(t, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); string(body) == ask("stream") {
			send(w, event("a"))
		} else {
			asked <- true
		}
		receive(t, r.Context().Done())
	})
	r := b.record(proxy.Options{Order: func(id, _ string) int { return len(id) }})
	response := r.open(chatPath, ask("stream"))
	readExactly(t, response.Body, event("a"))
	response.Body.Close()

	ctx, cancel := context.WithCancel(t.Context())
	go func() { receive(t, asked); cancel() }()
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, r.server.URL+chatPath, strings.NewReader(ask("silence")))
	request.Header.Set(cassettes.CaseHeader, "second")
	if _, err := r.server.Client().Do(request); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the request cancelled", err)
	}
	r.finish()
	b.expectSaved("200 client, 504 client")
}

func TestTagsSeparateAnswersAndStayFromTheProvider(t *testing.T) {
	answers := counting()
	b := newBench(t, func(w http.ResponseWriter, r *http.Request) {
		if got := fmt.Sprint(r.Header); strings.Contains(got, "Tooltape") || !strings.Contains(got, "Bearer k") {
			t.Errorf("the provider got %s", got)
		}
		answers(w, r)
	})
	tags := [][]string{{}, {"X-Tooltape-Case: a"}, {"X-Tooltape-Case: b"}, {"X-Tooltape-Case: b", "X-Tooltape-Rep: 2"}}
	r := b.record(proxy.Options{})
	for i, tag := range tags {
		r.expect(said(i+1), ask("hi"), append(tag, "Authorization: Bearer k")...)
	}
	r.finish()
	r = b.replay(proxy.Options{})
	for i := len(tags) - 1; i >= 0; i-- {
		r.expect(said(i+1), ask("hi"), tags[i]...)
	}
}

func TestFreshAndPruneTouchOnlyTheCasesSeen(t *testing.T) {
	const a, other = "X-Tooltape-Case: a", "X-Tooltape-Case: other"
	b := newBench(t, counting())
	r := b.record(proxy.Options{})
	r.expect(said(1), ask("kept"), a)
	r.expect(said(2), ask("unused"), a)
	r.expect(said(3), ask("kept"), other)
	r.finish()

	for _, c := range []struct {
		options proxy.Options
		outcome proxy.Outcome
		answer  int
		removed int
		saved   string
	}{
		{proxy.Options{}, proxy.Done, 1, 0, "200, 200, 200"},
		{proxy.Options{Prune: true}, proxy.Failed, 1, 1, "200, 200, 200"},
		{proxy.Options{Prune: true}, proxy.Done, 1, 1, "200, 200"},
		{proxy.Options{Fresh: true}, proxy.Interrupted, 4, 1, "200, 200"},
		{proxy.Options{}, proxy.Done, 1, 0, "200, 200"},
		{proxy.Options{Fresh: true}, proxy.Done, 5, 1, "200, 200"},
	} {
		r := b.record(c.options)
		r.expect(said(c.answer), ask("kept"), a)
		if got := r.end(c.outcome).Removed; got != c.removed {
			t.Errorf("%+v: removed %d", c, got)
		}
		b.expectSaved(c.saved)
	}
	r = b.replay(proxy.Options{})
	r.expect(said(5), ask("kept"), a)
	r.expect(said(3), ask("kept"), other)
}

func TestCompressedAndMultipartRequestsMatchByContent(t *testing.T) {
	form := func(content string) (body, contentType string) {
		var buffer bytes.Buffer
		w := multipart.NewWriter(&buffer)
		file, _ := w.CreateFormFile("file", "a.wav")
		fmt.Fprint(file, content)
		w.Close()
		return buffer.String(), "Content-Type: " + w.FormDataContentType()
	}
	var zipped bytes.Buffer
	compressor := gzip.NewWriter(&zipped)
	fmt.Fprint(compressor, ask("hi"))
	compressor.Close()

	b := newBench(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, said(r.ContentLength)) })
	r := b.record(proxy.Options{})
	r.expect(said(zipped.Len()), zipped.String(), "Content-Encoding: gzip")
	body, contentType := form("\x00\xffaudio")
	r.post("/v1/files", body, contentType)
	r.finish()

	r = b.replay(proxy.Options{})
	r.expect(said(zipped.Len()), ask("hi"))
	body, contentType = form("\x00\xffaudio")
	contains(t, r.post("/v1/files", body, contentType).body, said(len(body)))
	body, contentType = form("other")
	contains(t, r.post("/v1/files", body, contentType).body, "replay miss", "form[0].content")
}

func TestRedirectsWithinTheUpstreamComeThroughTheProxy(t *testing.T) {
	b := newBench(t, func(w http.ResponseWriter, r *http.Request) {
		to := map[string]string{"/in": "http://" + r.Host + "/next?a=1", "/out": "https://elsewhere.invalid/x"}[r.URL.Path]
		http.Redirect(w, r, to, http.StatusTemporaryRedirect)
	})
	for _, start := range []func(proxy.Options) *run{b.record, b.replay} {
		r := start(proxy.Options{})
		for path, want := range map[string]string{"/in": r.server.URL + "/next?a=1", "/out": "https://elsewhere.invalid/x"} {
			if got := r.post(path, "").Header.Get("Location"); got != want {
				t.Errorf("%s redirects to %s, want %s", path, got, want)
			}
		}
		r.finish()
	}
	b.expectPaid(2)
}

func TestAnthropicPathMayLackItsVersion(t *testing.T) {
	b := newBench(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.Path) })
	r := b.record(proxy.Options{Upstreams: []string{b.upstream.URL}})
	if got := r.post("/messages", "{}", "Anthropic-Version: 2023-06-01").body + r.post("/messages", "[]").body; got != "/v1/messages/messages" {
		t.Errorf("the provider saw %s", got)
	}
}

func TestRefusals(t *testing.T) {
	var bomb bytes.Buffer
	compressor := gzip.NewWriter(&bomb)
	fmt.Fprint(compressor, strings.Repeat("x", 10000))
	compressor.Close()

	b := newBench(t, fixed(200, strings.Repeat("x", 200)))
	r := b.record(proxy.Options{MaxRequest: 5000, MaxResponse: 100})
	contains(t, r.post(chatPath, "", "Upgrade: websocket", "Connection: Upgrade").body, "WebSockets")
	contains(t, r.post(chatPath, strings.Repeat("x", 5001)).body, "--max-request")
	contains(t, r.post(chatPath, bomb.String(), "Content-Encoding: gzip").body, "--max-request")
	contains(t, r.post(chatPath, "plain", "Content-Encoding: gzip").body, "Content-Encoding")
	contains(t, r.post(chatPath, strings.Repeat("[", 1001)+strings.Repeat("]", 1001)).body, "1,000 levels")
	b.expectPaid(0)
	contains(t, r.post(chatPath, strings.Repeat("[", 1000)+strings.Repeat("]", 1000)).body, "--max-response")
	if got := r.finish().Refused; got != 6 {
		t.Errorf("refused %d, want 6", got)
	}
}

func TestOnlyTheUpstreamsAreReached(t *testing.T) {
	b := newBench(t, counting())
	r := b.record(proxy.Options{Upstreams: []string{"http://127.0.0.1:1"}})
	_, err := (&http.Client{Transport: r.proxy}).Get(b.upstream.URL)
	contains(t, fmt.Sprint(err), "not one of the proxy's upstreams")
	b.expectPaid(0)
}

func TestRedactedPatternsAreNeverSavedAndAMissAsksForThem(t *testing.T) {
	b := newBench(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, said("card 4111")) })
	redact := proxy.Options{Redact: []string{`\b41{3}\b`}} // it must not match a port
	r := b.record(redact)
	r.expect(said("card 4111"), ask("pay with 4111"))
	r.finish()
	if saved, _ := os.ReadFile(b.cassette); strings.Contains(string(saved), "with 4") || strings.Contains(string(saved), "41{3}") {
		t.Errorf("saved %s", saved)
	}
	contains(t, b.replay(proxy.Options{}).expectMiss(ask("pay with 4111")), "--redact")
	b.replay(redact).expect(said("card TOOLTAPE-REDACTED"), ask("pay with 4111"))
}

// fullJournal has room for one exchange.
type fullJournal struct {
	tape *tape.Tape
	used bool
}

func (j *fullJournal) Tape() *tape.Tape      { return j.tape }
func (j *fullJournal) Save(*tape.Tape) error { return errors.New("saved after a failure") }
func (j *fullJournal) Append(*cassettes.Manifest, *tape.Entry) error {
	if j.used {
		return errors.New("disk full")
	}
	j.used = true
	return nil
}

func TestAnswerThatCannotBeKeptIsWithheldAndPayingStops(t *testing.T) {
	b := newBench(t, fixed(200, event("a")+done))
	p, err := proxy.New(&fullJournal{tape: tape.New("t")}, proxy.Options{Record: true, Upstreams: []string{b.upstream.URL}})
	if err != nil {
		t.Fatal(err)
	}
	for i := range 3 {
		response, err := (&http.Client{Transport: p}).Post(b.upstream.URL+chatPath, "", strings.NewReader(ask(fmt.Sprint(i))))
		var body []byte
		if err == nil {
			body, err = io.ReadAll(response.Body)
			response.Body.Close()
		}
		if kept := i == 0; (err == nil) != kept || strings.Contains(string(body), done) != kept {
			t.Errorf("request %d got %q, %v", i, body, err)
		}
	}
	b.expectPaid(2)
	_, err = p.Close(proxy.Done)
	contains(t, fmt.Sprint(err), "disk full")
}
