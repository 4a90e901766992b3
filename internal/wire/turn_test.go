package wire

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/tooltape/tooltape/internal/dev/testenv"
)

// sse makes a stream of events.
func sse(events ...string) string { return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n" }

func delta(d string) string    { return `{"choices":[{"index":0,"delta":` + d + `}]}` }
func fragment(f string) string { return delta(`{"tool_calls":[` + f + `]}`) }
func finish(reason string) string {
	return `{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`
}

func tokens(input, output, prompt, cached, completion int) Usage {
	return Usage{Input: &input, Output: &output, Prompt: prompt, Cached: cached, Completion: completion}
}

// Whole streams, one for each dialect.
var (
	chatStream = sse(
		`{"id":"","model":"","choices":[]}`,
		`{"id":"r1","model":"m1","choices":[{"delta":{"role":"assistant","content":null,"reasoning_content":"Hm"}}]}`,
		delta(`{"reasoning_content":"Hm"}`), delta(`{"content":"On "}`), delta(`{"content":"it"}`),
		fragment(`{"index":0,"id":"c1","type":"function","function":{"name":"tide","arguments":""}}`),
		fragment(`{"index":0,"function":{"arguments":"{\"port\":"}}`),
		fragment(`{"index":0,"function":{"arguments":"\"Oban\"}"}}`),
		`{"choices":[{"delta":{},"finish_reason":"tool_calls"}],"usage":{"prompt_tokens":9,"completion_tokens":4,"prompt_tokens_details":{"cached_tokens":6}}}`)
	responsesStream = sse(
		`{"type":"response.created","response":{"id":"r1","model":"m1","status":"in_progress","error":null,"output":[]}}`,
		`{"type":"response.output_item.done","output_index":0,"item":{"type":"reasoning","summary":[{"type":"summary_text","text":"HmHm"}],"encrypted_content":"gA"}}`,
		`{"type":"response.output_item.added","output_index":1,"item":{"type":"message","role":"assistant","content":[]}}`,
		`{"type":"response.output_text.delta","output_index":1,"delta":"On "}`,
		`{"type":"response.output_text.delta","output_index":1,"delta":"it"}`,
		`{"type":"response.output_item.added","output_index":2,"item":{"type":"function_call","call_id":"c1","name":"tide","namespace":"sea","arguments":""}}`,
		`{"type":"response.function_call_arguments.delta","output_index":2,"delta":"{\"port\":\"Oban\"}"}`,
		`{"type":"response.completed","response":{"id":"r1","model":"m1","usage":{"input_tokens":9,"output_tokens":4,"input_tokens_details":{"cached_tokens":6}}}}`)
	anthropicStream = sse(
		`{"type":"message_start","message":{"id":"r1","model":"m1","content":[],"usage":{"input_tokens":1,"cache_read_input_tokens":6,"cache_creation_input_tokens":1,"output_tokens":1}}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":"","signature":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"Hm"}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"Hm"}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"Eq"}}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"text","text":""}}`,
		`{"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":"On it"}}`,
		`{"type":"content_block_delta","index":1,"delta":{"type":"citations_delta","citation":{"url":"u"}}}`,
		`{"type":"content_block_start","index":2,"content_block":{"type":"tool_use","id":"c1","name":"tide","input":{},"novel":[null]}}`,
		`{"type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":"{\"port\":"}}`,
		`{"type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":"\"Oban\"}"}}`,
		`{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":2,"cache_read_input_tokens":null,"output_tokens":4}}`,
		`{"type":"message_stop"}`)
	geminiEvents = []string{
		`{"responseId":"r1","modelVersion":"m1","candidates":[{"content":{"parts":[{"text":"HmHm","thought":true},{"text":"On it"}]}}],"usageMetadata":{"promptTokenCount":9,"cachedContentTokenCount":6}}`,
		`{"candidates":[{"content":{"parts":[{"functionCall":{"id":"c1","name":"tide","args":{"port":"Oban"}},"thoughtSignature":"Cq"}]},"finishReason":"STOP"}],"usageMetadata":{"candidatesTokenCount":3,"thoughtsTokenCount":1}}`,
	}
	streams = []struct {
		dialect       Dialect
		body          string
		input, output int
	}{
		{Chat, chatStream, 9, 4},
		{Responses, responsesStream, 9, 4},
		{Anthropic, anthropicStream, 2, 4},
		{Gemini, sse(geminiEvents...), 9, 3},
		{Gemini, "[" + strings.Join(geminiEvents, ",\n") + "]", 9, 3},
	}
)

func TestEveryDialectGivesTheSameTurnHoweverItIsFramed(t *testing.T) {
	for _, s := range streams {
		want := Turn{
			ID: "r1", Model: "m1", Text: "On it", Reasoning: "HmHm", Stop: StopCalls,
			Calls: []Call{{"c1", "tide", `{"port":"Oban"}`}}, Usage: tokens(s.input, s.output, 9, 6, 4),
		}
		if s.dialect == Anthropic {
			want.Usage.Written = 1
		}
		for _, change := range [][2]string{
			{"", ""}, {"\n", "\r\n"}, {"\n", "\r"}, {"\n\n", "\n"}, {"data: ", "data:"},
			{"data: ", ": ping\n\nid: 7\nevent: x\ndata: "}, {"data: {", "data: {\ndata: "}, {"data: ", "data: ping\n\ndata: "},
		} {
			body := strings.ReplaceAll(s.body, change[0], change[1])
			for _, body := range []string{body, "\ufeff\n" + body, strings.TrimSpace(body)} {
				if diff := cmp.Diff(want, DecodeTurn(s.dialect, 200, []byte(body)), ignoreParts); diff != "" {
					t.Errorf("%s with %q: -want +got:\n%s", s.dialect, change, diff)
				}
			}
		}
	}
}

func TestNoPrefixOfAStreamIsAnAnswer(t *testing.T) {
	for _, s := range streams {
		for end := range len(strings.TrimSpace(s.body)) {
			got := DecodeTurn(s.dialect, 200, []byte(s.body[:end]))
			if got.Failure() == "" || end > len("data:") && !got.Unfinished || !strings.HasPrefix("On it", got.Text) {
				t.Fatalf("%s cut after %q: %+v", s.dialect, s.body[:end], got)
			}
		}
	}
}

// In these streams the provider searches for a tool, and the model calls what it found.
var (
	responsesSearch = sse(
		`{"type":"response.output_item.done","output_index":0,"item":{"type":"tool_search_call","execution":"server","id":"s"}}`,
		`{"type":"response.output_item.done","output_index":1,"item":{"type":"tool_search_output","tools":[{"name":"tide"}]}}`,
		`{"type":"response.output_item.done","output_index":2,"item":{"type":"function_call","call_id":"c","name":"tide"}}`,
		`{"type":"response.completed"}`)
	anthropicSearch = sse(
		`{"type":"message_start","message":{"usage":{"input_tokens":5}}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"server_tool_use","id":"s","name":"tool_search_tool_regex","input":{}}}`,
		`{"type":"content_block_delta","index":0,"delta":{"partial_json":"{\"query\":\"q\"}"}}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"tool_search_tool_result","content":{"tool_references":[{"tool_name":"tide"}]}}}`,
		`{"type":"content_block_start","index":2,"content_block":{"type":"tool_use","id":"c","name":"tide","input":{}}}`,
		`{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":50,"output_tokens":2}}`,
		`{"type":"message_stop"}`)
)

var quirks = []struct {
	name    string
	dialect Dialect
	status  int
	body    string
	want    Turn
}{
	{"no [DONE]", Chat, 200, sse(delta(`{"content":"a"}`), finish("eos")), Turn{Text: "a", Stop: StopEnd}},
	{"no finish_reason", Chat, 200, sse(delta(`{"content":"a"}`), doneMark), Turn{Text: "a"}},
	{"only the usage marks the end", Chat, 200, sse(delta(`{"content":"a"}`), `{"choices":[],"usage":{"prompt_tokens":1,"completion_tokens":2}}`),
		Turn{Text: "a", Usage: tokens(1, 2, 1, 0, 2)}},
	{"running usage does not", Chat, 200, sse(`{"choices":[{"delta":{"content":"a"}}],"usage":{"prompt_tokens":1,"completion_tokens":2}}`),
		Turn{Text: "a", Usage: tokens(1, 2, 1, 0, 2), Unfinished: true}},
	{"nothing but [DONE]", Chat, 200, sse(doneMark), Turn{Unfinished: true}},
	{"a second choice is cut", Chat, 200, sse(delta(`{"content":"a"}`), `{"choices":[{"index":1,"delta":{"content":"b"}}]}`, finish("stop")),
		Turn{Text: "a", Stop: StopEnd, Unfinished: true}},
	{"a whole message as an event", Chat, 200, sse(`{"choices":[{"message":{"content":"a"},"finish_reason":"length"}]}`), Turn{Text: "a", Stop: StopLength}},
	{"a surrogate pair in two events", Chat, 200, sse(delta(`{"content":"\ud83c"}`), delta(`{"content":"\udf0a"}`), doneMark), Turn{Text: "🌊"}},
	{"content as parts", Chat, 200, sse(delta(`{"content":""}`), delta(`{"content":[{"type":"thinking","thinking":[{"type":"text","text":"x"}]}]}`),
		delta(`{"content":"a"}`), delta(`{"content":"a"}`), doneMark), Turn{Text: "aa", Reasoning: "x"}},
	{"refusal", Chat, 200, sse(delta(`{"refusal":"No"}`), finish("stop")), Turn{Refusal: "No", Stop: StopRefusal}},
	{"interleaved calls", Chat, 200, sse(fragment(`{"index":0,"id":"1","function":{"name":"f","arguments":"["}},{"index":1,"id":"2","function":{"name":"g"}}`),
		fragment(`{"index":0,"id":"","function":{"name":null,"arguments":"1"}}`), doneMark), Turn{Calls: []Call{{"1", "f", "[1"}, {"2", "g", "{}"}}}},
	{"id and name repeated", Chat, 200, sse(fragment(`{"index":0,"id":"1","function":{"name":"f","arguments":"{"}}`),
		fragment(`{"index":0,"id":"1","function":{"name":"f","arguments":"}"}}`), doneMark), Turn{Calls: []Call{{"1", "f", "{}"}}}},
	{"a new id on each fragment", Chat, 200, sse(fragment(`{"index":0,"id":"1","function":{"name":"f","arguments":"{"}}`),
		fragment(`{"index":0,"id":"2","function":{"arguments":"}"}}`), doneMark), Turn{Calls: []Call{{"1", "f", "{}"}}}},
	{"a name in pieces", Chat, 200, sse(fragment(`{"index":0,"function":{"name":"get_"}}`), fragment(`{"index":0,"function":{"name":"tide"}}`), doneMark),
		Turn{Calls: []Call{{"", "get_tide", "{}"}}}},
	{"every call at index 0", Chat, 200, sse(fragment(`{"index":0,"id":"1","function":{"name":"f"}}`), fragment(`{"index":0,"id":"2","function":{"name":"f"}}`), doneMark),
		Turn{Calls: []Call{{"1", "f", "{}"}, {"2", "f", "{}"}}}},
	{"calls with no index or id", Chat, 200, sse(fragment(`{"index":-1,"function":{"name":"f","arguments":"{}"}},{"function":{"name":"g","arguments":{"a":1}}}`), doneMark),
		Turn{Calls: []Call{{"", "f", "{}"}, {"", "g", `{"a":1}`}}}},
	{"two tools with no id or arguments", Chat, 200, sse(fragment(`{"function":{"name":"f","arguments":""}},{"function":{"name":"g","arguments":""}}`), doneMark),
		Turn{Calls: []Call{{"", "f", "{}"}, {"", "g", "{}"}}}},
	{"function_call", Chat, 200, sse(delta(`{"function_call":{"name":"f","arguments":"{"}}`), delta(`{"function_call":{"arguments":"}"}}`), finish("function_call")),
		Turn{Calls: []Call{{"", "f", "{}"}}, Stop: StopCalls}},
	{"zero values for null", Chat, 200, `{"error":{"message":"","code":0},"choices":[{"finish_reason":"","message":{"content":"a","refusal":"","function_call":{"name":""}}}]}`, Turn{Text: "a"}},
	{"reasoning only in the total", Chat, 200, `{"choices":[{"message":{}}],"usage":{"prompt_tokens":5,"completion_tokens":1,"total_tokens":9,"prompt_cache_hit_tokens":2}}`,
		Turn{Usage: tokens(5, 1, 5, 2, 4)}},
	{"running usage is not added up", Chat, 200, sse(`{"choices":[{"delta":{"content":"a"}}],"usage":{"prompt_tokens":5,"completion_tokens":1}}`,
		`{"choices":[{"delta":{"content":"b"}}],"usage":{"prompt_tokens":5,"completion_tokens":2}}`, doneMark), Turn{Text: "ab", Usage: tokens(5, 2, 5, 0, 2)}},
	{"usage under x_groq", Chat, 200, sse(`{"choices":[{"finish_reason":"stop"}],"x_groq":{"usage":{"prompt_tokens":5,"completion_tokens":2}}}`),
		Turn{Stop: StopEnd, Usage: tokens(5, 2, 5, 0, 2)}},
	{"an event without choices", Chat, 200, sse(delta(`{"content":"a"}`), `{"id":"r"}`, delta(`{"content":"b"}`), doneMark), Turn{ID: "r", Text: "ab"}},
	{"the limit comes before any text", Chat, 200, sse(delta(`{"content":""}`), finish("length")), Turn{Stop: StopLength}},
	{"two choices take turns", Chat, 200, sse(delta(`{"content":"a"}`), `{"choices":[{"index":1,"delta":{"content":"x"}}]}`, delta(`{"content":"b"}`),
		finish("stop"), `{"choices":[{"index":1,"finish_reason":"length"}]}`), Turn{Text: "ab", Stop: StopEnd}},
	{"reasoning under its short name", Chat, 200, sse(delta(`{"reasoning":"x"}`), delta(`{"reasoning":"x"}`), doneMark), Turn{Reasoning: "xx"}},
	{"reasoning only in its details", Chat, 200, sse(delta(`{"reasoning_details":[{"type":"reasoning.text","text":"x"}]}`), doneMark), Turn{Reasoning: "x"}},
	{"reasoning also in its details", Chat, 200, sse(delta(`{"reasoning":"x","reasoning_details":[{"type":"reasoning.text","text":"x"}]}`), doneMark), Turn{Reasoning: "x"}},
	{"calls, finish_reason and usage in one event", Chat, 200, sse(`{"usage":{"prompt_tokens":5,"completion_tokens":2},"choices":[{"finish_reason":"tool_calls",` +
		`"delta":{"tool_calls":[{"index":0,"id":"1","function":{"name":"f","arguments":"{}"}},{"index":1,"id":"2","function":{"name":"g","arguments":"{}"}}]}}]}`),
		Turn{Calls: []Call{{"1", "f", "{}"}, {"2", "g", "{}"}}, Stop: StopCalls, Usage: tokens(5, 2, 5, 0, 2)}},
	{"a second call has no id and half its arguments", Chat, 200, sse(fragment(`{"index":0,"id":"1","function":{"name":"f","arguments":"{}"}}`),
		fragment(`{"index":1,"function":{"name":"g"}}`), fragment(`{"index":1,"function":{"name":null,"arguments":"{\"a"}}`), finish("tool_calls")),
		Turn{Calls: []Call{{"1", "f", "{}"}, {"", "g", `{"a`}}, Stop: StopCalls}},
	{"whole, with two calls whose ids are empty", Chat, 200, `{"choices":[{"message":{"tool_calls":[{"id":"","function":{"name":"f"}},{"id":"","function":{"name":"g"}}]}}]}`,
		Turn{Calls: []Call{{"", "f", "{}"}, {"", "g", "{}"}}}},
	{"whole, with a function_call", Chat, 200, `{"choices":[{"message":{"function_call":{"name":"f","arguments":"{\"a\":1}"}},"finish_reason":"function_call"}]}`,
		Turn{Calls: []Call{{"", "f", `{"a":1}`}}, Stop: StopCalls}},

	{"error in a 200", Chat, 200, "\n \n" + `{"error":{"message":"Busy","metadata":{"raw":"try later"}}}`, Turn{Error: "Busy: try later"}},
	{"error in mid-stream", Chat, 200, sse(delta(`{"content":"a"}`), `{"error":"Busy"}`, doneMark), Turn{Text: "a", Error: "Busy"}},
	{"error beside choices and usage", Chat, 200, sse(`{"choices":[{"delta":{"content":"a"}}],"error":{"message":"Busy"},"usage":{"prompt_tokens":5,"completion_tokens":2}}`, doneMark),
		Turn{Text: "a", Error: "Busy", Usage: tokens(5, 2, 5, 0, 2)}},
	{"error as a field", Chat, 200, sse(delta(`{"content":"a"}`)) + "error: {\"message\":\"Busy\"}\n\n", Turn{Text: "a", Error: "Busy"}},
	{"error as text", Anthropic, 200, "event: error\ndata: Busy\n\n", Turn{Error: "Busy"}},
	{"error as a finish_reason", Chat, 200, sse(finish("error")), Turn{Error: "the provider gave up with the finish_reason error"}},
	{"a damaged event", Chat, 200, sse(`{"cho`, finish("stop")), Turn{Stop: StopEnd, Error: `an event is not valid JSON: {"cho`}},
	{"an HTML page", Chat, 200, "<html><title>Sign in</title>", Turn{Error: "the body is not a model's answer: an HTML page, Sign in"}},
	{"another API's JSON", Anthropic, 200, `{"ok":true}`, Turn{Error: `the body is not a model's answer: {"ok":true}`}},
	{"no choices", Chat, 200, `{"choices":[]}`, Turn{Error: `the body is not a model's answer: {"choices":[]}`}},
	{"no body", Gemini, 200, "", Turn{Error: "the body is not a model's answer: it is empty"}},
	{"a status alone", Responses, 503, "", Turn{Error: "503 Service Unavailable"}},
	{"a status with detail", Chat, 404, `{"detail":"No such model"}`, Turn{Error: "No such model"}},
	{"a redirect", Chat, 307, "", Turn{Error: "307 Temporary Redirect"}},
	{"other traffic", "", 302, "<html>", Turn{}},
	{"other traffic that fails", "", 500, "Oops", Turn{Error: "Oops"}},
	{"Groq's rejection", Chat, 400, `{"error":{"message":"Bad call","code":"tool_use_failed"}}`, Turn{Error: "Bad call", Rejected: true}},
	{"Groq's rejection as an event", Chat, 200, "event: error\n" + sse(`{"error":{"message":"Bad call","failed_generation":"<"}}`), Turn{Error: "Bad call", Rejected: true}},
	{"llama.cpp's rejection", Chat, 500, `{"error":{"message":"Failed to parse input at pos 3: <"}}`, Turn{Error: "Failed to parse input at pos 3: <", Rejected: true}},
	{"llama.cpp on a bad request", Chat, 500, `{"error":{"message":"Failed to parse tools: x"}}`, Turn{Error: "Failed to parse tools: x"}},

	{"whole, with a search", Responses, 200, `{"status":"completed","output":[{"type":"tool_search_call","execution":"server","id":"s","arguments":{"q":1}},` +
		`{"type":"tool_search_output"},{"type":"custom_tool_call","call_id":"c","name":"sql","input":"SELECT"}]}`,
		Turn{ServerCalls: []Call{{"s", "tool_search", `{"q":1}`}}, Calls: []Call{{"c", "sql", "SELECT"}}, Stop: StopCalls}},
	{"refusal", Responses, 200, `{"status":"completed","output":[{"type":"message","content":[{"type":"refusal","refusal":"No"}]}]}`, Turn{Refusal: "No", Stop: StopRefusal}},
	{"incomplete", Responses, 200, sse(`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"max_output_tokens"}}}`), Turn{Stop: StopLength}},
	{"failed", Responses, 200, sse(`{"type":"response.failed","response":{"error":{"message":"Busy"}}}`), Turn{Error: "Busy"}},
	{"error event", Responses, 200, sse(`{"type":"error","message":"Busy"}`), Turn{Error: "Busy"}},
	{"queued", Responses, 200, `{"id":"r","object":"response","status":"queued"}`, Turn{ID: "r"}},
	{"items without positions", Responses, 200, sse(`{"type":"response.output_item.added","item":{"type":"function_call","call_id":"c","name":"f"}}`,
		`{"type":"response.function_call_arguments.delta","item_id":"c","delta":"{\"a"}`), Turn{Calls: []Call{{"c", "f", `{"a`}}, Unfinished: true}},
	{"error event, then failed", Responses, 200, sse(`{"type":"error","error":{"message":"Busy"}}`, `{"type":"response.failed","response":{"error":{"message":"Failed"}}}`),
		Turn{Error: "Busy"}},
	{"incomplete while reasoning", Responses, 200, sse(`{"type":"response.incomplete","response":{"output":[{"type":"reasoning","summary":[{"text":"x"}]}]}}`),
		Turn{Reasoning: "x", Stop: StopLength}},
	{"interleaved calls", Responses, 200, sse(`{"type":"response.output_item.added","output_index":0,"item":{"type":"function_call","call_id":"1","name":"f"}}`,
		`{"type":"response.output_item.added","output_index":1,"item":{"type":"function_call","call_id":"2","name":"g"}}`,
		`{"type":"response.function_call_arguments.delta","output_index":0,"delta":"[1]"}`,
		`{"type":"response.function_call_arguments.delta","output_index":1,"delta":"[2]"}`, `{"type":"response.completed"}`),
		Turn{Calls: []Call{{"1", "f", "[1]"}, {"2", "g", "[2]"}}, Stop: StopCalls}},
	{"the same call twice", Responses, 200, `{"output":[{"type":"function_call","call_id":"1","name":"f"},{"type":"function_call","call_id":"2","name":"f"}]}`,
		Turn{Calls: []Call{{"1", "f", "{}"}, {"2", "f", "{}"}}}},
	{"a web search", Responses, 200, sse(`{"type":"response.output_item.done","output_index":0,"item":{"type":"web_search_call","id":"s","action":{"query":"q"}}}`,
		`{"type":"response.completed"}`), Turn{ServerCalls: []Call{{"s", "web_search", `{"query":"q"}`}}, Stop: StopEnd}},
	{"a tool search, then a call", Responses, 200, responsesSearch, Turn{ServerCalls: []Call{{"s", "tool_search", "{}"}}, Calls: []Call{{"c", "tide", "{}"}}, Stop: StopCalls}},
	{"unknown events", Responses, 200, sse(`{"type":"response.reasoning_part.added","part":{"text":"x"}}`, `{"type":"response.novel.delta","delta":"x"}`,
		`{"type":"response.output_text.delta","delta":"a"}`, `{"type":"response.completed"}`), Turn{Text: "a", Stop: StopEnd}},

	{"whole, paused in a search", Anthropic, 200, `{"stop_reason":"pause_turn","content":[{"type":"server_tool_use","id":"s","name":"web_search","input":{}}]}`,
		Turn{ServerCalls: []Call{{"s", "web_search", "{}"}}, Stop: StopPause}},
	{"refusal", Anthropic, 200, `{"stop_reason":"refusal","content":[]}`, Turn{Stop: StopRefusal}},
	{"overloaded", Anthropic, 200, sse(`{"type":"error","error":{"type":"overloaded_error","message":"Busy"}}`), Turn{Error: "Busy"}},
	{"a wrong key", Anthropic, 401, `{"type":"error","error":{"type":"authentication_error","message":"Who?"}}`, Turn{Error: "Who?"}},
	{"max_tokens", Anthropic, 200, sse(`{"type":"message_delta","delta":{"stop_reason":"max_tokens"}}`, `{"type":"message_stop"}`), Turn{Stop: StopLength}},
	{"the same call twice", Anthropic, 200, `{"content":[{"type":"tool_use","id":"1","name":"f","input":{}},{"type":"tool_use","id":"2","name":"f","input":{}}]}`,
		Turn{Calls: []Call{{"1", "f", "{}"}, {"2", "f", "{}"}}}},
	{"an empty delta, and padded events", Anthropic, 200, sse(`{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"c","name":"f","input":{}}   }`,
		`{"type":"content_block_delta","index":0,"delta":{"partial_json":""} }  `, `{"type":"message_stop"  }`), Turn{Calls: []Call{{"c", "f", "{}"}}}},
	{"a search adds to the input, then a call", Anthropic, 200, anthropicSearch,
		Turn{ServerCalls: []Call{{"s", "tool_search_tool_regex", `{"query":"q"}`}}, Calls: []Call{{"c", "tide", "{}"}}, Stop: StopCalls, Usage: tokens(50, 2, 50, 0, 2)}},

	{"a blocked prompt", Gemini, 200, sse(`{"promptFeedback":{"blockReason":"OTHER"}}`), Turn{Stop: StopRefusal}},
	{"enums as numbers", Gemini, 200, `{"candidates":[{"finishReason":2},{"index":1,"content":{"parts":[{"text":"b"}]}}]}`, Turn{Stop: StopLength}},
	{"counts as strings", Gemini, 200, `{"usageMetadata":{"promptTokenCount":"3","candidatesTokenCount":"1"}}`, Turn{Usage: tokens(3, 1, 3, 0, 1)}},
	{"code", Gemini, 200, `{"candidates":[{"content":{"parts":[{"executableCode":{"code":"1"}}]}}]}`, Turn{ServerCalls: []Call{{"", "code_execution", `{"code":"1"}`}}}},
	{"a malformed call", Gemini, 200, `{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}`, Turn{Error: "MALFORMED_FUNCTION_CALL", Rejected: true}},
	{"error in an array", Gemini, 429, `[{"error":{"message":"Busy"}}]`, Turn{Error: "Busy"}},
	{"error outside any event", Gemini, 200, sse(`{"candidates":[]}`) + "{\n \"error\": {\"message\": \"Busy\"}\n}\n", Turn{Error: "Busy"}},
	{"STOP as a number, after calls with no id", Gemini, 200, `{"candidates":[{"finishReason":1,"content":{"parts":[{"functionCall":{"name":"f"}},{"functionCall":{"name":"g"}}]}}]}`,
		Turn{Calls: []Call{{"", "f", "{}"}, {"", "g", "{}"}}, Stop: StopCalls}},
	{"the same empty call in two events", Gemini, 200, sse(`{"candidates":[{"content":{"parts":[{"functionCall":{"name":"f","args":{}}}]}}]}`,
		`{"candidates":[{"content":{"parts":[{"functionCall":{"name":"f","args":{}}}]},"finishReason":"STOP"}]}`), Turn{Calls: []Call{{"", "f", "{}"}, {"", "f", "{}"}}, Stop: StopCalls}},
	{"a blocked answer has no output count", Gemini, 200, `{"candidates":[{"content":{},"finishReason":"SAFETY"}],"usageMetadata":{"promptTokenCount":3}}`,
		Turn{Stop: StopRefusal, Usage: Usage{Input: new(3), Prompt: 3}}},
	{"the last event revises the input", Gemini, 200, sse(`{"usageMetadata":{"promptTokenCount":3}}`,
		`{"candidates":[{"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":8,"candidatesTokenCount":1}}`), Turn{Stop: StopEnd, Usage: tokens(8, 1, 8, 0, 1)}},

	{"tags stay in the text, before two calls", Converse, 200, converseEvents(`contentBlockDelta {"contentBlockIndex":0,"delta":{"text":"<thinking>x</thinking>"}}`,
		`contentBlockStart {"contentBlockIndex":1,"start":{"toolUse":{"toolUseId":"1","name":"f"}}}`,
		`contentBlockStart {"contentBlockIndex":2,"start":{"toolUse":{"toolUseId":"2","name":"f"}}}`, `messageStop {"stopReason":"tool_use"}`),
		Turn{Text: "<thinking>x</thinking>", Calls: []Call{{"1", "f", "{}"}, {"2", "f", "{}"}}, Stop: StopCalls}},
	{"an error with only a message", Converse, 403, `{"message":"Who?"}`, Turn{Error: "Who?"}},

	{"calls with no id, on two lines", Ollama, 200, `{"message":{"tool_calls":[{"function":{"name":"f"}}]}}` + "\n" + `{"message":{"tool_calls":[{"function":{"name":"g"}}]},"done":true}` + "\n",
		Turn{Calls: []Call{{"", "f", "{}"}, {"", "g", "{}"}}, Stop: StopCalls}},
	{"tags stay in the text of a one-line stream", Ollama, 200, `{"message":{"content":"<think>x</think>a"},"done":true}` + "\n", Turn{Text: "<think>x</think>a", Stop: StopEnd}},
	{"an error that is a string", Ollama, 404, `{"error":"No such model"}`, Turn{Error: "No such model"}},

	{"running usage, and [DONE]", Interactions, 200, sse(`{"event_type":"step.stop","index":0,"metadata":{"usage":{"total_input_tokens":9,"total_output_tokens":1}}}`,
		`{"event_type":"interaction.completed","interaction":{"status":"completed","usage":{"total_input_tokens":9,"total_output_tokens":4}}}`, doneMark),
		Turn{Stop: StopEnd, Usage: tokens(9, 4, 9, 0, 4)}},
	{"an error whose code is a word", Interactions, 400, `{"error":{"code":"invalid_request","message":"No input"}}`, Turn{Error: "No input"}},
}

func TestQuirks(t *testing.T) {
	for _, c := range quirks {
		if diff := cmp.Diff(c.want, DecodeTurn(c.dialect, c.status, []byte(c.body)), ignoreParts); diff != "" {
			t.Errorf("%s, %s: -want +got:\n%s", c.dialect, c.name, diff)
		}
	}
}

func TestFragmentsJoinToWhatWasWritten(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"a", "{", "}", "{}"})), 1, 9).Draw(t, "pieces")
		events := []string{fragment(`{"index":0,"id":"c","function":{"name":"f","arguments":"x"}}`)}
		for _, piece := range pieces {
			quoted, _ := json.Marshal(piece)
			events = append(events, delta(fmt.Sprintf(`{"content":%s,"tool_calls":[{"index":0,"function":{"arguments":%[1]s}}]}`, quoted)))
		}
		text := strings.Join(pieces, "")
		want := Turn{Text: text, Calls: []Call{{"c", "f", "x" + text}}}
		if diff := cmp.Diff(want, DecodeTurn(Chat, 200, []byte(sse(append(events, doneMark)...))), ignoreParts); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestLongLinesAndDeepNesting(t *testing.T) {
	long := strings.Repeat("a", 1<<20)
	if got := DecodeTurn(Chat, 200, []byte(sse(delta(`{"content":"`+long+`"}`), doneMark))); got.Text != long {
		t.Errorf("got %d bytes of text", len(got.Text))
	}
	if got := DecodeTurn(Gemini, 200, []byte(strings.Repeat("[", 1<<20))); got.Failure() == "" {
		t.Error("brackets passed for an answer")
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range streams {
		f.Add([]byte(s.body))
	}
	for _, c := range quirks {
		f.Add([]byte(c.body))
	}
	for _, c := range prompts {
		f.Add([]byte(c.body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, dialect := range dialects {
			d := dialect.name
			end := NewEndFinder(d)
			end.SawLastEvent(body[:len(body)/2])
			end.SawLastEvent(body)
			DecodePrompt(d, string(body), body)
			if DecodeTurn(d, 500, body).Error == "" {
				t.Errorf("%s: a 500 has no reason", d)
			}
			for _, c := range DecodeTurn(d, 200, body).Calls {
				if c.Arguments == "" {
					t.Errorf("%s: a call has no arguments", d)
				}
			}
			for _, entry := range Echo(d, body) {
				if !json.Valid(entry) {
					t.Errorf("%s: the echo is not JSON: %s", d, entry)
				}
			}
		}
	})
}

// BenchmarkDecodeTurn reads an answer of 30 events and about 8 KB.
func BenchmarkDecodeTurn(b *testing.B) {
	chunk := `{"id":"chatcmpl-0123456789abcdefghijklmnopqrs","object":"chat.completion.chunk","created":1790000000,"model":"some-model-2026-01-01",` +
		`"system_fingerprint":"fp_0123456789","choices":[{"index":0,"delta":{"content":" word"},"logprobs":null,"finish_reason":null}]}`
	body := []byte(strings.Repeat(sse(chunk), 29) + sse(finish("stop"), doneMark))
	b.SetBytes(int64(len(body)))
	for b.Loop() {
		DecodeTurn(Chat, 200, body)
	}
}
