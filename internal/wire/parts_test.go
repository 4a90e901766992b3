package wire

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/tidwall/gjson"
)

// ignoreParts leaves to the tests in this file what only transcripts read.
var ignoreParts = cmp.Options{cmpopts.IgnoreFields(Turn{}, "Parts", "RefusalReason"), cmpopts.IgnoreFields(Message{}, "Parts")}

func spellParts(parts []Part) string {
	kinds := []string{"text", "reasoning", "refusal", "call", "server call", "result", "attachment"}
	var spelled []string
	for _, p := range parts {
		spelled = append(spelled, strings.Join(strings.Fields(fmt.Sprint(kinds[p.Kind], " ", p.Name, " ", p.Text)), " "))
	}
	return strings.Join(spelled, " | ")
}

func TestAnswersKeepTheirOrder(t *testing.T) {
	for _, c := range []struct {
		dialect    Dialect
		body, want string
	}{
		{Anthropic, `{"content":[{"type":"text","text":"Look"},{"type":"text","text":"ing"},
			{"type":"server_tool_use","id":"s","name":"web_search","input":{}},
			{"type":"web_search_tool_result","tool_use_id":"s","content":[{"title":"Tides","url":"u","encrypted_content":"x"}]},
			{"type":"tool_search_tool_result","content":{"tool_references":[{"type":"tool_reference","tool_name":"tide"}]}},
			{"type":"text","text":"Found"},{"type":"tool_use","id":"c","name":"tide","input":{}}]}`,
			"text Looking | server call web_search {} | result Tides u | result tide | text Found | call tide {}"},
		{Responses, `{"output":[{"type":"tool_search_call","arguments":{}},
			{"type":"tool_search_output","tools":[{"type":"namespace","name":"sea","tools":[{"name":"tide"},{"name":"wind"}]}]},
			{"type":"mcp_call","output":"high"},{"type":"image_generation_call","result":"AAAA"},
			{"type":"function_call","name":"tide"},{"type":"message","content":[{"text":"Wait"}]}]}`,
			"server call tool_search {} | result tide wind | server call mcp {} | result high | " +
				"server call image_generation {} | attachment image 3 bytes | call tide {} | text Wait"},
		{Responses, `{"output":[{"type":"code_interpreter_call","outputs":[{"type":"image","url":"data:image/png;base64,AAAA"}]}]}`,
			"server call code_interpreter {} | result | attachment image image/png, 3 bytes"},
		{Chat, `{"choices":[{"message":{"content":"Well","reasoning":"Hm","refusal":"No"}}]}`, "reasoning Hm | text Well | refusal No"},
		{Gemini, `{"candidates":[{"content":{"parts":[{"executableCode":{}},{"codeExecutionResult":{"output":"4"}},
			{"inlineData":{"mimeType":"image/png","data":"AAA="}},{"text":"Four"}]}}]}`,
			"server call code_execution {} | result 4 | attachment image image/png, 2 bytes | text Four"},
		{Converse, `{"output":{"message":{"content":[{"toolResult":{"content":[{"text":"4"}]}},{"text":"Four"}]}}}`, "result 4 | text Four"},
		{Interactions, `{"status":"completed","steps":[{"type":"code_execution_call"},{"type":"code_execution_result","result":"4"}]}`,
			"server call code_execution {} | result 4"},
	} {
		if got := spellParts(DecodeTurn(c.dialect, 200, []byte(c.body)).Parts); got != c.want {
			t.Errorf("%s: got %q, want %q", c.dialect, got, c.want)
		}
	}
}

func TestFoundTools(t *testing.T) {
	for _, c := range []struct {
		name    string
		dialect Dialect
		body    string
		want    []string
	}{
		{"no search", Anthropic, anthropicStream, nil},
		{"one search", Anthropic, anthropicSearch, []string{"tide"}},
		{"one search", Responses, responsesSearch, []string{"tide"}},
		{"nothing found", Responses, `{"output":[{"type":"tool_search_output","tools":[]}]}`, []string{}},
		{"a tool found twice", Responses, `{"output":[{"type":"tool_search_output","tools":[{"name":"wind"}]},
			{"type":"tool_search_output","tools":[{"name":"tide"},{"name":"wind"}]}]}`, []string{"wind", "tide"}},
	} {
		if diff := cmp.Diff(c.want, FoundTools(DecodeTurn(c.dialect, 200, []byte(c.body)).Parts)); diff != "" {
			t.Errorf("%s, %s: -want +got:\n%s", c.dialect, c.name, diff)
		}
	}
}

func TestConverseStreamsAResult(t *testing.T) {
	var c converseDecoder
	c.readEvent(gjson.Parse(`{"contentBlockStart":{"start":{"toolResult":{"toolUseId":"s"}}}}`))
	c.readEvent(gjson.Parse(`{"contentBlockDelta":{"delta":{"toolResult":[{"json":{"out":4}}]}}}`))
	if diff := cmp.Diff([]Part{{Kind: ServerResultPart, CallID: "s", Text: `{"out":4}`}}, c.turn().Parts); diff != "" {
		t.Error(diff)
	}
}

func TestMessagesKeepTheirAttachments(t *testing.T) {
	const png = "attachment image image/png, 3 bytes"
	for _, c := range []struct {
		dialect    Dialect
		body, want string
	}{
		{Chat, `{"messages":[{"content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,AAAA"}},{"text":"What?"}]}]}`, png + " | text What?"},
		{Responses, `{"input":[{"role":"user","content":[{"type":"input_file","filename":"a.pdf"},{"type":"input_image","image_url":"u"}]}]}`,
			"attachment file a.pdf | attachment image u"},
		{Anthropic, `{"messages":[{"content":[{"type":"tool_result","content":[{"type":"image","source":{"media_type":"image/png","data":"AAAA"}}]}]}]}`, png},
		{Gemini, `{"contents":[{"parts":[{"inline_data":{"mime_type":"image/png","data":"AAAA"}}]}]}`, png},
		{Converse, `{"messages":[{"content":[{"image":{"format":"png","source":{"bytes":"AAAA"}}}]}]}`, "attachment image png, 3 bytes"},
		{Interactions, `{"input":[{"type":"image","mime_type":"image/png","data":"AAAA"}]}`, png},
		{Ollama, `{"messages":[{"content":"What?","images":["AAAA"]}]}`, "text What? | attachment image 3 bytes"},
	} {
		messages := DecodePrompt(c.dialect, "", []byte(c.body)).Messages
		if len(messages) != 1 || spellParts(messages[0].Parts) != c.want {
			t.Errorf("%s: got %+v, want %q", c.dialect, messages, c.want)
		}
	}
}

func TestRefusalsKeepTheirReason(t *testing.T) {
	for _, c := range []struct {
		dialect    Dialect
		body, want string
	}{
		{Anthropic, `{"stop_reason":"refusal","stop_details":{"category":"bio","explanation":"Unsafe."}}`, "bio: Unsafe."},
		{Anthropic, sse(`{"type":"message_delta","delta":{"stop_reason":"refusal","stop_details":{"category":"bio"}}}`), "bio"},
		{Chat, `{"choices":[{"finish_reason":"content_filter"}]}`, "content_filter"},
		{Chat, `{"choices":[{"finish_reason":"stop"}]}`, ""},
		{Responses, `{"output":[],"incomplete_details":{"reason":"content_filter"}}`, "content_filter"},
		{Gemini, `{"promptFeedback":{"blockReason":"BLOCKLIST"}}`, "BLOCKLIST"},
		{Gemini, `{"candidates":[{"finishReason":"RECITATION","finishMessage":"Copied."}]}`, "RECITATION: Copied."},
		{Converse, `{"stopReason":"guardrail_intervened"}`, "guardrail_intervened"},
	} {
		if got := DecodeTurn(c.dialect, 200, []byte(c.body)).RefusalReason; got != c.want {
			t.Errorf("%s: got %q, want %q", c.body, got, c.want)
		}
	}
}
