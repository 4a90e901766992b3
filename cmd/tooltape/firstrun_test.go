package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/wire"
)

const strictKey = "key-for-the-strict-provider"

var apis = []string{"chat", "responses", "anthropic"}

// A firstRun is a user with a key, a small suite and a strict provider.
type firstRun struct {
	*sandbox
	provider *fakeprovider.Provider
	origin   string
}

func newFirstRun(t *testing.T, account fakeprovider.Account, script fakeprovider.Script) firstRun {
	t.Parallel()
	s := newSandbox(t)
	account.Key = strictKey
	provider := fakeprovider.New(fakeprovider.Strict(account, script))
	origin := s.listen(provider).URL
	s.write("tools.json", `[{"name": "find_book", "description": "Find a book.", "inputSchema": {"type": "object"}}]`)
	s.write("suite.yaml", "defaults: {model: m, reps: 1}\nserver: {file: tools.json}\ncases: [{id: a, prompt: Find Emma., expect: {must: [find_book]}}]\n")
	s = s.with("OPENAI_BASE_URL="+origin+"/v1", "ANTHROPIC_BASE_URL="+origin, "OPENAI_API_KEY="+strictKey, "ANTHROPIC_API_KEY="+strictKey)
	return firstRun{s, provider, origin}
}

// callFirstTool calls the first tool that is offered, and then ends the conversation.
func callFirstTool(p wire.Prompt, _ *http.Request) fakeprovider.Reply {
	if len(p.Messages) > 1 || len(p.Tools) == 0 {
		return fakeprovider.Reply{Text: "Done."}
	}
	return fakeprovider.Call(p.Tools[0].Name, "{}")
}

func (r firstRun) with(env ...string) firstRun {
	r.sandbox = r.sandbox.with(env...)
	return r
}

// run runs a command line without quotes, and returns all that it printed on one line.
func (r firstRun) run(code int, line string, more ...string) string {
	r.t.Helper()
	stdout, stderr := r.exits(code, slices.Concat(strings.Fields(line), more)...)
	return strings.Join(strings.Fields(stdout+stderr), " ")
}

func (r firstRun) received(want int) {
	r.t.Helper()
	if got := r.provider.Requests(); got != want {
		r.t.Errorf("the provider has received %d requests, want %d", got, want)
	}
}

func TestSwitchToResponses(t *testing.T) {
	r := newFirstRun(t, fakeprovider.Account{}, callFirstTool)
	r.mentions(r.run(0, "eval a --suite suite.yaml --model gpt-5.6 --min pass=1"), "Switching to --api responses")
	r.received(3)
	r.run(0, "eval a --suite suite.yaml --model gpt-5.6 --reps 2")
	r.run(0, "eval a --suite suite.yaml --offline --min pass=1")
	r.received(5)
	if strings.Contains(r.files("a.yaml")["a.yaml"], "chat/completions") {
		t.Error("the cassette keeps the refused request")
	}
	r.mentions(r.run(0, "eval branch --suite suite.yaml --model gpt-5.6 --reuse a"), "Copied 2 answers")
	r.received(6)

	// The user's own choice stands, and so does a recorded answer's.
	r.mentions(r.run(3, "eval b --suite suite.yaml --model gpt-5.6 --api chat"), "Use --api responses.")
	r.run(0, "eval c --suite suite.yaml")
	r.mentions(r.run(3, "eval c --suite suite.yaml --model gpt-5.6 --approve"), "Use --api responses.")
}

func TestErrorsStopAtOnce(t *testing.T) {
	for _, api := range apis {
		for name, c := range map[string]struct {
			account fakeprovider.Account
			advice  string
		}{
			"no credit": {fakeprovider.Account{NoCredit: true}, "Add credit"},
			"too long":  {fakeprovider.Account{Context: 100}, "larger context window"},
		} {
			t.Run(api+"/"+name, func(t *testing.T) {
				r := newFirstRun(t, c.account, callFirstTool)
				r.mentions(r.run(3, "sweep a --model m --limit 2 --api "+api), c.advice)
				r.received(1)
			})
		}
	}
	t.Run("a bad key at Gemini", func(t *testing.T) {
		r := newFirstRun(t, fakeprovider.Account{}, callFirstTool).with("OPENAI_API_KEY=wrong")
		r.mentions(r.run(3, "sweep a --model m --limit 2 --upstream "+r.origin+"/v1beta/openai"), "refused the key")
		r.received(1)
	})
}

func TestRateLimitInsideA200(t *testing.T) {
	t.Run("passing", func(t *testing.T) {
		r := newFirstRun(t, fakeprovider.Account{Burst: 3, Pause: 100 * time.Millisecond}, callFirstTool)
		r.run(0, "eval a --suite suite.yaml --api responses --reps 6 --min pass=1")
	})
	t.Run("longer than a run waits", func(t *testing.T) {
		r := newFirstRun(t, fakeprovider.Account{Burst: 1, Pause: time.Hour}, callFirstTool)
		r.mentions(r.run(3, "eval a --suite suite.yaml --api responses"), "asks for a wait of")
		r.received(2)
	})
	t.Run("lasting", func(t *testing.T) {
		limited := fakeprovider.Reply{Code: "rate_limit_exceeded", Error: "Please try again in 1ms."}
		r := newFirstRun(t, fakeprovider.Account{}, fakeprovider.InTurn(fakeprovider.Reply{Text: "Hi."}, limited))
		r.mentions(r.run(3, "sweep a --model m --api responses --parallel 1"), "still limiting the rate")
		r.received(1 + 9)
	})
}

func TestHeaders(t *testing.T) {
	const workspace = "workspace-0123456789"
	var latest atomic.Pointer[http.Header]
	r := newFirstRun(t, fakeprovider.Account{Workspace: workspace}, func(_ wire.Prompt, req *http.Request) fakeprovider.Reply {
		latest.Store(&req.Header)
		return fakeprovider.Reply{Text: "You are in " + req.Header.Get("Anthropic-Workspace-Id")}
	})
	const eval, header = "eval a --suite suite.yaml --api anthropic", "anthropic-workspace-id: ${WORKSPACE}"
	r.mentions(r.run(2, eval, "--header", header), "$WORKSPACE, which is not set")
	r.mentions(r.run(2, eval, "--header", "anthropic-workspace-id: "), "single quotes")
	r.mentions(r.run(2, eval, "--header", "no colon"), "'Name: value'")
	r.mentions(r.run(3, eval), "requires a header", "--header")
	r.received(1)

	r.with("WORKSPACE="+workspace).run(0, eval, "--header", header)
	if sent := latest.Load().Get("X-Tooltape-Secret"); sent != "" {
		t.Errorf("the provider got a header that is meant for the proxy: %s", sent)
	}
	if cassette := r.files("a.yaml")["a.yaml"]; cassette == "" || strings.Contains(cassette, workspace) {
		t.Errorf("the cassette is missing, or holds the header's value:\n%s", cassette)
	}
	r.run(0, eval+" --offline", "--header", header)

	// The SDKs' own variables.
	r.with("ANTHROPIC_API_KEY=", "ANTHROPIC_AUTH_TOKEN="+strictKey, "ANTHROPIC_CUSTOM_HEADERS=A: b\r\n\r\nanthropic-workspace-id: "+workspace).
		run(0, "eval b --suite suite.yaml --api anthropic")
	r.with("OPENAI_ORG_ID=org", "OPENAI_PROJECT_ID=project", "OPENAI_CUSTOM_HEADERS=X-A: variable\nX-B: variable").
		run(0, "eval c --suite suite.yaml", "--header", "x-b: flag")
	for name, want := range map[string]string{"OpenAI-Organization": "org", "OpenAI-Project": "project", "X-A": "variable", "X-B": "flag"} {
		if got := latest.Load().Values(name); !slices.Equal(got, []string{want}) {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestAzure(t *testing.T) {
	r := newFirstRun(t, fakeprovider.Account{}, callFirstTool).with("OPENAI_API_KEY=", "AZURE_OPENAI_API_KEY="+strictKey)
	for i, flags := range []string{
		"--upstream " + r.origin + "/openai/deployments/d?api-version=2024-10-21",
		"--upstream " + r.origin + "/openai/deployments/d/chat/completions?api-version=2024-10-21",
		"--upstream " + r.origin + "/openai/deployments/d?api-version=2025-04-01-preview --model gpt-5.6",
		"--upstream " + r.origin + "/openai/responses?api-version=2025-04-01-preview --api responses",
	} {
		eval := fmt.Sprintf("eval a%d --suite suite.yaml --min pass=1 ", i)
		r.run(0, eval+flags)
		sent := r.provider.Requests()
		r.run(0, eval+flags)
		r.run(0, eval+"--offline")
		r.received(sent)
	}
	r.with("OPENAI_BASE_URL=", "AZURE_OPENAI_ENDPOINT="+r.origin+"/", "HTTPS_PROXY="+r.origin).run(0, "eval b --suite suite.yaml --min pass=1")
	r.mentions(r.run(3, "eval c --suite suite.yaml --upstream "+r.origin+"/openai/deployments/d"), "?api-version=VERSION")
}

func TestCutPromptsAreReported(t *testing.T) {
	const warning = "Prompt tokens stop growing"
	for name, account := range map[string]fakeprovider.Account{"cut": {Context: 600, CutsPrompts: true}, "whole": {}} {
		t.Run(name, func(t *testing.T) {
			r := newFirstRun(t, account, callFirstTool)
			suite := "defaults: {model: m, reps: 1}\nserver: {file: tools.json}\nsystem: " + strings.Repeat("Be brief. ", 400) +
				"\ncases: [{id: a, prompt: Find Emma.}, {id: b, prompt: Find Middlemarch.}]\n"
			r.write("suite.yaml", suite)
			for _, line := range []string{"sweep a --model m --limit 2", "eval b --suite suite.yaml"} {
				if output := r.run(0, line); strings.Contains(output, warning) != account.CutsPrompts {
					t.Errorf("%s printed: %s", line, output)
				}
			}
		})
	}
}

func TestEvalWarnsOfLongLists(t *testing.T) {
	r := newFirstRun(t, fakeprovider.Account{}, callFirstTool)
	tools := `[{"name": "find_book", "inputSchema": {}}`
	for i := range 128 {
		tools += fmt.Sprintf(`,{"name": "tool_%d", "inputSchema": {}}`, i)
	}
	r.write("tools.json", tools+"]")
	for _, api := range apis {
		output := r.run(0, "eval a --suite suite.yaml --dry-run --api "+api)
		if strings.Contains(output, "lists of 129 tools are too long") != (api == "chat") {
			t.Errorf("%s: %s", api, output)
		}
	}
}
