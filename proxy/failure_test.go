package proxy_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/proxy"
)

type source struct{ tape *tape.Tape }

func (s source) Tape() *tape.Tape { return s.tape }

func TestAFailureOfTheProxyIsCountedAndPrinted(t *testing.T) {
	damage := func(e *tape.Entry) {
		*e = *e.Codec.Restore(e.Summary, e.Keys, tape.Packed{Request: []byte("junk"), Response: []byte("junk")})
	}
	for _, c := range []struct {
		name       string
		spoil      func(*tape.Entry)
		request    string
		wantStatus int // 0 for a broken connection
		wantCause  string
	}{
		{"a damaged answer", damage, "hi", http.StatusInsufficientStorage, "is damaged"},
		{"damage found while explaining a miss", damage, "bye", http.StatusInsufficientStorage, "is damaged"},
		{"a panic", func(e *tape.Entry) { e.Codec = nil }, "hi", 0, "panic: runtime error"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t, counting())
			r := b.record(proxy.Options{})
			r.expect(said(1), ask("hi"))
			r.finish()
			recorded, err := tape.Open(b.cassette)
			if err != nil {
				t.Fatal(err)
			}
			warnings := make(chan string, 10)
			p, err := proxy.New(source{recorded}, proxy.Options{Warn: func(message string) { warnings <- message }})
			if err != nil {
				t.Fatal(err)
			}
			c.spoil(recorded.Entries[0]) // after New, which reads one request for each URL
			server := httptest.NewServer(p)
			defer server.Close()

			status := 0
			client := http.Client{Timeout: time.Minute}
			if response, err := client.Post(server.URL+chatPath, "", strings.NewReader(ask(c.request))); err == nil {
				status = response.StatusCode
				response.Body.Close()
			}
			if summary := p.Summary(); status != c.wantStatus || summary != (proxy.Summary{Refused: 1}) {
				t.Errorf("got status %d and %+v; want %d and one refused", status, summary, c.wantStatus)
			}
			contains(t, receive(t, warnings), "the proxy failed to answer a request", c.wantCause)
		})
	}
}

func TestARequestThatTheClientBreaksOffIsNotTheProxysFailure(t *testing.T) {
	p, err := proxy.New(source{tape.New("empty")}, proxy.Options{Upstreams: []string{"http://127.0.0.1:1"}})
	if err != nil {
		t.Fatal(err)
	}
	p.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, chatPath, iotest.ErrReader(errors.New("hung up"))))
	if summary := p.Summary(); summary != (proxy.Summary{}) {
		t.Errorf("got %+v, want nothing counted", summary)
	}
}
