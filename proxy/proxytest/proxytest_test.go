package proxytest_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/wire"
	"github.com/tooltape/tooltape/proxy/proxytest"
)

func TestMain(m *testing.M) {
	_ = os.Unsetenv("TOOLTAPE_RECORD") // or the example would call a real provider
	m.Run()
}

// A stubT is a test whose failures can be looked at.
type stubT struct {
	testing.TB
	mu       sync.Mutex
	log      string
	failed   bool
	cleanups []func()
}

func (*stubT) Helper()            {}
func (*stubT) Name() string       { return "TestWeather" }
func (t *stubT) Failed() bool     { return t.failed }
func (t *stubT) Cleanup(f func()) { t.cleanups = append(t.cleanups, f) }

func (t *stubT) Log(args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.log += fmt.Sprintln(args...)
}

func (t *stubT) Errorf(format string, args ...any) {
	t.Log(fmt.Sprintf(format, args...))
	t.failed = true
}

func (t *stubT) Fatalf(format string, args ...any) {
	t.Errorf(format, args...)
	runtime.Goexit()
}

func (t *stubT) end() {
	for _, f := range slices.Backward(t.cleanups) {
		f()
	}
}

// wantFailure runs test, which must fail and say all of parts.
func wantFailure(t *testing.T, test func(testing.TB), parts ...string) {
	t.Helper()
	stub, done := new(stubT), make(chan struct{})
	go func() {
		defer close(done)
		defer stub.end()
		test(stub)
	}()
	select {
	case <-done:
	case <-time.After(time.Minute):
		t.Fatal("the test did not end")
	}
	for _, part := range parts {
		if !stub.failed || !strings.Contains(stub.log, part) {
			t.Errorf("want a failure that says %q; got failed = %t and:\n%s", part, stub.failed, stub.log)
		}
	}
}

// toolLoop asks about the weather, in streamed turns, until there is an answer.
func toolLoop(t testing.TB, config openai.ClientConfig, city string) (string, error) {
	request := openai.ChatCompletionRequest{
		Model:    "scripted",
		Tools:    []openai.Tool{{Type: openai.ToolTypeFunction, Function: &openai.FunctionDefinition{Name: "forecast"}}},
		Messages: []openai.ChatCompletionMessage{{Role: "user", Content: "Weather in " + city}},
	}
	for {
		stream, err := openai.NewClientWithConfig(config).CreateChatCompletionStream(t.Context(), request)
		if err != nil {
			return "", err
		}
		message, err := gather(stream)
		if err != nil || message.ToolCalls == nil {
			return message.Content, err
		}
		call := message.ToolCalls[0]
		request.Messages = append(request.Messages, message,
			openai.ChatCompletionMessage{Role: "tool", ToolCallID: call.ID, Content: "18 °C for " + call.Function.Arguments})
	}
}

func gather(stream *openai.ChatCompletionStream) (openai.ChatCompletionMessage, error) {
	defer stream.Close()
	message := openai.ChatCompletionMessage{Role: "assistant"}
	for {
		chunk, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return message, nil
		}
		if err != nil {
			return message, err
		}
		for _, choice := range chunk.Choices {
			message.Content += choice.Delta.Content
			for _, call := range choice.Delta.ToolCalls {
				if call.ID != "" {
					message.ToolCalls = append(message.ToolCalls, call)
				} else {
					message.ToolCalls[0].Function.Arguments += call.Function.Arguments
				}
			}
		}
	}
}

func TestRecordThenReplay(t *testing.T) {
	const key = "sk-scripted-0123456789"
	var requests atomic.Int64
	provider := httptest.NewServer(fakeprovider.New(func(p wire.Prompt, r *http.Request) fakeprovider.Reply {
		n := requests.Add(1)
		switch {
		case r.Header.Get("Authorization") != "Bearer "+key:
			return fakeprovider.Reply{Status: http.StatusUnauthorized}
		case len(p.Messages) == 1:
			return fakeprovider.Call("forecast", `{"city":"Oslo"}`)
		}
		return fakeprovider.Reply{Text: fmt.Sprintf("Answer %d: %s", n, p.Messages[2].Text)}
	}))
	defer provider.Close()
	upstream, cassette := provider.URL+"/v1", filepath.Join(t.TempDir(), "testdata", "weather.yaml")

	both := func(c *openai.ClientConfig, client *http.Client, url string) { c.HTTPClient, c.BaseURL = client, url }
	run := func(name, mode, key string, use func(*openai.ClientConfig, *http.Client, string), answer int) {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TOOLTAPE_RECORD", mode)
			config := openai.DefaultConfig(key)
			config.BaseURL = upstream
			client, url := proxytest.New(t, cassette, proxytest.Upstream(upstream))
			use(&config, client, url)
			want := fmt.Sprintf(`Answer %d: 18 °C for {"city":"Oslo"}`, answer)
			if got, err := toolLoop(t, config, "Oslo"); got != want || err != nil {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		})
	}
	run("record", "1", key, both, 2)
	run("nothing is paid for twice", "1", key, both, 2)
	run("fresh", "fresh", key, both, 4)
	provider.Close()
	run("replay", "", "", both, 4)
	run("replay by the URL alone", "0", "", func(c *openai.ClientConfig, _ *http.Client, url string) { c.BaseURL = url }, 4)
	run("replay by the client alone", "", "", func(c *openai.ClientConfig, client *http.Client, _ string) { c.HTTPClient = client }, 4)
	if text, err := os.ReadFile(cassette); err != nil || strings.Contains(string(text), key) {
		t.Errorf("the cassette is missing or holds the key: %v", err)
	}

	var swallowed error
	wantFailure(t, func(stub testing.TB) {
		config := openai.DefaultConfig("")
		config.HTTPClient, config.BaseURL = proxytest.New(stub, cassette)
		_, swallowed = toolLoop(t, config, "Bergen")
	}, "$.messages[0].content", "Weather in Bergen", "TOOLTAPE_RECORD=1 go test -run '^TestWeather$'", "1 request went unanswered")
	if miss, ok := errors.AsType[*openai.APIError](swallowed); !ok || !strings.HasPrefix(miss.Message, "tooltape: replay miss") {
		t.Errorf("the client's error is %v", swallowed)
	}
}

func TestMistakesStopTheTest(t *testing.T) {
	open := func(stub testing.TB) { proxytest.New(stub, filepath.Join(t.TempDir(), "none.yaml")) }
	wantFailure(t, open, "there is no cassette", "TOOLTAPE_RECORD=1 go test")
	t.Setenv("TOOLTAPE_RECORD", "please")
	wantFailure(t, open, `TOOLTAPE_RECORD is "please"`)
}

func TestNeedsNoSQLite(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").CombinedOutput()
	if imports := string(out); err != nil || strings.Contains(imports, "sqlite") || !strings.Contains(imports, "tooltape/cassettes\n") {
		t.Errorf("go list: %v\n%s", err, out)
	}
}

func TestRecipeIsTestCapital(t *testing.T) {
	source, err := os.ReadFile("example_test.go")
	if err != nil || !strings.Contains(string(source), testenv.Snippet(t, "reference/recipes.md", "func TestCapital")) {
		t.Errorf("the Go recipe in docs/reference/recipes.md is not the test in example_test.go: %v", err)
	}
}
