package wire

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Responses is OpenAI's Responses API.
const Responses Dialect = "openai-responses"

var responses = descriptor{
	name:        Responses,
	provider:    "openai",
	matches:     isResponses,
	sdkPath:     `/responses`,
	readPrompt:  readResponsesPrompt,
	promptKeys:  []string{"instructions", "input", "tools", "previous_response_id"},
	framings:    sseOrArray,
	isLastEvent: isLastResponsesEvent,
	newDecoder:  func() decoder { return &responsesDecoder{itemByKey: map[string]*accumulator{}} },
}

func isResponses(p post) bool {
	return p.verb == "responses" && (p.bodyWasDropped() || p.has("model") || p.has("input"))
}

// lastResponsesEvents are the types of event that end a stream.
var lastResponsesEvents = []string{"response.completed", "response.incomplete", "response.failed"}

func isLastResponsesEvent(data []byte) bool {
	return slices.Contains(lastResponsesEvents, gjson.GetBytes(data, "type").Str)
}

// A responsesDecoder reads a response from the Responses API.
type responsesDecoder struct {
	response  gjson.Result // the latest copy of the response object
	lastEvent string       // the type of the event that ended the stream, if one has

	// A stream's last event normally repeats the whole output. The items are
	// also built from their own events, in case it is missing or has no output.
	items     []*accumulator
	itemByKey map[string]*accumulator // by the item's position or ID
}

func (r *responsesDecoder) readWhole(doc gjson.Result) bool {
	r.response = doc
	return doc.Get("output").IsArray() || doc.Get("object").Str == "response"
}

// textDeltas says, for each type of event that streams text, which of an item's
// lists gets the text, the type of the new part, and the part's text field.
var textDeltas = map[string]struct{ list, partType, field string }{
	"response.output_text.delta":            {"content", "output_text", "text"},
	"response.refusal.delta":                {"content", "refusal", "refusal"},
	"response.reasoning_text.delta":         {"content", "reasoning_text", "text"},
	"response.reasoning_summary_text.delta": {"summary", "summary_text", "text"},
}

func (r *responsesDecoder) readEvent(e gjson.Result) {
	kind := e.Get("type").Str
	if to, isText := textDeltas[kind]; isText {
		if delta := e.Get("delta"); delta.Type == gjson.String {
			part := `{"type":"` + to.partType + `","` + to.field + `":` + delta.Raw + `}`
			r.itemForDelta(e).add(to.list, gjson.Parse("["+part+"]"))
		}
		return
	}
	switch kind {
	case "response.output_item.added", "response.output_item.done":
		if item := e.Get("item"); item.IsObject() {
			*r.item(e) = accumulator{raw: item.Raw}
		}
	case "response.function_call_arguments.delta":
		r.itemForDelta(e).add("arguments", e.Get("delta"))
	case "response.custom_tool_call_input.delta":
		r.itemForDelta(e).add("input", e.Get("delta"))
	default:
		if response := e.Get("response"); response.IsObject() {
			r.response = response
		}
		if slices.Contains(lastResponsesEvents, kind) {
			r.lastEvent = kind
		}
	}
}

// itemKey identifies the output item that an event is about.
func itemKey(e gjson.Result) string {
	return firstOf(e, "output_index", "item_id", "item.id", "item.call_id").Raw
}

// item returns the item that an event is about, and adds it if it is new.
func (r *responsesDecoder) item(e gjson.Result) *accumulator {
	key := itemKey(e)
	if r.itemByKey[key] == nil {
		r.itemByKey[key] = &accumulator{raw: `{"type":"message","role":"assistant"}`}
		r.items = append(r.items, r.itemByKey[key])
	}
	return r.itemByKey[key]
}

// itemForDelta returns the item that a delta adds to. Some servers identify an
// item differently in its deltas, so an unknown key means the latest item.
func (r *responsesDecoder) itemForDelta(e gjson.Result) *accumulator {
	if item := r.itemByKey[itemKey(e)]; item != nil {
		return item
	}
	if len(r.items) > 0 {
		return r.items[len(r.items)-1]
	}
	return r.item(e)
}

func (r *responsesDecoder) finished(bool) bool { return r.lastEvent != "" }

// output returns the items of the answer. It prefers the provider's final list
// to the items that were built from events.
func (r *responsesDecoder) output() (output []gjson.Result) {
	final := r.response.Get("output").Array()
	hasFinal := r.lastEvent != "" && len(final) > 0
	if hasFinal || r.items == nil {
		return final
	}
	for _, item := range r.items {
		output = append(output, item.value())
	}
	return output
}

func (r *responsesDecoder) echo() (items []json.RawMessage) {
	for _, item := range r.output() {
		if item.IsObject() {
			items = append(items, json.RawMessage(item.Raw))
		}
	}
	return items
}

func (r *responsesDecoder) turn() Turn {
	b := turnBuilder{Turn: Turn{ID: r.response.Get("id").Str, Model: r.response.Get("model").Str}}
	for _, item := range r.output() {
		b.addResponsesItem(item)
	}
	b.Usage = openAIUsage(r.response.Get("usage"), "input_tokens", "output_tokens")
	status := cmp.Or(strings.TrimPrefix(r.lastEvent, "response."), r.response.Get("status").Str)
	switch {
	case status == "failed", status == "cancelled":
		b.Error = "the response has the status " + status
	case r.response.Get("incomplete_details.reason").Str == "content_filter":
		b.Stop, b.RefusalReason = StopRefusal, "content_filter"
	case status == "incomplete", r.response.Get("status").Str == "incomplete":
		b.Stop = StopLength
	case status == "completed":
		b.Stop = StopEnd
	}
	return b.turn()
}

func (b *turnBuilder) addResponsesItem(item gjson.Result) {
	kind := item.Get("type").Str
	tool, isCall := strings.CutSuffix(kind, "_call")
	switch {
	case kind == "reasoning":
		text := cmp.Or(textOf(item.Get("content"), ""), textOf(item.Get("summary"), "\n\n"))
		if text != "" && b.reasoning.Len() > 0 {
			b.addReasoning("\n\n")
		}
		b.addReasoning(text)
	case kind == "message", kind == "":
		for part := range elements(item.Get("content")) {
			b.addContent(part)
			b.addRefusal(part.Get("refusal").Str)
		}
	case isCall:
		call := newCall(firstOf(item, "call_id", "id").Str, tool, firstOf(item, "arguments", "input", "action", "operation", "queries", "code"))
		if tool == "function" || tool == "custom_tool" {
			call.Name = item.Get("name").Str
		}
		if clientRuns(tool, item) {
			b.addCall(call)
		} else {
			b.addServerCall(call)
			b.addResponsesOutput(call.ID, item)
		}
	case kind == "tool_search_output":
		b.addFound(item.Get("call_id").Str, item.Get("tools"))
	case strings.HasSuffix(kind, "_call_output"):
		b.addResponsesOutput(item.Get("call_id").Str, item)
	}
}

// addResponsesOutput adds the result that an item holds, if it holds one.
func (b *turnBuilder) addResponsesOutput(callID string, item gjson.Result) {
	if item.Get("type").Str == "image_generation_call" {
		b.Parts = append(b.Parts, describeAttachment("image", item))
	} else if output := firstOf(item, "output", "outputs", "results", "error"); output.Exists() {
		b.addServerResult(callID, output)
	}
}

// clientRuns reports whether the client must run a call to this kind of tool.
// The provider runs the others, such as a web search, by itself.
func clientRuns(tool string, item gjson.Result) bool {
	switch tool {
	case "function", "custom_tool", "computer", "local_shell", "apply_patch":
		return true
	case "shell":
		return item.Get("environment.type").Str != "container_reference"
	}
	return item.Get("execution").Str == "client"
}

func readResponsesPrompt(b *promptBuilder, key string, value gjson.Result) {
	switch key {
	case "instructions":
		if value.Str != "" { // instructions come before any system message in the input
			b.system = append([]string{value.Str}, b.system...)
		}
	case "previous_response_id":
		b.PreviousID = value.Str
	case "tool_choice":
		b.ToolChoice = openAIToolChoice(value)
	case "input":
		for item := range elements(value) {
			b.addResponsesItem(item)
		}
	case "tools":
		for tool := range elements(value) {
			if tool.Get("type").Str == "namespace" { // a named group of tools
				tool = tool.Get("tools")
			}
			b.addTools(tool)
		}
	}
}

func (b *promptBuilder) addResponsesItem(item gjson.Result) {
	role, kind := item.Get("role").Str, item.Get("type").Str
	switch {
	case item.Type == gjson.String:
		b.addMessage(Message{Role: User, Text: item.Str})
	case role == "user":
		b.addMessage(userMessage(item.Get("content")))
	case role == "system", role == "developer":
		b.addSystem(item.Get("content"))
	case strings.HasSuffix(kind, "_call_output"), kind == "tool_search_output" && item.Get("execution").Str == "client":
		b.addMessage(resultMessage(item.Get("call_id").Str, "", item.Get("output")))
	case role == "assistant", kind == "reasoning", kind == "tool_search_output", strings.HasSuffix(kind, "_call"):
		b.assistant().addResponsesItem(item)
	}
}
