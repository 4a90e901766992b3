package request

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/wire"
)

// secondRequest returns the request that follows answer.
func secondRequest(t *testing.T, api string, answer []byte) string {
	c := &Conversation{System: "Be brief.", Prompt: "Hi", Tools: []wire.Tool{
		{Definition: catalog.Tool{Name: "host"}},
		{Definition: catalog.Tool{Name: "find", Description: "Find."}, Deferred: APIs[api].Search},
	}}
	var results []Result
	for _, call := range wire.DecodeTurn(APIs[api].Dialect, 200, answer).Calls {
		results = append(results, Result{CallID: call.ID}) // empty, as for a call without a stub
	}
	APIs[api].Extend(c, answer, results)
	return body(t, api, plan.Settings{Model: "m", MaxTokens: 9}, c)
}

// providersTurns returns, by file, the requests that follow real answers.
func providersTurns(t *testing.T) map[string]string {
	requests := map[string]string{}
	for file, api := range corpusAPIs {
		requests[file] = secondRequest(t, api, corpusExchange(t, file).Response.Body)
	}
	return requests
}

var corpusAPIs = map[string]string{
	"vcrpy/anthropic-stream-tool-search.yaml":        "anthropic",
	"go-vcr/anthropic-stream-thinking-tool.yaml":     "anthropic",
	"vcrpy/openai-responses-stream-tool-search.yaml": "responses",
	"go-vcr/openai-chat-stream-parallel-tools.yaml":  "chat",
}

func corpusExchange(t *testing.T, file string) *cassettes.Exchange {
	recording, err := cassettes.Open(filepath.Join(testenv.Corpus(t), file))
	if err != nil {
		t.Fatal(err)
	}
	for e, err := range recording.Exchanges {
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	t.Fatalf("%s is empty", file)
	return nil
}

func TestRealTurnsGoBack(t *testing.T) {
	requests := providersTurns(t)
	for _, c := range []struct{ file, path, want string }{
		{"vcrpy/anthropic-stream-tool-search.yaml", `messages.1.content.#(type!="text")#.type`, `["server_tool_use","tool_search_tool_result","tool_use"]`},
		{"vcrpy/anthropic-stream-tool-search.yaml", `messages.2.content.#.type`, `["tool_result"]`},
		{"vcrpy/openai-responses-stream-tool-search.yaml", `input.#(type!="reasoning")#.type`, `["tool_search_call","tool_search_output","function_call","function_call_output"]`},
		{"go-vcr/openai-chat-stream-parallel-tools.yaml", `messages.#(role=="tool")#.content`, `["",""]`},
	} {
		if got := gjson.Get(requests[c.file], c.path).Raw; got != c.want {
			t.Errorf("after %s, %s is %s, want %s", c.file, c.path, got, c.want)
		}
	}
	for file, path := range map[string]string{
		"go-vcr/anthropic-stream-thinking-tool.yaml":     "messages.1.content.0.signature",
		"vcrpy/openai-responses-stream-tool-search.yaml": `input.#(type=="function_call").namespace`,
	} {
		if value := gjson.Get(requests[file], path).Str; value == "" || !bytes.Contains(corpusExchange(t, file).Response.Body, []byte(value)) {
			t.Errorf("after %s, %s is %q, which is not the provider's", file, path, value)
		}
	}
	// Requests that the providers accepted ask for tool search as ours do.
	for _, file := range []string{"vcrpy/anthropic-stream-tool-search.yaml", "vcrpy/openai-responses-stream-tool-search.yaml"} {
		const search = `[tools.#(type%"tool_search*").{type,name},tools.#(defer_loading==true).defer_loading]`
		if got, want := gjson.Get(requests[file], search).Raw, gjson.GetBytes(corpusExchange(t, file).Request.Body, search).Raw; got != want {
			t.Errorf("we ask for %s where %s has %s", got, file, want)
		}
	}
}

func TestRequestsMatchTheSDKsTypes(t *testing.T) {
	python := testenv.Python(t)
	var input bytes.Buffer
	add := func(api, name, body string) {
		_ = json.NewEncoder(&input).Encode(map[string]any{"api": api, "name": name, "body": json.RawMessage(body)})
	}
	for file, request := range providersTurns(t) {
		add(corpusAPIs[file], file, request)
	}
	for name, api := range APIs {
		reply := fakeprovider.Reply{Text: "Looking.", Search: "find", Calls: []wire.Call{{Name: "find"}}}
		if api.Search {
			reply.Reasoning = "Hm." // on Chat it is other providers' extension
		}
		req, _ := api.Post(t.Context(), new(url.URL{Scheme: "http", Host: "provider.test"}), "", []byte(`{"stream":true,"messages":[],"max_tokens":1}`))
		answer := httptest.NewRecorder()
		fakeprovider.New(fakeprovider.InTurn(reply)).ServeHTTP(answer, req)
		add(name, name, secondRequest(t, name, answer.Body.Bytes()))
	}
	add("chat", "control", `{"model":"m","stream":true,"messages":[{"role":"tool","tool_call_id":"1"}]}`)

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	check := exec.CommandContext(ctx, python, filepath.Join(testenv.Root(t), "testdata/sdk/check_requests.py"))
	check.Stdin = &input
	out, err := check.CombinedOutput()
	if got := strings.TrimSpace(string(out)); err != nil || got != "control: $.messages.0.content is missing" {
		t.Errorf("only the control should be reported (%v):\n%s", err, got)
	}
}
