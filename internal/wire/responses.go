package wire

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// responsesDecoder reads OpenAI's Responses.
type responsesDecoder struct {
	response gjson.Result // the latest snapshot
	ending   string       // the type of the last event, once it has come

	// The items as their own events gave them, for a stream that is cut or
	// whose last event has no output. They are found by id or by position.
	items []*draft
	byKey map[string]*draft
}

func endsResponse(kind string) bool {
	return kind == "response.completed" || kind == "response.incomplete" || kind == "response.failed"
}

func (r *responsesDecoder) whole(doc gjson.Result) bool {
	r.response = doc
	return doc.Get("output").IsArray() || doc.Get("object").Str == "response"
}

func (r *responsesDecoder) event(e gjson.Result) {
	addPart := func(list, kind, field string) {
		if delta := e.Get("delta"); delta.Type == gjson.String {
			r.item(e, false).add(list, gjson.Parse(`[{"type":"`+kind+`","`+field+`":`+delta.Raw+`}]`))
		}
	}
	switch kind := e.Get("type").Str; kind {
	case "response.output_item.added", "response.output_item.done":
		if item := e.Get("item"); item.IsObject() {
			*r.item(e, true) = draft{raw: item.Raw}
		}
	case "response.output_text.delta":
		addPart("content", "output_text", "text")
	case "response.refusal.delta":
		addPart("content", "refusal", "refusal")
	case "response.reasoning_text.delta":
		addPart("content", "reasoning_text", "text")
	case "response.reasoning_summary_text.delta":
		addPart("summary", "summary_text", "text")
	case "response.function_call_arguments.delta":
		r.item(e, false).add("arguments", e.Get("delta"))
	case "response.custom_tool_call_input.delta":
		r.item(e, false).add("input", e.Get("delta"))
	default:
		if response := e.Get("response"); response.IsObject() {
			r.response = response
		}
		if endsResponse(kind) {
			r.ending = kind
		}
	}
}

// item returns the item that e is about. whole is whether e carries all of it.
func (r *responsesDecoder) item(e gjson.Result, whole bool) *draft {
	key := first(e, "output_index", "item_id", "item.id", "item.call_id").Raw
	item := r.byKey[key]
	if item == nil && !whole && r.items != nil {
		return r.items[len(r.items)-1]
	}
	if item == nil {
		if r.byKey == nil {
			r.byKey = map[string]*draft{}
		}
		item = &draft{raw: `{"type":"message","role":"assistant"}`}
		r.items, r.byKey[key] = append(r.items, item), item
	}
	return item
}

func (r *responsesDecoder) finished(bool) bool { return r.ending != "" }

func (r *responsesDecoder) output() []gjson.Result {
	output := r.response.Get("output").Array()
	if r.items == nil || r.ending != "" && len(output) > 0 {
		return output
	}
	output = nil
	for _, item := range r.items {
		output = append(output, item.value())
	}
	return output
}

func (r *responsesDecoder) echo() (items []json.RawMessage) {
	for _, item := range r.output() {
		if item.IsObject() {
			items = append(items, raw(item))
		}
	}
	return items
}

func (r *responsesDecoder) turn() Turn {
	b := turnBuilder{Turn: Turn{ID: r.response.Get("id").Str, Model: r.response.Get("model").Str}}
	for _, item := range r.output() {
		b.responsesItem(item)
	}
	b.Usage = openAIUsage(r.response.Get("usage"), "input_tokens", "output_tokens")
	switch status := cmp.Or(strings.TrimPrefix(r.ending, "response."), r.response.Get("status").Str); {
	case status == "failed", status == "cancelled":
		b.Error = "the response has the status " + status
	case r.response.Get("incomplete_details.reason").Str == "content_filter":
		b.Stop = StopRefusal
	case status == "incomplete", r.response.Get("status").Str == "incomplete":
		b.Stop = StopLength
	case status == "completed":
		b.Stop = StopEnd
	}
	return b.turn()
}

func (b *turnBuilder) responsesItem(item gjson.Result) {
	kind := item.Get("type").Str
	tool, isCall := strings.CutSuffix(kind, "_call")
	switch {
	case kind == "reasoning":
		text := cmp.Or(textOf(item.Get("content"), ""), textOf(item.Get("summary"), "\n\n"))
		if text != "" && b.reasoning.Len() > 0 {
			b.reasoning.WriteString("\n\n")
		}
		b.reasoning.WriteString(text)
	case kind == "message", kind == "":
		for part := range elements(item.Get("content")) {
			b.text.WriteString(cmp.Or(part.Str, part.Get("text").Str))
			b.refusal.WriteString(part.Get("refusal").Str)
		}
	case isCall:
		call := newCall(first(item, "call_id", "id").Str, tool, first(item, "arguments", "input", "action", "operation", "queries", "code"))
		if tool == "function" || tool == "custom_tool" {
			call.Name = item.Get("name").Str
		}
		if clientRuns(tool, item) {
			b.Calls = append(b.Calls, call)
		} else {
			b.ServerCalls = append(b.ServerCalls, call)
		}
	}
}

func clientRuns(tool string, item gjson.Result) bool {
	switch tool {
	case "function", "custom_tool", "computer", "local_shell", "apply_patch":
		return true
	case "shell":
		return item.Get("environment.type").Str != "container_reference"
	}
	return item.Get("execution").Str == "client"
}

func (b *promptBuilder) responsesMember(key string, value gjson.Result) {
	switch key {
	case "instructions":
		if value.Str != "" { // they come first, wherever the member stands
			b.system = append([]string{value.Str}, b.system...)
		}
	case "previous_response_id":
		b.PreviousID = value.Str
	case "tool_choice":
		b.ToolChoice = openAIToolChoice(value)
	case "input":
		for item := range elements(value) {
			b.responsesItem(item)
		}
	case "tools":
		for tool := range elements(value) {
			if tool.Get("type").Str == "namespace" {
				tool = tool.Get("tools")
			}
			for tool := range elements(tool) {
				b.Tools = append(b.Tools, toolOf(tool))
			}
		}
	}
}

func (b *promptBuilder) responsesItem(item gjson.Result) {
	switch role, kind := item.Get("role").Str, item.Get("type").Str; {
	case item.Type == gjson.String:
		b.add(Message{Role: User, Text: item.Str})
	case role == "user":
		b.add(Message{Role: User, Text: textOf(item.Get("content"), "\n")})
	case role == "system", role == "developer":
		b.addSystem(item.Get("content"))
	case strings.HasSuffix(kind, "_call_output"), kind == "tool_search_output" && item.Get("execution").Str == "client":
		b.add(Message{Role: ToolResult, Text: textOf(item.Get("output"), "\n"), CallID: item.Get("call_id").Str})
	case role == "assistant", kind == "reasoning", strings.HasSuffix(kind, "_call"):
		b.assistant().responsesItem(item)
	}
}
