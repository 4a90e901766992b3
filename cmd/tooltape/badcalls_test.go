package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/wire"
)

// chatStream returns a stream that has one event for each choice.
func chatStream(choices ...string) fakeprovider.Reply {
	var body strings.Builder
	for _, choice := range choices {
		body.WriteString(`data: {"choices":[` + choice + "]}\n\n")
	}
	return fakeprovider.Reply{Body: body.String() + "data: [DONE]\n\n"}
}

func callFragment(fragment string) string { return `{"delta":{"tool_calls":[` + fragment + `]}}` }

const (
	noCalls   = `expect: {must_not: ['*']}`
	findsEmma = `expect: {must: [find_book], arguments: {find_book: {required: [title]}}}`
	wholeCall = `{"id":"c1","type":"function","function":{"name":"find_book","arguments":"{\"title\":\"Emma\"}"}}`
)

// badCalls are first answers that are easy to credit or to drop by mistake.
var badCalls = map[string]struct {
	api, expect string
	reply       fakeprovider.Reply
	// outcome is the row's, and mention is some text in its JSON.
	outcome, mention string
	requests         int
}{
	"a call in text": {"chat", noCalls, fakeprovider.Reply{Text: `<tool_call>{"name": "find_book"}</tool_call>`}, "pass", "call_in_text", 1},
	"Gemini's stop":  {"chat", noCalls, chatStream(`{"delta":{},"finish_reason":"function_call_filter: MALFORMED_FUNCTION_CALL"}`), "fail", "malformed_call", 1},
	"Anthropic's stop": {
		"anthropic", noCalls, fakeprovider.Reply{Body: `{"content":[],"stop_reason":"schema_enforcement_failed"}`}, "fail", "malformed_call", 1,
	},
	"Ollama's 500":                  {"chat", noCalls, fakeprovider.Reply{Status: 500, Error: "error parsing tool call: raw='{'"}, "fail", "malformed_call", 1},
	"broken arguments":              {"chat", findsEmma, fakeprovider.Call("find_book", `{"title":`), "fail", "JSON", 2},
	"broken arguments on Responses": {"responses", findsEmma, fakeprovider.Call("find_book", `{"title":`), "fail", "JSON", 2},
	"a list at Anthropic":           {"anthropic", findsEmma, fakeprovider.Call("find_book", `["Emma"]`), "fail", "arguments", 2},
	"no name":                       {"chat", noCalls, fakeprovider.Call("", `{}`), "fail", "called a tool with no name", 2},
	"no name on Responses":          {"responses", noCalls, fakeprovider.Call("", `{}`), "fail", "must_not", 2},
	"a lost call":                   {"chat", noCalls, chatStream(`{"delta":{"content":"On it."},"finish_reason":"tool_calls"}`), "fail", "holds none", 1},
	"a lost call at Anthropic":      {"anthropic", noCalls, fakeprovider.Reply{Body: `{"content":[],"stop_reason":"tool_use"}`}, "fail", "holds none", 1},
	"no id":                         {"chat", findsEmma, chatStream(callFragment(strings.Replace(wholeCall, "c1", "", 1))), "pass", "find_book → (reply)", 2},
	"split indexes": {"chat", findsEmma, chatStream(
		callFragment(wholeCall),
		callFragment(`{"index":0,"id":"c2","function":{"name":"find_book"}}`),
		callFragment(`{"index":1,"function":{"arguments":"{\"title\":"}}`),
		callFragment(`{"index":1,"function":{"arguments":"\"Kim\"}"}}`),
	), "pass", "find_book + find_book", 2},
	"a call in the second choice": {"chat", findsEmma, chatStream(
		`{"delta":{"content":"On it."},"finish_reason":"stop"}`,
		`{"index":1,"delta":{"tool_calls":[`+wholeCall+`]},"finish_reason":"tool_calls"}`,
	), "pass", "find_book → (reply)", 2},
}

func thenDone(first fakeprovider.Reply) fakeprovider.Script {
	return func(p wire.Prompt, _ *http.Request) fakeprovider.Reply {
		if len(p.Messages) == 1 {
			return first
		}
		return fakeprovider.Reply{Text: "Done."}
	}
}

func suiteThat(expect string) string {
	return "defaults: {model: m, reps: 1}\nserver: {file: tools.json}\ncases: [{id: a, prompt: Find Emma., " + expect + "}]\n"
}

func TestBadCalls(t *testing.T) {
	for name, c := range badCalls {
		t.Run(name, func(t *testing.T) {
			r := newFirstRun(t, fakeprovider.Account{}, thenDone(c.reply))
			r.write("suite.yaml", suiteThat(c.expect))
			report, _ := r.exits(0, "eval", "a", "--suite", "suite.yaml", "--api", c.api, "--format", "json")
			row := gjson.Get(report, "rows.0")
			if row.Get("outcome").Str != c.outcome || !strings.Contains(row.Raw, c.mention) {
				t.Errorf("want %s and %q in %s", c.outcome, c.mention, row.Raw)
			}
			if c.mention == "call_in_text" {
				r.mentions(gjson.Get(report, "warnings").Raw, "1 row had what looks like a call")
			}
			r.run(0, "eval a --suite suite.yaml")
			r.received(c.requests)
		})
	}
}

// The first release sent such answers back as they came, or missed their calls.
func TestFirstReleaseBadCalls(t *testing.T) {
	first := testenv.FirstRelease(t)
	for name, c := range badCalls {
		t.Run(name, func(t *testing.T) {
			r := newFirstRun(t, fakeprovider.Account{}, nil)
			r.provider = fakeprovider.New(fakeprovider.InTurn(c.reply, fakeprovider.Reply{Text: "Done."}))
			r.write("suite.yaml", suiteThat(c.expect))
			eval := "eval a --suite suite.yaml --api " + c.api + " --upstream " + r.listen(r.provider).URL + "/v1"
			if output, err := r.command(append([]string{first}, strings.Fields(eval)...)...).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			sent := r.provider.Requests()
			r.run(0, eval)
			r.run(0, eval+" --offline --min pass=0") // which fails if a row has no grade
			r.received(sent)
		})
	}
}

func TestCallsWithoutIDsGetDistinctOnes(t *testing.T) {
	call := callFragment(strings.Replace(wholeCall, "c1", "", 1))
	r := newFirstRun(t, fakeprovider.Account{}, func(p wire.Prompt, _ *http.Request) fakeprovider.Reply {
		results, ids := 0, map[string]bool{}
		for _, m := range p.Messages {
			if m.Role == wire.ToolResult {
				results++
				ids[m.CallID] = true
			}
		}
		switch {
		case ids[""] || len(ids) != results:
			return fakeprovider.Reply{Status: 400, Error: "each result needs an id of its own"}
		case results < 4:
			return chatStream(call, call)
		}
		return fakeprovider.Reply{Text: "Done."}
	})
	r.write("suite.yaml", suiteThat(findsEmma)+"stubs: {find_book: 'It is {{ref}}.'}\nref: b-{{n}}\nchecks: {all: {required: true, expr: len(results) == 4}}\n")
	r.run(0, "eval a --suite suite.yaml --min pass=1")
	r.run(0, "report a --suite suite.yaml --min pass=1")
	r.received(3)
}

func TestARefusalNamesItsFix(t *testing.T) {
	for message, advice := range map[string]string{
		"Unsupported value: 'temperature' does not support 0 with this model.": "Leave out --temperature.",
		"Your organization must be verified to stream this model.":             `"stream": false`,
		"Unknown field stream_options":                                         `"stream_options": null`,
		"gemma3 does not support tools":                                        "Turn on tool calling",
		"Invalid schema for function 'get_temperature'":                        "Check --model",
	} {
		t.Run(message, func(t *testing.T) {
			r := newFirstRun(t, fakeprovider.Account{}, thenDone(fakeprovider.Reply{Status: 400, Error: message}))
			r.write("suite.yaml", suiteThat(noCalls))
			r.mentions(r.run(3, "eval a --suite suite.yaml"), advice)
		})
	}
}

func TestUnknownUsageFailsACheck(t *testing.T) {
	r := newFirstRun(t, fakeprovider.Account{}, thenDone(chatStream(`{"delta":{"content":"Hi."},"finish_reason":"stop"}`)))
	r.write("suite.yaml", suiteThat(noCalls)+"checks: {cheap: {required: true, expr: usage.output < 5}}\n")
	r.mentions(r.run(1, "eval a --suite suite.yaml --min pass=1"), "usage is unknown")
	r.write("suite.yaml", suiteThat(noCalls)+"checks: {cheap: {required: true, expr: len(calls) == 0 || usage.output < 5}}\n")
	r.run(0, "eval a --suite suite.yaml --min pass=1")
}
