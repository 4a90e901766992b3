package wire

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// anthropicDecoder reads Anthropic's Messages.
type anthropicDecoder struct {
	id, model, stop string
	usage           draft
	blocks          []*block
	byIndex         map[int64]*block
	stopped         bool
}

// A block is one piece of a message's content.
type block struct {
	draft
	input []byte // the JSON of a call as it is streamed, which need not be valid
}

func (a *anthropicDecoder) whole(doc gjson.Result) bool {
	a.id, a.model, a.stop = doc.Get("id").Str, doc.Get("model").Str, doc.Get("stop_reason").Str
	a.usage.addAll(doc.Get("usage"))
	content := doc.Get("content")
	for part := range elements(content) {
		a.blocks = append(a.blocks, &block{draft: draft{raw: part.Raw}})
	}
	return content.IsArray() || a.stop != ""
}

func (a *anthropicDecoder) event(e gjson.Result) {
	switch e.Get("type").Str {
	case "message_start":
		a.whole(e.Get("message"))
	case "content_block_start":
		a.begin(e.Get("index").Int()).addAll(e.Get("content_block"))
	case "content_block_delta":
		a.delta(e.Get("index").Int(), e.Get("delta"))
	case "message_delta":
		a.stop = cmp.Or(e.Get("delta.stop_reason").Str, a.stop)
		a.usage.addAll(e.Get("usage"))
	case "message_stop":
		a.stopped = true
	}
}

func (a *anthropicDecoder) begin(index int64) *block {
	if a.byIndex == nil {
		a.byIndex = map[int64]*block{}
	}
	b := new(block)
	a.blocks, a.byIndex[index] = append(a.blocks, b), b
	return b
}

func (a *anthropicDecoder) delta(index int64, delta gjson.Result) {
	b := a.byIndex[index]
	if b == nil {
		b = a.begin(index)
		b.set("type", `"text"`)
	}
	for key, value := range members(delta) {
		switch key {
		case "type":
		case "partial_json":
			b.input = append(b.input, value.Str...)
		case "citation":
			b.add("citations", gjson.Parse("["+value.Raw+"]"))
		default:
			b.add(key, value)
		}
	}
}

func (a *anthropicDecoder) finished(done bool) bool { return a.stopped || done && a.stop != "" }

// echo leaves out what the API sends but would refuse to take back: empty text,
// and a call's input that is not an object.
func (a *anthropicDecoder) echo() []json.RawMessage {
	var content draft
	for _, b := range a.blocks {
		if input := string(b.input); valid(input) && gjson.Parse(input).IsObject() {
			b.set("input", input)
		}
		if v := b.value(); v.IsObject() && (v.Get("type").Str != "text" || v.Get("text").Str != "") {
			content.elements = append(content.elements, &b.draft)
		}
	}
	if content.empty() {
		return nil
	}
	return []json.RawMessage{append(content.appendTo([]byte(`{"role":"assistant","content":`)), '}')}
}

func (a *anthropicDecoder) turn() Turn {
	b := turnBuilder{Turn: Turn{ID: a.id, Model: a.model}}
	for _, block := range a.blocks {
		b.anthropicBlock(block.value(), string(block.input))
	}
	usage := a.usage.value()
	b.Usage = Usage{
		Input:      count(usage.Get("input_tokens")),
		Output:     count(usage.Get("output_tokens")),
		Prompt:     sum(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
		Cached:     sum(usage, "cache_read_input_tokens"),
		Completion: sum(usage, "output_tokens"),
	}
	switch a.stop {
	case "":
	case "tool_use":
		b.Stop = StopCalls
	case "max_tokens", "model_context_window_exceeded":
		b.Stop = StopLength
	case "refusal":
		b.Stop = StopRefusal
	case "pause_turn":
		b.Stop = StopPause
	default:
		b.Stop = StopEnd
	}
	return b.turn()
}

func (b *turnBuilder) anthropicBlock(block gjson.Result, streamedInput string) {
	switch kind := block.Get("type").Str; kind {
	case "text", "":
		b.text.WriteString(cmp.Or(block.Str, block.Get("text").Str))
	case "thinking":
		b.reasoning.WriteString(block.Get("thinking").Str)
	case "tool_use", "server_tool_use", "mcp_tool_use":
		call := newCall(block.Get("id").Str, block.Get("name").Str, block.Get("input"))
		if strings.TrimSpace(streamedInput) != "" {
			call.Arguments = streamedInput
		}
		if kind == "tool_use" {
			b.Calls = append(b.Calls, call)
		} else {
			b.ServerCalls = append(b.ServerCalls, call)
		}
	}
}

func (b *promptBuilder) anthropicMember(key string, value gjson.Result) {
	switch key {
	case "system":
		b.addSystem(value)
	case "messages":
		for message := range elements(value) {
			b.anthropicMessage(message.Get("role").Str, message.Get("content"))
		}
	case "tools":
		for tool := range elements(value) {
			b.Tools = append(b.Tools, toolOf(tool))
		}
	case "tool_choice":
		if b.ToolChoice = first(value, "name", "type").Str; value.Get("type").Str == "any" {
			b.ToolChoice = "required"
		}
	}
}

func (b *promptBuilder) anthropicMessage(role string, content gjson.Result) {
	switch role {
	case "system":
		b.addSystem(content)
	case "assistant":
		for block := range elements(content) {
			b.assistant().anthropicBlock(block, "")
		}
		b.endAssistant()
	default:
		before := len(b.Messages)
		for block := range elements(content) {
			if block.Get("type").Str == "tool_result" {
				b.add(Message{Role: ToolResult, Text: textOf(block.Get("content"), "\n"), CallID: block.Get("tool_use_id").Str})
			}
		}
		if text := textOf(content, "\n"); text != "" || len(b.Messages) == before {
			b.add(Message{Role: User, Text: text})
		}
	}
}
