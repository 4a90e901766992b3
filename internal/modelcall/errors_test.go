package modelcall

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/wire"
)

func classify(path, request string, status int, body string) Outcome {
	return Classify(&cassettes.Exchange{
		Request:  cassettes.Request{Method: "POST", URL: cmp.Or(path, "/v1/chat/completions"), Body: []byte(cmp.Or(request, `{"model":"m"}`))},
		Response: cassettes.Response{Status: status, Body: []byte(body)},
	})
}

func TestErrorsByWhatTheySay(t *testing.T) {
	const responses, messages, gemini = "/v1/responses", "/v1/messages", "/v1beta/models/m:generateContent"
	says := func(message string) string { return fmt.Sprintf(`{"error":{"message":%q}}`, message) }
	for _, c := range []struct {
		path   string
		status int
		body   string
		kind   Kind
	}{
		{"", 400, says("Function tools with reasoning_effort are not supported. Please use /v1/responses instead."), NeedsResponses},
		{"", 404, says("This model is only supported in v1/responses and not in v1/chat/completions."), NeedsResponses},
		{"", 400, says("Bad request for url https://example.com/v1/responses"), Refused},
		{responses, 400, says("Please use /v1/responses."), Refused},
		{responses, 200, "event: error\n" + `data: {"type":"error","code":"rate_limit_exceeded","message":"x"}` + "\n\n", RateLimit},
		{responses, 200, `data: {"type":"error","error":{"code":"insufficient_quota","message":"x"}}` + "\n\n", NoCredit},
		{responses, 200, `data: {"type":"response.failed","response":{"error":{"code":"context_length_exceeded","message":"x"}}}` + "\n\n", TooLong},
		{messages, 200, `data: {"type":"error","error":{"type":"rate_limit_error","message":"x"}}` + "\n\n", RateLimit},
		{messages, 200, `data: {"type":"error","error":{"type":"overloaded_error","message":"x"}}` + "\n\n", Transient},
		{messages, 400, says("Your credit balance is too low."), NoCredit},
		{messages, 400, says("You have reached your specified workspace API usage limits."), NoCredit},
		{messages, 400, says("anthropic-workspace-id is required"), MissingHeader},
		{messages, 400, says("prompt is too long: 9 tokens > 8 maximum"), TooLong},
		{messages + "?beta=true", 200, `{"type":"error","error":{"type":"rate_limit_error","message":"x"}}`, RateLimit},
		{"/model/m/converse", 403, `{"message":"x"}`, Forbidden},
		{gemini, 400, "[" + says("API key not valid.") + "]", BadKey},
		{gemini, 429, says("You exceeded your current quota, please check your plan and billing details."), RateLimit},
		{"", 200, `{"error":{"code":429,"message":"x"}}`, RateLimit},
		{"", 200, `{"error":{"code":402,"message":"x"}}`, NoCredit},
		{"", 429, `{"error":{"type":"exceeded_current_quota_error","message":"x"}}`, NoCredit},
		{"", 429, says("Request too large for m on tokens per min"), TooLong},
		{"", 500, says("the request exceeds the available context size"), TooLong},
		{"", 400, `{"error":{"message":"Provider returned error","metadata":{"raw":"prompt is too long"}}}`, TooLong},

		{"", 500, `{"error":"error parsing tool call: raw='rate_limit_exceeded'"}`, BadCall},
		{"", 500, says("OllamaException - XML syntax error on line 8: element <function> closed by </parameter>"), BadCall},
		{"", 500, says("Failed to parse tool call arguments as JSON"), Transient},
		{"", 200, `{"choices":[{"message":{},"finish_reason":"error","native_finish_reason":"MALFORMED_FUNCTION_CALL"}]}`, BadCall},
		{"", 200, `{"choices":[{"finish_reason":"stop","provider_specific_fields":{"native_finish_reason":"MALFORMED_FUNCTION_CALL"}}]}`, BadCall},
		{"", 200, `{"choices":[{"finish_reason":"malformed_tool_use"}]}`, BadCall},
		{"", 200, `{"choices":[{"message":{"tool_calls":[{"function":{"arguments":"{\"a\":1}"}}]},"finish_reason":"tool_calls"}]}`, BadCall},
		{gemini, 200, `{"candidates":[{"finishReason":"MALFORMED_RESPONSE"}]}`, BadCall},
		{gemini, 200, `{"candidates":[{"finishReason":"MISSING_THOUGHT_SIGNATURE"}]}`, Transient},
	} {
		o := classify(c.path, "", c.status, c.body)
		passes := c.kind == RateLimit || c.kind == Transient
		if o.Kind != c.kind || o.WorthRetrying() != passes {
			t.Errorf("%d %s: got %q, worth retrying %t; want %q", c.status, c.body, o.Kind, o.WorthRetrying(), c.kind)
		}
	}
}

func TestWaitInMessage(t *testing.T) {
	for message, want := range map[string]time.Duration{
		"Please try again in 1m2.5s. Visit": 62500 * time.Millisecond,
		"Please try again in 20ms.":         20 * time.Millisecond,
		"Please retry in 23.4s":             23400 * time.Millisecond,
		"Please retry after 6 seconds.":     6 * time.Second,
		"Try again in 1 minute":             time.Minute,
		"Try again in 2 months":             0,
		"Try again later.":                  0,
	} {
		if got, asked := (Outcome{Turn: wire.Turn{Error: message}}).WaitInMessage(); got != want || asked != (want > 0) {
			t.Errorf("%q: got %s, %t", message, got, asked)
		}
	}
}

func TestMisplacedCalls(t *testing.T) {
	const twoChoices = `{"choices":[{"message":{"content":"a"},"finish_reason":"stop"},{"message":{"tool_calls":[{"id":"1","function":{"name":"f"}}]}}]}`
	stream := func(fragments ...string) (body string) {
		for _, fragment := range fragments {
			body += `data: {"choices":[{"delta":{"tool_calls":[` + fragment + "]}}]}\n\n"
		}
		return body + "data: [DONE]\n\n"
	}
	const f, g = `{"index":0,"id":"1","function":{"name":"f","arguments":"{\"a\":1}"}}`, `"id":"2","function":{"name":"g"}}`
	for _, c := range []struct{ name, request, body, want string }{
		{"one answer in two choices", "", twoChoices, `[{1 f {}}]`},
		{"two answers", `{"n":2}`, twoChoices, `[]`},
		{"arguments under the next index", "", stream(f, `{"index":0,`+g, `{"index":1,"function":{"arguments":"{\"b\":2}"}}`), `[{1 f {"a":1}} {2 g {"b":2}}]`},
		{"arguments under the first index", "", stream(f, `{"index":1,`+g, `{"index":0,"function":{"arguments":"{\"b\":2}"}}`), `[{1 f {"a":1}} {2 g {"b":2}}]`},
		{"a second call without arguments", "", stream(f, `{"index":1,`+g), `[{1 f {"a":1}} {2 g {}}]`},
	} {
		if got := fmt.Sprint(classify("", c.request, 200, c.body).Turn.Calls); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
