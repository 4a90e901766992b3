package wire

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var prompts = []struct {
	dialect   Dialect
	url, body string
}{
	{Chat, "/openai/deployments/m/chat/completions?api-version=1", `{"stream":true,"tool_choice":{"type":"function","function":{"name":"tide"}},
		"tools":[{"type":"function","function":{"name":"tide","description":"Tides.","parameters":{}}},{"type":"web_search"}],
		"messages":[{"role":"system","content":"Be"},{"role":"developer","content":[{"type":"text","text":"brief"}]},
		{"role":"user","content":[{"type":"image_url"},{"type":"text","text":"When?"}]},
		{"role":"assistant","content":"On it","tool_calls":[{"id":"c","function":{"name":"tide","arguments":""}}]},
		{"role":"tool","tool_call_id":"c","content":"6"},{"role":"user","content":"Thanks"}]}`},
	{Responses, "/v1/responses", `{"model":"m","stream":true,"tool_choice":{"type":"function","name":"tide"},
		"tools":[{"type":"namespace","name":"sea","tools":[{"type":"function","name":"tide","description":"Tides.","parameters":{}}]},{"type":"web_search"}],
		"input":[{"role":"developer","content":"brief"},{"role":"user","content":[{"type":"input_text","text":"When?"}]},{"type":"reasoning"},
		{"type":"message","role":"assistant","content":[{"type":"output_text","text":"On it"}]},{"type":"tool_search_call"},{"type":"tool_search_output"},
		{"type":"function_call","id":"fc","call_id":"c","name":"tide","arguments":"{}"},
		{"type":"function_call_output","call_id":"c","output":"6"},{"role":"user","content":"Thanks"}],"instructions":"Be"}`},
	{Anthropic, "/v1/publishers/anthropic/models/m:streamRawPredict", `{"anthropic_version":"v","tool_choice":{"type":"tool","name":"tide"},
		"system":[{"type":"text","text":"Be"},{"type":"text","text":"brief"}],
		"tools":[{"name":"tide","description":"Tides.","input_schema":{}},{"type":"web_search_1","name":"web_search"}],
		"messages":[{"role":"user","content":"When?"},
		{"role":"assistant","content":[{"type":"thinking","thinking":"Hm"},{"type":"text","text":"On it"},{"type":"tool_use","id":"c","name":"tide","input":{}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"c","content":[{"type":"text","text":"6"}]},{"type":"text","text":"Thanks"}]}]}`},
	{Gemini, "/v1beta/models/m:streamGenerateContent?alt=sse", `{"toolConfig":{"function_calling_config":{"mode":"ANY","allowedFunctionNames":["tide"]}},
		"system_instruction":{"parts":[{"text":"Be"},{"text":"brief"}]},
		"tools":[{"functionDeclarations":[{"name":"tide","description":"Tides.","parametersJsonSchema":{}}]},{"web_search":{}}],
		"contents":[{"parts":{"text":"When?"}},{"role":"model","parts":[{"text":"On "}]},{"role":"model","parts":[{"text":"it"},{"functionCall":{"id":"c","name":"tide"}}]},
		{"role":"user","parts":[{"functionResponse":{"id":"c","response":6}}]},{"role":"user","parts":[{"text":"Thanks"}]}]}`},
}

func TestEveryDialectGivesTheSamePrompt(t *testing.T) {
	want := Prompt{
		Model: "m", Stream: true, System: "Be\n\nbrief", ToolChoice: "tide",
		Tools: []Tool{{Definition: Definition{Name: "tide", Description: "Tides.", Parameters: json.RawMessage("{}")}}, serverTool("web_search")},
		Messages: []Message{
			{Role: User, Text: "When?"},
			{Role: Assistant, Text: "On it", Calls: []Call{{"c", "tide", "{}"}}},
			{Role: ToolResult, Text: "6", CallID: "c"},
			{Role: User, Text: "Thanks"},
		},
	}
	for _, c := range prompts {
		if got := Detect("POST", c.url, []byte(c.body)); got != c.dialect {
			t.Errorf("%s is taken for %q", c.url, got)
		}
		if diff := cmp.Diff(want, DecodePrompt(c.dialect, c.url, []byte(c.body)), ignoreParts); diff != "" {
			t.Errorf("%s: -want +got:\n%s", c.dialect, diff)
		}
	}
}

func TestShortPrompts(t *testing.T) {
	for _, c := range []struct {
		dialect Dialect
		body    string
		want    Prompt
	}{
		{Responses, `{"input":"Hi","previous_response_id":"r","tool_choice":"none"}`, Prompt{Messages: []Message{{Role: User, Text: "Hi"}}, PreviousID: "r", ToolChoice: "none"}},
		{Anthropic, `{"tools":[{"name":"f","defer_loading":true}],"tool_choice":{"type":"any"}}`, Prompt{Tools: []Tool{{Definition: Definition{Name: "f"}, Deferred: true}}, ToolChoice: "required"}},
		{Chat, `{"functions":[{"name":"f"}],"function_call":"auto"}`, Prompt{Tools: []Tool{{Definition: Definition{Name: "f"}}}, ToolChoice: "auto"}},
		{Responses, `{"tools":[{"type":"function","name":"f","defer_loading":true},{"type":"tool_search"}]}`,
			Prompt{Tools: []Tool{{Definition: Definition{Name: "f"}, Deferred: true}, serverTool("tool_search")}}},
		{Gemini, `{"toolConfig":{"functionCallingConfig":{"mode":"AUTO","allowedFunctionNames":["f"]}}}`, Prompt{ToolChoice: "auto"}},
		{Gemini, `{"toolConfig":{"functionCallingConfig":{"mode":"ANY","allowedFunctionNames":["f","g"]}}}`, Prompt{ToolChoice: "required"}},
		{Gemini, `{"tool_config":{"function_calling_config":{"mode":3}}}`, Prompt{ToolChoice: "none"}},
		{Converse, `{"toolConfig":{"tools":[{"systemTool":{"name":"code"}}],"toolChoice":{"auto":{}}}}`, Prompt{Tools: []Tool{serverTool("code")}, ToolChoice: "auto"}},
		{Converse, `{"toolConfig":{"toolChoice":{"any":{}}}}`, Prompt{ToolChoice: "required"}},
		{Converse, `{"toolConfig":{"toolChoice":{"tool":{"name":"f"}}}}`, Prompt{ToolChoice: "f"}},
		{Interactions, `{"previous_interaction_id":"r","generation_config":{"tool_choice":"any"}}`, Prompt{PreviousID: "r", ToolChoice: "required"}},
		{Interactions, `{"generation_config":{"tool_choice":{"allowed_tools":{"mode":"any","tools":["f"]}}}}`, Prompt{ToolChoice: "f"}},
		{Interactions, `{"generation_config":{"tool_choice":{"allowed_tools":{"mode":"auto","tools":["f"]}}}}`, Prompt{ToolChoice: "auto"}},
		{Interactions, `{"input":[null]}`, Prompt{}},
		{Interactions, `{"store":false,"input":[{"type":"function_call","id":"1","name":"f"},{"type":"function_call","id":"2","name":"g"},
			{"type":"function_result","call_id":"1","result":"a"},{"type":"function_result","call_id":"2","result":{"b":1}}]}`,
			Prompt{Messages: []Message{
				{Role: Assistant, Calls: []Call{{"1", "f", "{}"}, {"2", "g", "{}"}}},
				{Role: ToolResult, Text: "a", CallID: "1"},
				{Role: ToolResult, Text: `{"b":1}`, CallID: "2"},
			}}},
		{Ollama, `{"stream":false,"messages":[{"role":"tool","tool_name":"f","content":"a"}]}`, Prompt{Messages: []Message{{Role: ToolResult, Text: "a", Name: "f"}}}},
		{Chat, `not JSON`, Prompt{}},
	} {
		if diff := cmp.Diff(c.want, DecodePrompt(c.dialect, "", []byte(c.body)), ignoreParts); diff != "" {
			t.Errorf("%s: -want +got:\n%s", c.body, diff)
		}
	}
}

func TestOtherTrafficHasNoDialect(t *testing.T) {
	for _, c := range [][3]string{
		{"GET", "/v1/chat/completions", ""},
		{"POST", "/v1/embeddings", `{"model":"m","input":"a"}`},
		{"POST", "/v1/messages/count_tokens", `{"model":"m"}`},
		{"POST", "/v1/threads/t/messages", `{"role":"user"}`},
		{"POST", "/v3/mail.example/messages", `to=a&text=b`},
		{"POST", "/forms/7/responses", `{"answers":[]}`},
		{"POST", "/v1beta/models/m:countTokens", `{}`},
		{"POST", "/login?next=/chat/completions", `{}`},
		{"POST", "/model/m/invoke", `{"inputText":"a"}`},
		{"POST", "/chat/messages", `hello`},
		{"POST", "/forms/7/responses", `<answer>yes</answer>`},
		{"POST", "/api/chat", `{"id":"c1","model":"m","messages":[]}`},
		{"POST", "/api/pull", `{"model":"m"}`},
		{"POST", "/crm/interactions", `{"input":"a"}`},
	} {
		if got := Detect(c[0], c[1], []byte(c[2])); got != "" {
			t.Errorf("%s %s is taken for %s", c[0], c[1], got)
		}
	}
}
