package proxy_test

// Each test here is a fault that has been reported against another recorder.

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	openai "github.com/sashabaranov/go-openai"

	"github.com/tooltape/tooltape/proxy"
)

func TestEachEventArrivesBeforeTheNextIsSent(t *testing.T) {
	received := make(chan bool)
	b := newBench(t, func(w http.ResponseWriter, _ *http.Request) {
		send(w, "") // the header alone must arrive too
		receive(t, received)
		for i := range 5 {
			send(w, event(i))
			receive(t, received)
		}
		send(w, done)
	})
	r := b.record(proxy.Options{})
	response := r.open(chatPath, ask("count"))
	defer response.Body.Close()
	received <- true
	for i := range 5 {
		readExactly(t, response.Body, event(i))
		received <- true
	}
	readExactly(t, response.Body, done)
}

func TestReplayGivesTheSameBytes(t *testing.T) {
	bodies := []string{"data: a\n\ndata: b\n\n", "data: a\r\n\r\ndata: b\r\n\r\n", `{"z": 1,  "a": 1.0}`, " \n\tx \n", "\xff\x00", ""}
	b := newBench(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, bodies[r.ContentLength]) })
	for _, start := range []func(proxy.Options) *run{b.record, b.replay} {
		r := start(proxy.Options{})
		for i, body := range bodies {
			r.expect(body, strings.Repeat("x", i))
		}
		r.finish()
	}
	b.expectPaid(int64(len(bodies)))
}

func TestClientThatLeavesAtTheEndLeavesACompleteRecording(t *testing.T) {
	for name, c := range map[string]struct {
		path, body string
		linger     time.Duration
	}{
		"provider closes a little later": {chatPath, event("a") + done, 50 * time.Millisecond},
		"provider never closes":          {chatPath, event("a") + done, time.Hour},
		"Anthropic":                      {"/v1/messages", "event: message_stop\ndata: {\"type\":\"message_stop\"}\n\n", time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				send(w, c.body)
				select {
				case <-time.After(c.linger):
				case <-r.Context().Done():
				}
			})
			r := b.record(proxy.Options{})
			response := r.open(c.path, ask("hi"))
			readExactly(t, response.Body, c.body)
			response.Body.Close()
			r.finish()
			b.expectSaved("200")
		})
	}
}

func TestRequestsThatDifferGetTheirOwnAnswers(t *testing.T) {
	const tool = `{"model":"m","messages":[],"tools":[{"type":"function","function":{"name":"t","description":%q}}]}`
	requests := []string{
		`{"messages":[{"role":"user","content":"hi"}]}`,
		`{"messages":[{"role":"user","content":"hi"},{"role":"assistant","tool_calls":[]},{"role":"tool","content":"4"}]}`,
		`{"model":"a","messages":[]}`, `{"model":"b","messages":[]}`,
		fmt.Sprintf(tool, "one"), fmt.Sprintf(tool, "other"),
		ask("cat"), ask("dog"),
	}
	b := newBench(t, counting())
	r := b.record(proxy.Options{})
	for i, request := range requests {
		r.expect(said(i+1), request)
	}
	r.finish()

	r = b.replay(proxy.Options{})
	var all sync.WaitGroup
	for i := len(requests) - 1; i >= 0; i-- {
		all.Go(func() { r.expect(said(i+1), requests[i]) })
	}
	all.Wait()
}

func TestRepeatsReplayInOrderOnceEach(t *testing.T) {
	b := newBench(t, counting())
	for _, start := range []func(proxy.Options) *run{b.record, b.record, b.replay} {
		r := start(proxy.Options{})
		for i := range 3 {
			r.expect(said(i+1), ask("again"))
		}
		r.finish()
	}
	b.expectPaid(3)

	strict, repeating := b.replay(proxy.Options{}), b.replay(proxy.Options{Repeat: true})
	for i := range 3 {
		strict.expect(said(i+1), ask("again"))
		repeating.expect(said(i+1), ask("again"))
	}
	contains(t, strict.expectMiss(ask("again")), "already used", "3 answers", "--repeat")
	repeating.expect(said(3), ask("again"))
}

func TestOneWordChangedIsAMissThatNamesThePath(t *testing.T) {
	b := newBench(t, counting())
	r := b.record(proxy.Options{})
	r.expect(said(1), ask("a black cat"))
	r.finish()

	r = b.replay(proxy.Options{})
	config := openai.DefaultConfig("")
	config.BaseURL = r.server.URL + "/v1"
	_, err := openai.NewClientWithConfig(config).CreateChatCompletion(t.Context(), openai.ChatCompletionRequest{
		Model: "m", Messages: []openai.ChatCompletionMessage{{Role: "user", Content: "a white cat"}},
	})
	contains(t, fmt.Sprint(err), "422", "$.messages[0].content", `"a black cat"`, `"a white cat"`)
	if summary := r.finish(); summary.Missed != 1 {
		t.Errorf("missed %d times, want once", summary.Missed)
	}
	b.expectPaid(1)
}

func TestHeadersAndSpellingAreNotMatched(t *testing.T) {
	b := newBench(t, counting())
	r := b.record(proxy.Options{})
	r.expect(said(1), ask("hi"), "User-Agent: OpenAI/Python 1", "X-Stainless-Os: Linux")
	r.finish()
	b.replay(proxy.Options{}).expect(said(1), `{ "messages": [{"content": "h\u0069", "role": "user"}], "model": "m" }`, "User-Agent: OpenAI/JS 2", "X-Stainless-Os: MacOS")
}

func TestMaskCanBeAddedAtReplayAndIsSavedWhenRecording(t *testing.T) {
	b := newBench(t, counting())
	r := b.record(proxy.Options{})
	r.expect(said(1), ask("Be brief. nonce=36ee5"))
	r.finish()

	contains(t, b.replay(proxy.Options{}).expectMiss(ask("Be brief. nonce=0aaa9")), `--mask 'nonce=[\w.-]+'`)
	mask := proxy.Options{Mask: []string{`nonce=[\w.-]+`}}
	b.replay(mask).expect(said(1), ask("Be brief. nonce=0aaa9"))

	b.record(mask).finish()
	r = b.replay(proxy.Options{})
	r.expectMiss(ask("Be long. nonce=11111"))
	r.expect(said(1), ask("Be brief. nonce=11111"))
}

func TestBrotliAnswerReplaysToAnIdentityClient(t *testing.T) {
	b := newBench(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "br")
		compressor := brotli.NewWriter(w)
		fmt.Fprint(compressor, said("squeezed"))
		compressor.Close()
	})
	r := b.record(proxy.Options{})
	r.expect(said("squeezed"), ask("hi"), "Accept-Encoding: br")
	r.finish()

	got := b.replay(proxy.Options{}).post(chatPath, ask("hi"))
	if got.body != said("squeezed") || got.ContentLength != int64(len(got.body)) || got.Header.Get("Content-Encoding") != "" {
		t.Errorf("got %q with header %v", got.body, got.Header)
	}
}

func TestKeyInTheQueryAndEchoedIsNotSaved(t *testing.T) {
	const canary = "CANARY-0123456789abcdef"
	b := newBench(t, func(w http.ResponseWriter, r *http.Request) { failing(401, "bad key "+r.FormValue("key"))(w, r) })
	r := b.record(proxy.Options{})
	contains(t, r.post(chatPath+"?alt=sse&key="+canary, ask("hi")).body, canary)
	r.finish()

	if saved, err := os.ReadFile(b.cassette); err != nil || strings.Contains(string(saved), "CANARY") {
		t.Errorf("saved %s, %v", saved, err)
	}
	if got := b.replay(proxy.Options{}).post(chatPath+"?key=dummy&alt=sse", ask("hi")); got.StatusCode != http.StatusUnauthorized {
		t.Errorf("got %d %s, want the recorded 401", got.StatusCode, got.body)
	}
}

func TestRetriedFailureReplaysOnlyUnderFaults(t *testing.T) {
	b := newBench(t, inTurn(failing(429, "slow down"), counting()))
	for _, r := range []func() *run{
		func() *run { return b.record(proxy.Options{}) },
		func() *run { return b.replay(proxy.Options{Faults: true}) },
	} {
		r := r()
		contains(t, r.post(chatPath, ask("hi")).body, "slow down")
		r.expect(said(1), ask("hi"))
		r.finish()
	}
	b.expectSaved("429 superseded, 200")
	r := b.replay(proxy.Options{})
	r.expect(said(1), ask("hi"))
	contains(t, r.expectMiss(ask("hi")), "already used", "--faults")
}

func TestManyConcurrentStreamsAreNeverTruncated(t *testing.T) {
	// The provider answers before it has read the request, as real ones may.
	b := newBench(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex()
		send(w, event("a"))
		body, _ := io.ReadAll(r.Body)
		send(w, event(len(body))+done)
	})
	r := b.record(proxy.Options{})
	r.server.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = 16
	const requests, connections = 30000, 16
	var all sync.WaitGroup
	for c := range connections {
		all.Go(func() {
			for i := c; i < requests; i += connections {
				request := ask(fmt.Sprint(i))
				r.expect(event("a")+event(len(request))+done, request)
			}
		})
	}
	all.Wait()
	b.expectPaid(requests)
}
