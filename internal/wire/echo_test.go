package wire

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestEcho(t *testing.T) {
	for _, c := range []struct {
		name       string
		dialect    Dialect
		body, want string
	}{
		{"reasoning_content", Chat, chatStream, `[{"role":"assistant","content":"On it","reasoning_content":"HmHm",
			"tool_calls":[{"id":"c1","type":"function","function":{"name":"tide","arguments":"{\"port\":\"Oban\"}"}}]}]`},
		{"empty reasoning and a thought signature", Chat, sse(delta(`{"reasoning_content":"","refusal":null,"channel":"final"}`),
			fragment(`{"id":"c","function":{"name":"f"},"extra_content":{"google":{"thought_signature":"Cq"}}}`)),
			`[{"role":"assistant","content":null,"reasoning_content":"","tool_calls":[
			{"id":"c","type":"function","function":{"name":"f","arguments":"{}"},"extra_content":{"google":{"thought_signature":"Cq"}}}]}]`},
		{"unknown fields", Chat, sse(delta(`{"novel":{"kind":"k","notes":"a","list":[1]}}`), delta(`{"novel":{"kind":"k","notes":"b","list":[2]}}`)),
			`[{"role":"assistant","content":"","novel":{"kind":"k","notes":"ab","list":[1,2]}}]`},
		{"reasoning_details", Chat, sse(
			delta(`{"reasoning_details":[{"type":"reasoning.text","index":0,"format":"f","text":"a"}]}`),
			delta(`{"reasoning_details":[{"type":"reasoning.text","index":0,"format":"f","text":"a"}]}`),
			delta(`{"reasoning_details":[{"type":"reasoning.text","index":0,"signature":"s"}]}`),
			delta(`{"reasoning_details":[{"type":"reasoning.text","index":0,"text":"b"},{"type":"reasoning.encrypted","data":"x"},{"type":"reasoning.encrypted","data":"y"}]}`)),
			`[{"role":"assistant","content":"","reasoning_details":[{"type":"reasoning.text","index":0,"format":"f","text":"aa","signature":"s"},
			{"type":"reasoning.text","index":0,"text":"b"},{"type":"reasoning.encrypted","data":"x"},{"type":"reasoning.encrypted","data":"y"}]}]`},
		{"a whole message", Chat, `{"choices":[{"message":{"novel":12345678901234567890,"content":null}}]}`, `[{"novel":12345678901234567890,"content":null}]`},
		{"an error", Chat, `{"error":"Busy"}`, `null`},
		{"items", Responses, responsesStream, `[{"type":"reasoning","summary":[{"type":"summary_text","text":"HmHm"}],"encrypted_content":"gA"},
			{"type":"message","role":"assistant","content":[{"type":"output_text","text":"On it"}]},
			{"type":"function_call","call_id":"c1","name":"tide","namespace":"sea","arguments":"{\"port\":\"Oban\"}"}]`},
		{"blocks", Anthropic, anthropicStream, `[{"role":"assistant","content":[{"type":"thinking","thinking":"HmHm","signature":"Eq"},
			{"type":"text","text":"On it","citations":[{"url":"u"}]},{"type":"tool_use","id":"c1","name":"tide","input":{"port":"Oban"},"novel":[null]}]}]`},
		{"what would be refused", Anthropic, sse(`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`,
			`{"type":"content_block_start","index":1,"content_block":{"type":"tool_use","input":{}}}`,
			`{"type":"content_block_delta","index":1,"delta":{"partial_json":"{\"a"}}`), `[{"role":"assistant","content":[{"type":"tool_use","input":{}}]}]`},
		{"parts", Gemini, sse(geminiEvents...), `[{"role":"model","parts":[{"text":"HmHm","thought":true},{"text":"On it"},
			{"functionCall":{"id":"c1","name":"tide","args":{"port":"Oban"}},"thoughtSignature":"Cq"}]}]`},
	} {
		got, err := json.Marshal(Echo(c.dialect, []byte(c.body)))
		if want := strings.NewReplacer("\n", "", "\t", "").Replace(c.want); err != nil || string(got) != want {
			t.Errorf("%s, %s: %v\n got %s\nwant %s", c.dialect, c.name, err, got, want)
		}
	}
}
