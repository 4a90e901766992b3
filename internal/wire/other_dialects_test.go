package wire

import (
	"bytes"
	"strings"
	"testing"

	"github.com/aws/smithy-go/eventstream"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// awsFrame encodes one frame of the given message type, "event" or "exception".
func awsFrame(messageType, name, payload string) string {
	message := eventstream.Message{Payload: []byte(payload)}
	message.Headers.Set(":message-type", eventstream.StringValue(messageType))
	message.Headers.Set(":"+messageType+"-type", eventstream.StringValue(name))
	var frame bytes.Buffer
	if err := eventstream.NewEncoder().Encode(&frame, message); err != nil {
		panic(err)
	}
	return frame.String()
}

// converseEvents makes a stream of events, each written as "NAME PAYLOAD".
func converseEvents(events ...string) (stream string) {
	for _, e := range events {
		name, payload, _ := strings.Cut(e, " ")
		stream += awsFrame("event", name, payload)
	}
	return stream
}

var (
	converseStream = converseEvents(
		`messageStart {"role":"assistant","p":"abc"}`,
		`contentBlockDelta {"contentBlockIndex":0,"delta":{"reasoningContent":{"text":"Hm"}}}`,
		`contentBlockDelta {"contentBlockIndex":0,"delta":{"reasoningContent":{"text":"Hm"}}}`,
		`contentBlockDelta {"contentBlockIndex":1,"delta":{"text":"On "}}`,
		`contentBlockDelta {"contentBlockIndex":1,"delta":{"text":"it"}}`,
		`contentBlockStart {"contentBlockIndex":2,"start":{"toolUse":{"toolUseId":"c1","name":"tide"}}}`,
		`contentBlockDelta {"contentBlockIndex":2,"delta":{"toolUse":{"input":"{\"port\":"}}}`,
		`contentBlockDelta {"contentBlockIndex":2,"delta":{"toolUse":{"input":"\"Oban\"}"}}}`,
		`messageStop {"stopReason":"tool_use"}`,
		`metadata {"usage":{"inputTokens":9,"outputTokens":4}}`)
	ollamaStream = `{"message":{"thinking":"HmHm"},"done":false}
{"message":{"content":"On "},"done":false}
{"message":{"content":"it","tool_calls":[{"id":"c1","function":{"name":"tide","arguments":{"port":"Oban"}}}]},"done":false}
{"message":{"content":""},"done":true,"done_reason":"stop","prompt_eval_count":9,"eval_count":4}
`
	interactionsEnd    = `"interaction":{"status":"requires_action","usage":{"total_input_tokens":9,"total_output_tokens":4}}}`
	interactionsStream = ": keep-alive\n\n" + sse(
		`{"event_type":"interaction.created","interaction":{"status":"in_progress"}}`,
		`{"event_type":"step.start","index":0,"step":{"type":"thought"}}`,
		`{"event_type":"step.delta","index":0,"delta":{"type":"thought_summary","content":{"type":"text","text":"HmHm"}}}`,
		`{"event_type":"step.start","index":1,"step":{"type":"model_output"}}`,
		`{"event_type":"step.delta","index":1,"delta":{"type":"text","text":"On "}}`,
		`{"event_type":"step.delta","index":1,"delta":{"type":"text","text":"it"}}`,
		`{"event_type":"step.start","index":2,"step":{"type":"function_call","id":"c1","name":"tide","arguments":{}}}`,
		`{"event_type":"step.delta","index":2,"delta":{"type":"arguments_delta","arguments":"{\"port\":"}}`,
		`{"event_type":"step.delta","index":2,"delta":{"type":"arguments_delta","arguments":"\"Oban\"}"}}`,
		`{"event_type":"interaction.completed",`+interactionsEnd)

	otherStreams = map[Dialect]string{Converse: converseStream, Ollama: ollamaStream, Interactions: interactionsStream}
)

func TestConverseInteractionsAndOllamaGiveTheSameTurn(t *testing.T) {
	const usage = `"usage":{"total_input_tokens":9,"total_output_tokens":4}`
	const call = `{"type":"function_call","id":"c1","name":"tide","arguments":{"port":"Oban"}}`
	const thought = `{"type":"thought","summary":[{"type":"text","text":"HmHm"}]}`
	bodies := map[Dialect][]string{
		Converse: {converseStream, `{"output":{"message":{"content":[{"reasoningContent":{"reasoningText":{"text":"HmHm"}}},{"text":"On it"},
			{"toolUse":{"toolUseId":"c1","name":"tide","input":{"port":"Oban"}}}]}},"stopReason":"tool_use","usage":{"inputTokens":9,"outputTokens":4}}`},
		Ollama: {ollamaStream, strings.ReplaceAll(ollamaStream, "\n", "\r\n"), strings.TrimSpace(ollamaStream), `{
			"message":{"thinking":"HmHm","content":"On it","tool_calls":[{"id":"c1","function":{"name":"tide","arguments":{"port":"Oban"}}}]},
			"done":true,"prompt_eval_count":9,"eval_count":4}`},
		Interactions: {
			interactionsStream,
			`{"status":"requires_action",` + usage + `,"steps":[` + thought + `,{"type":"model_output","content":[{"type":"text","text":"On it"}]},` + call + `]}`,
			`{"status":"requires_action",` + usage + `,"outputs":[` + thought + `,{"type":"text","text":"On it"},` + call + `]}`,
			sse(`{"event_type":"content.start","index":0,"content":`+thought+`}`,
				`{"event_type":"content.start","index":1,"content":{"type":"text"}}`,
				`{"event_type":"content.delta","index":1,"delta":{"type":"text","text":"On it"}}`,
				`{"event_type":"content.delta","index":2,"delta":`+call+`}`,
				`{"event_type":"interaction.complete",`+interactionsEnd),
		},
	}
	want := Turn{
		Text: "On it", Reasoning: "HmHm", Stop: StopCalls,
		Calls: []Call{{ID: "c1", Name: "tide", Arguments: `{"port":"Oban"}`}},
		Usage: Usage{Input: new(9), Output: new(4), Prompt: 9, Completion: 4},
	}
	for dialect, list := range bodies {
		for i, body := range list {
			if diff := cmp.Diff(want, DecodeTurn(dialect, 200, []byte(body)), ignoreParts); diff != "" {
				t.Errorf("%s, body %d: -want +got:\n%s", dialect, i, diff)
			}
		}
	}
}

func TestOtherStreamsEndAtTheirLastEvent(t *testing.T) {
	for dialect, body := range otherStreams {
		want := len(body)
		if dialect == Interactions {
			want-- // a client may act before the blank line
		}
		if got := endOf(dialect, body, 1); got != want {
			t.Errorf("%s: found the end at %d, want %d", dialect, got, want)
		}
		for cut := range len(body) * 3 / 4 {
			if DecodeTurn(dialect, 200, []byte(body[:cut])).Failure() == "" {
				t.Fatalf("%s: the first %d bytes pass for an answer", dialect, cut)
			}
		}
	}
}

func TestFailuresInOtherStreams(t *testing.T) {
	start := converseEvents(`messageStart {}`)
	for _, c := range []struct {
		dialect    Dialect
		body, want string
		rejected   bool
	}{
		{Converse, start + awsFrame("exception", "throttlingException", `{"message":"Slow down."}`), "Slow down.", false},
		{Converse, start + awsFrame("exception", "modelStreamErrorException", `{"message":"Model produced invalid sequence as part of ToolUse."}`), "invalid sequence", true},
		{Converse, start + converseEvents(`messageStop {"stopReason":"malformed_tool_use"}`), "malformed_tool_use", true},
		{Converse, strings.Replace(converseStream, "Oban", "Bath", 1), "damaged", false},
		{Ollama, `{"message":{"content":"a"}}` + "\n" + `{"error":"runner stopped"}` + "\n", "runner stopped", false},
		{Ollama, `{"status":"ok"}`, "not a model's answer", false},
		{Interactions, sse(`{"event_type":"error","error":{"message":"Overloaded."}}`), "Overloaded.", false},
		{Interactions, `{"status":"failed"}`, "failed", false},
	} {
		if turn := DecodeTurn(c.dialect, 200, []byte(c.body)); !strings.Contains(turn.Error, c.want) || turn.Rejected != c.rejected {
			t.Errorf("%s, %q: got %+v", c.dialect, c.want, turn)
		}
	}
}

func TestAToolThatBedrockRanIsNoCallForTheClient(t *testing.T) {
	turn := DecodeTurn(Converse, 200, []byte(converseEvents(
		`contentBlockStart {"contentBlockIndex":0,"start":{"toolUse":{"toolUseId":"s","name":"code","type":"server_tool_use"}}}`,
		`contentBlockDelta {"contentBlockIndex":1,"delta":{"toolResult":[{"json":{}}]}}`,
		`contentBlockStart {"contentBlockIndex":2,"start":{"toolUse":{"toolUseId":"c","name":"ping"}}}`,
		`contentBlockDelta {"contentBlockIndex":2,"delta":{"toolUse":{"input":""}}}`,
		`messageStop {"stopReason":"tool_use"}`,
		`metadata {"usage":{"inputTokens":2,"cacheReadInputTokens":6,"cacheWriteInputTokens":1}}`)))
	got := [][]Call{turn.ServerCalls, turn.Calls}
	want := [][]Call{{{ID: "s", Name: "code", Arguments: "{}"}}, {{ID: "c", Name: "ping", Arguments: "{}"}}}
	if !cmp.Equal(want, got) || turn.Usage.Prompt != 9 || turn.Usage.Cached != 6 {
		t.Errorf("got %+v", turn)
	}
}

func TestConverseInteractionsAndOllamaGiveTheSamePrompt(t *testing.T) {
	const tools = `"tools":[{"type":"function","name":"tide","description":"Tides.","parameters":{}}]`
	const call = `{"type":"function_call","id":"c1","name":"tide","arguments":{}}`
	const result = `{"type":"function_result","call_id":"c1","result":"High."}`
	want := Prompt{
		Model: "m:0", Stream: true, System: "Be brief.",
		Tools: []Tool{{Definition: Definition{Name: "tide", Description: "Tides.", Parameters: []byte("{}")}}},
		Messages: []Message{
			{Role: User, Text: "Oban?"},
			{Role: Assistant, Calls: []Call{{ID: "c1", Name: "tide", Arguments: "{}"}}},
			{Role: ToolResult, Text: "High.", CallID: "c1"},
		},
	}
	for _, c := range [][2]string{
		{"/model/m%3A0/converse-stream", `{"system":[{"text":"Be brief."},{"cachePoint":{}}],"messages":[{"role":"user","content":[{"text":"Oban?"}]},
			{"role":"assistant","content":[{"toolUse":{"toolUseId":"c1","name":"tide","input":{}}}]},
			{"role":"user","content":[{"toolResult":{"toolUseId":"c1","content":[{"text":"High."}]}}]}],
			"toolConfig":{"tools":[{"toolSpec":{"name":"tide","description":"Tides.","inputSchema":{"json":{}}}},{"cachePoint":{}}]}}`},
		{"/api/chat", `{"model":"m:0",` + tools + `,"messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"Oban?"},
			{"role":"assistant","tool_calls":[{"id":"c1","function":{"name":"tide","arguments":{}}}]},{"role":"tool","tool_call_id":"c1","content":"High."}]}`},
		{"/v1beta/interactions", `{"model":"m:0","stream":true,"system_instruction":"Be brief.",` + tools + `,
			"input":[{"type":"user_input","content":[{"type":"text","text":"Oban?"}]},` + call + `,` + result + `]}`},
		{"/v1beta/interactions", `{"model":"m:0","stream":true,"system_instruction":"Be brief.",` + tools + `,
			"input":[{"role":"user","content":"Oban?"},{"role":"model","content":[` + call + `]},{"role":"user","content":[` + result + `]}]}`},
	} {
		url, body := c[0], []byte(c[1])
		if diff := cmp.Diff(want, DecodePrompt(Detect("POST", url, body), url, body), cmpopts.EquateEmpty(), ignoreParts); diff != "" {
			t.Errorf("%s: -want +got:\n%s", url, diff)
		}
	}
}

func TestABodyReplacedByANoteIsStillAModelCall(t *testing.T) {
	for _, note := range []string{"", "<removed>", "[FILTERED]", "REDACTED", "request body omitted (12 kB)\n"} {
		if got := Detect("POST", "https://gateway.test/codex/responses", []byte(note)); got != Responses {
			t.Errorf("with the body %q, the dialect is %q", note, got)
		}
	}
}

func TestUnreadModelCalls(t *testing.T) {
	for _, c := range [][3]string{
		{"/v2/chat?a=b", `{"model":"m","messages":[]}`, "/v2/chat"},
		{"/v1/completions", `{"model":"m","prompt":"a"}`, "/v1/completions"},
		{"/model/m/invoke-with-response-stream", `{}`, "/model/m/invoke-with-response-stream"},
		{"/v1beta/interactions", `{"agent":"a","input":"a","background":true}`, "/v1beta/interactions"},
		{"/v1/chat/completions", `{"model":"m","messages":[]}`, ""},
		{"/v1/messages/count_tokens", `{"model":"m","messages":[]}`, ""},
		{"/v1/embeddings", `{"model":"m","input":"a"}`, ""},
		{"/inbox", `{"messages":[]}`, ""},
	} {
		if got := UnreadModelCall("POST", c[0], []byte(c[1])); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}

func FuzzFramings(f *testing.F) {
	for _, body := range otherStreams {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for dialect := range otherStreams {
			whole := NewEndFinder(dialect)
			if found := endOf(dialect, string(body), 7) > 0; found != whole.SawLastEvent(body) {
				t.Errorf("%s: finding the end depends on how the body arrives", dialect)
			}
			DecodeTurn(dialect, 200, body)
		}
	})
}
