package fakeprovider

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// The tests that use a strict provider prove nothing unless it does refuse.
func TestStrictRefuses(t *testing.T) {
	const chat, responses, messages = "/v1/chat/completions", "/v1/responses", "/v1/messages"
	for _, c := range []struct{ path, fields, want string }{
		{chat, `"tools":[{"type":"function","function":{"name":"f","parameters":{"type":"object"}}}]`, "missing properties"},
		{responses, `"tools":[{"type":"function","name":"f","parameters":{"type":"object","properties":{"a":{"type":"array"}}}}]`, "missing items"},
		{messages, `"tools":[{"name":"f","input_schema":{"type":"object","oneOf":[]}}]`, "plain object"},
		{chat, `"tool_choice":{"type":"any"}`, "tool_choice"},
		{messages, `"tool_choice":"required"`, "tool_choice"},
		{chat, `"messages":[{"role":"assistant","tool_calls":[{"id":"1","function":{"name":"f","arguments":"{"}}]}]`, "JSON object"},
		{chat, `"messages":[{"role":"assistant","tool_calls":[{"function":{"arguments":"{}"}}]}]`, "no name"},
		{responses, `"input":[{"type":"function_call","call_id":"1","name":"f"}]`, "no result"},
		{chat, `"model":"gpt-4.1-mini"`, "shut down"},
		{"/openai/deployments/d/chat/completions", `"n":1`, "not found"},
	} {
		req := httptest.NewRequest(http.MethodPost, c.path, strings.NewReader(`{"model":"m",`+c.fields+`}`))
		req.Header.Set("Anthropic-Version", "2023-06-01")
		w := httptest.NewRecorder()
		New(Strict(Account{}, InTurn(Reply{}))).ServeHTTP(w, req)
		if w.Code < 400 || !strings.Contains(w.Body.String(), c.want) {
			t.Errorf("%s: got %d %s, want %q", c.fields, w.Code, w.Body, c.want)
		}
	}
}
