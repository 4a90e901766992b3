package proxy_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/proxy"
)

func (b *bench) expectNotSaved(secret string) {
	b.Helper()
	if text, err := os.ReadFile(b.cassette); err != nil || strings.Contains(string(text), secret) {
		b.Errorf("%v; %s is in:\n%s", err, secret, text)
	}
}

func TestAShortKeyIsMatchedUnlessItGoesToAModel(t *testing.T) {
	b := newBench(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, said(len(r.URL.RawQuery))) })
	r := b.record(proxy.Options{})
	for _, path := range []string{"/kv", "/kv?key=red", "/kv?key=blue", "/long?key=hidden0123456789", chatPath + "?key=hidden"} {
		r.post(path, ask("hi"))
	}
	r.finish()
	b.expectNotSaved("hidden")

	r = b.replay(proxy.Options{})
	if got := r.post("/kv?key=green", ask("hi")); got.StatusCode != http.StatusUnprocessableEntity {
		t.Errorf("a key that was never recorded got %s", got.body)
	}
	contains(t, r.post("/kv?key=blue", ask("hi")).body, said(len("key=blue")))
	contains(t, r.post("/kv?key=red", ask("hi")).body, said(len("key=red")))
	contains(t, r.post(chatPath+"?key=other", ask("hi")).body, said(len("key=hidden")))
}

func TestReplayWithAnotherTokenMatches(t *testing.T) {
	b := newBench(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, said(strings.Count(string(body), "first-token")))
	})
	const body = `{"mcp_servers":[{"authorization_token":"%s"}],"messages":[{"url":"https://b/a?X-Amz-Date=%s&X-Amz-Signature=%[1]s"}]}`
	r := b.record(proxy.Options{})
	r.expect(said(2), fmt.Sprintf(body, "first-token-0123456789", "20260101T000000Z"))
	r.finish()
	b.expectNotSaved("first-token")
	b.replay(proxy.Options{}).expect(said(2), fmt.Sprintf(body, "other-token-0123456789", "20260202T000000Z"))
}

func TestARecordedProgramGetsARealOAuthToken(t *testing.T) {
	const answer = `{"access_token":"live-token"}`
	b := newBench(t, fixed(200, answer))
	for range 2 {
		r := b.record(proxy.Options{})
		contains(t, r.post("/token", "grant_type=client_credentials&client_secret=live-secret").body, answer)
		r.finish()
	}
	b.expectSaved("200")
	b.expectNotSaved("live-")
	contains(t, b.replay(proxy.Options{}).post("/token", "grant_type=client_credentials&client_secret=x").body, "TOOLTAPE-REDACTED")
}

func TestAnUnknownEncodingIsPassedOn(t *testing.T) {
	const packed = "\x1f\x9d\x90\x00packed"
	b := newBench(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Encoding", r.Header.Get("Content-Encoding"))
		fmt.Fprint(w, string(body))
	})
	for _, start := range []func(proxy.Options) *run{b.record, b.replay} {
		r := start(proxy.Options{})
		got := r.post(chatPath, packed, "Content-Encoding: compress")
		if got.err != nil || got.body != packed || got.Header.Get("Content-Encoding") != "compress" {
			t.Errorf("got %v %q, %v", got.Header, got.body, got.err)
		}
		r.finish()
	}
	b.expectSaved("200")
}

func TestAPageOnAnotherMachineIsRefused(t *testing.T) {
	b := newBench(t, counting())
	r := b.record(proxy.Options{})
	for origin, want := range map[string]int{
		"https://example.com": 403, "http://localhost.example.com": 403, "http://203.0.113.7:3000": 403, "null": 403,
		"http://localhost:3000": 200, "http://127.0.0.1:5173": 200, "http://[::1]": 200, "vscode-webview://abc": 200,
	} {
		if got := r.post(chatPath, ask(origin), "Origin: "+origin); got.StatusCode != want {
			t.Errorf("%s got %d %s", origin, got.StatusCode, got.body)
		}
	}
	b.expectPaid(4)
}
