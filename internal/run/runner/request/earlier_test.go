package request

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/history"
)

var earlierMessages = []history.Message{
	{User: "Find Oslo."},
	{Assistant: "Looking.", Calls: []history.Call{
		{Tool: "find", Arguments: []byte("{\n  \"q\": \"Oslo\"\n}"), Result: "59.9"},
		{Tool: "host"},
	}},
	{Assistant: "Found it."},
}

// If this fails, recordings that have a history have stopped replaying.
func TestHistoryComesBeforeThePrompt(t *testing.T) {
	const first, last = `{"role":"user","content":"Find Oslo."},`, `,{"role":"assistant","content":"Found it."},{"role":"user","content":"Hi"}]`
	for api, want := range map[string]string{
		"chat": `[{"role":"system","content":"Be brief."},` + first +
			`{"role":"assistant","content":"Looking.","tool_calls":[` +
			`{"id":"past00001","type":"function","function":{"name":"find","arguments":"{\"q\":\"Oslo\"}"}},` +
			`{"id":"past00002","type":"function","function":{"name":"host","arguments":"{}"}}]},` +
			`{"content":"59.9","role":"tool","tool_call_id":"past00001"},{"content":"","role":"tool","tool_call_id":"past00002"}` + last,
		"responses": `[` + first + `{"role":"assistant","content":"Looking."},` +
			`{"arguments":"{\"q\":\"Oslo\"}","call_id":"past00001","name":"find","type":"function_call"},` +
			`{"arguments":"{}","call_id":"past00002","name":"host","type":"function_call"},` +
			`{"type":"function_call_output","call_id":"past00001","output":"59.9"},{"type":"function_call_output","call_id":"past00002","output":""}` + last,
		"anthropic": `[` + first + `{"role":"assistant","content":[{"type":"text","text":"Looking."},` +
			`{"type":"tool_use","id":"past00001","name":"find","input":{"q":"Oslo"}},{"type":"tool_use","id":"past00002","name":"host","input":{}}]},` +
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"past00001","content":"59.9"},{"type":"tool_result","tool_use_id":"past00002"}]}` + last,
	} {
		sent := body(t, api, plan.Settings{}, &Conversation{System: "Be brief.", History: earlierMessages, Prompt: "Hi"})
		if got := gjson.Get(sent, APIs[api].historyField).Raw; got != want {
			t.Errorf("%s:\n got %s\nwant %s", api, got, want)
		}
	}
}
