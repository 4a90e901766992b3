package modelcall

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/wire"
)

func corpusFile(t *testing.T, name string) (exchanges []*cassettes.Exchange) {
	t.Helper()
	r, err := cassettes.Open(filepath.Join(testenv.Corpus(t), name))
	if err != nil {
		t.Fatal(err)
	}
	for e, err := range r.Exchanges {
		if err != nil {
			t.Fatal(err)
		}
		exchanges = append(exchanges, e)
	}
	return exchanges
}

// lacks returns the path of the first thing in sent that echo does not hold.
// Clients drop fields, so echo may hold more.
func lacks(echo, sent gjson.Result, path string) string {
	switch {
	case sent.Type == gjson.Null, sent.Raw == `""`, strings.HasSuffix(path, ".cache_control"):
	case sent.IsObject(), sent.IsArray():
		for key, value := range sent.All() {
			held := echo.Get(key.String())
			if strings.HasPrefix(key.Str, "reasoning") && !held.Exists() { // one client sends it under both names
				held = echo.Get("[reasoning,reasoning_content].0")
			}
			if missing := lacks(held, value, path+"."+key.String()); missing != "" {
				return missing
			}
		}
	case sent.String() != echo.String() && !sameJSON(sent.String(), echo.String()):
		return fmt.Sprintf("%s: %.80s, but the echo has %.80s", path, sent.Raw, echo.Raw)
	}
	return ""
}

func sameJSON(a, b string) bool {
	var x, y any
	return json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && reflect.DeepEqual(x, y)
}

// In each of these, a real client sent the first answer back and the provider took it.
func TestEchoHoldsWhatRealClientsSentBack(t *testing.T) {
	for _, name := range []string{
		"go-vcr/anthropic-stream-thinking-tool.yaml",
		"go-vcr/anthropic-stream-tool-loop-v1-format.yaml",
		"go-vcr/llamacpp-chat-stream-tool.yaml",
		"go-vcr/openai-chat-stream-parallel-tools.yaml",
		"go-vcr/openai-responses-stream-parallel-tools.yaml",
		"go-vcr/vertex-anthropic-stream-tool.yaml",
		"ruby-vcr/anthropic-parallel-tools-empty-arguments.yaml",
		"ruby-vcr/gemini-stream-empty-arguments.yaml",
		"ruby-vcr/gpustack-chat-tool-placeholder-url.yaml",
		"ruby-vcr/ollama-chat-stream-empty-arguments.yaml",
		"ruby-vcr/openrouter-chat-stream-comments-tool.yaml",
		"ruby-vcr/xai-responses-parallel-tools.yaml",
		"vcrpy/anthropic-stream-tool-search.yaml",
	} {
		t.Run(name, func(t *testing.T) {
			exchanges := corpusFile(t, name)
			history := func(e *cassettes.Exchange) []gjson.Result {
				return gjson.GetBytes(e.Request.Body, "[messages,input,contents].0").Array()
			}
			dialect, _ := Of(exchanges[0])
			echo := wire.Echo(dialect, exchanges[0].Response.Body)
			sent := history(exchanges[1])[len(history(exchanges[0])):]
			if len(echo) == 0 || len(sent) <= len(echo) {
				t.Fatalf("%d entries are echoed, and the client added %d with its results", len(echo), len(sent))
			}
			for i, entry := range echo {
				if missing := lacks(gjson.ParseBytes(entry), sent[i], fmt.Sprint(i)); missing != "" {
					t.Errorf("the client sent %s", missing)
				}
			}
		})
	}
}

func TestToolSearchInTheCorpus(t *testing.T) {
	for name, search := range map[string]string{
		"vcrpy/anthropic-stream-tool-search.yaml":        "tool_search_tool_bm25",
		"vcrpy/openai-responses-stream-tool-search.yaml": "tool_search",
	} {
		exchanges := corpusFile(t, name)
		_, turn := Of(exchanges[0])
		if len(turn.ServerCalls) != 1 || len(turn.Calls) != 1 || turn.Stop != wire.StopCalls || turn.ServerCalls[0].Arguments == "{}" {
			t.Fatalf("%s: %+v", name, turn)
		}
		call, next := turn.Calls[0], PromptOf(exchanges[1])
		if !slices.ContainsFunc(next.Tools, func(t wire.Tool) bool { return t.Name == search && t.Server }) ||
			!slices.ContainsFunc(next.Tools, func(t wire.Tool) bool { return t.Name == call.Name && t.Deferred && t.Parameters != nil }) {
			t.Errorf("%s: the tools are %+v", name, next.Tools)
		}
		var got []string
		for _, m := range next.Messages {
			got = append(got, fmt.Sprint(m.Role, " ", len(m.Calls), " ", m.CallID))
		}
		if diff := cmp.Diff([]string{"user 0 ", "assistant 1 ", "tool 0 " + call.ID}, got); diff != "" {
			t.Errorf("%s: the history, -want +got:\n%s", name, diff)
		}
	}
}

// This client rewrote the search, so only its call can be compared.
func TestEchoKeepsASearchAndTheNamespaceOfItsCall(t *testing.T) {
	exchanges := corpusFile(t, "vcrpy/openai-responses-stream-tool-search.yaml")
	echo, _ := json.Marshal(wire.Echo(wire.Responses, exchanges[0].Response.Body))
	if got := gjson.GetBytes(echo, "#.type").Raw; got != `["tool_search_call","tool_search_output","function_call"]` {
		t.Errorf("the items are %s", got)
	}
	sent := gjson.GetBytes(exchanges[1].Request.Body, `input.#(type=="function_call")`)
	if missing := lacks(gjson.GetBytes(echo, "2"), sent, "call"); missing != "" || !sent.Get("namespace").Exists() {
		t.Errorf("the client sent %s, in %s", missing, sent.Raw)
	}
}

func TestCachedTokensInTheCorpus(t *testing.T) {
	for name, path := range map[string]string{
		"vcrpy/anthropic-prompt-cache-gzip.yaml":     "usage.cache_read_input_tokens",
		"vcrpy/gemini-cached-tokens.yaml":            "usageMetadata.cachedContentTokenCount",
		"ruby-vcr/xai-responses-parallel-tools.yaml": "usage.input_tokens_details.cached_tokens",
	} {
		exchanges := corpusFile(t, name)
		last := exchanges[len(exchanges)-1]
		_, turn := Of(last)
		if u, want := turn.Usage, int(gjson.GetBytes(last.Response.Body, path).Int()); want == 0 || u.Cached != want || u.Prompt <= want {
			t.Errorf("%s: %+v, want %d cached among more", name, u, want)
		}
	}
}

func TestGroqsRejectionInTheCorpus(t *testing.T) {
	if _, turn := Of(corpusFile(t, "vcrpy/groq-chat-stream-error-event.yaml")[0]); !turn.Rejected || turn.Failure() != "" {
		t.Errorf("%+v", turn)
	}
}
