package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// Anthropic is Anthropic's Messages API, which Vertex AI and Bedrock also serve.
const Anthropic Dialect = "anthropic"

var anthropic = descriptor{
	name:        Anthropic,
	provider:    "anthropic",
	matches:     isAnthropic,
	sdkPath:     `/(v1/)?messages`,
	streamPaths: []string{":streamRawPredict"},
	readPrompt:  readAnthropicPrompt,
	promptKeys:  []string{"system", "messages", "tools"},
	framings:    sseOrArray,
	isLastEvent: isLastAnthropicEvent,
	newDecoder:  func() decoder { return &anthropicDecoder{blockByIndex: map[int64]*block{}} },
}

func isAnthropic(p post) bool {
	if p.isRawPredict() || p.verb == "invoke" { // Vertex AI or Bedrock
		return p.has("anthropic_version")
	}
	return p.verb == "messages" && (p.bodyWasDropped() || p.has("model") || p.has("max_tokens"))
}

// isLastAnthropicEvent searches for the word first, which is faster than parsing every event.
func isLastAnthropicEvent(data []byte) bool {
	return bytes.Contains(data, []byte(`"message_stop"`)) && gjson.GetBytes(data, "type").Str == "message_stop"
}

// An anthropicDecoder reads a response from the Messages API.
type anthropicDecoder struct {
	id, model, stopReason string
	stopDetails           gjson.Result
	usage                 accumulator
	blocks                []*block
	blockByIndex          map[int64]*block
	sawMessageStop        bool
}

// A block is one piece of a message's content, such as some text or a call.
type block struct {
	accumulator
	input []byte // a call's arguments as they were streamed, which may not be valid JSON
}

func (a *anthropicDecoder) readWhole(doc gjson.Result) bool {
	a.id, a.model, a.stopReason = doc.Get("id").Str, doc.Get("model").Str, doc.Get("stop_reason").Str
	a.stopDetails = doc.Get("stop_details")
	a.usage.addAll(doc.Get("usage"))
	content := doc.Get("content")
	for part := range elements(content) {
		a.blocks = append(a.blocks, &block{accumulator: accumulator{raw: part.Raw}})
	}
	return content.IsArray() || a.stopReason != ""
}

func (a *anthropicDecoder) readEvent(e gjson.Result) {
	switch e.Get("type").Str {
	case "message_start":
		a.readWhole(e.Get("message"))
	case "content_block_start":
		a.startBlock(e.Get("index").Int()).addAll(e.Get("content_block"))
	case "content_block_delta":
		a.readDelta(e.Get("index").Int(), e.Get("delta"))
	case "message_delta":
		a.stopReason = cmp.Or(e.Get("delta.stop_reason").Str, a.stopReason)
		if details := e.Get("delta.stop_details"); details.IsObject() {
			a.stopDetails = details
		}
		a.usage.addAll(e.Get("usage"))
	case "message_stop":
		a.sawMessageStop = true
	}
}

func (a *anthropicDecoder) startBlock(index int64) *block {
	b := new(block)
	a.blocks = append(a.blocks, b)
	a.blockByIndex[index] = b
	return b
}

func (a *anthropicDecoder) readDelta(index int64, delta gjson.Result) {
	b := a.blockByIndex[index]
	if b == nil { // the server left out content_block_start
		b = a.startBlock(index)
		b.set("type", `"text"`)
	}
	for key, value := range members(delta) {
		switch key {
		case "type": // this is the type of the delta, not of the block
		case "partial_json":
			b.input = append(b.input, value.Str...)
		case "citation":
			b.add("citations", gjson.Parse("["+value.Raw+"]"))
		default:
			b.add(key, value)
		}
	}
}

func (a *anthropicDecoder) finished(sawDone bool) bool {
	return a.sawMessageStop || sawDone && a.stopReason != ""
}

// echo leaves out two things that the API sends but refuses to take back: an
// empty text block, and a call's input that is not a JSON object.
func (a *anthropicDecoder) echo() []json.RawMessage {
	var content []*accumulator
	for _, b := range a.blocks {
		if input := string(b.input); isJSON(input) && gjson.Parse(input).IsObject() {
			b.set("input", input)
		}
		value := b.value()
		isEmptyText := value.Get("type").Str == "text" && value.Get("text").Str == ""
		if value.IsObject() && !isEmptyText {
			content = append(content, &b.accumulator)
		}
	}
	return historyEntry("assistant", "content", content)
}

var anthropicStops = map[string]Stop{
	"tool_use":                      StopCalls,
	"max_tokens":                    StopLength,
	"model_context_window_exceeded": StopLength,
	"server_timeout":                StopLength,
	"refusal":                       StopRefusal,
	"pause_turn":                    StopPause,
}

func (a *anthropicDecoder) turn() Turn {
	usage := a.usage.value()
	b := turnBuilder{Turn: Turn{
		ID:    a.id,
		Model: a.model,
		Stop:  stopFor(a.stopReason, anthropicStops, StopEnd),
		Usage: Usage{
			Input:            tokenCount(usage.Get("input_tokens")),
			Output:           tokenCount(usage.Get("output_tokens")),
			Prompt:           sum(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
			Cached:           sum(usage, "cache_read_input_tokens"),
			Completion:       sum(usage, "output_tokens"),
			Written:          sum(usage, "cache_creation_input_tokens"),
			WrittenForAnHour: sum(usage, "cache_creation.ephemeral_1h_input_tokens"),
			Cost:             reportedCost(usage),
		},
	}}
	for _, block := range a.blocks {
		b.addAnthropicBlock(block.value(), string(block.input))
	}
	b.RefusalReason = joinReasons(a.stopDetails.Get("category").Str, a.stopDetails.Get("explanation").Str)
	b.rejectByStop(a.stopReason)
	return b.turn()
}

func (b *turnBuilder) addAnthropicBlock(block gjson.Result, streamedInput string) {
	switch kind := block.Get("type").Str; kind {
	case "text", "":
		b.addText(textOfPart(block))
	case "thinking":
		b.addReasoning(block.Get("thinking").Str)
	case "tool_use", "server_tool_use", "mcp_tool_use":
		call := newCall(block.Get("id").Str, block.Get("name").Str, block.Get("input"))
		if strings.TrimSpace(streamedInput) != "" {
			call.Arguments = streamedInput
		}
		if kind == "tool_use" {
			b.addCall(call)
		} else {
			b.addServerCall(call)
		}
	default:
		callID, content := block.Get("tool_use_id").Str, block.Get("content")
		switch {
		case content.Get("tool_references").Exists():
			b.addFound(callID, content.Get("tool_references"))
		case strings.HasSuffix(kind, "_tool_result"):
			b.addServerResult(callID, content)
		default:
			b.addAttachment(block)
		}
	}
}

func readAnthropicPrompt(b *promptBuilder, key string, value gjson.Result) {
	switch key {
	case "system":
		b.addSystem(value)
	case "messages":
		for message := range elements(value) {
			b.addAnthropicMessage(message.Get("role").Str, message.Get("content"))
		}
	case "tools":
		b.addTools(value)
	case "tool_choice":
		b.ToolChoice = firstOf(value, "name", "type").Str
		if value.Get("type").Str == "any" {
			b.ToolChoice = "required"
		}
	}
}

func (b *promptBuilder) addAnthropicMessage(role string, content gjson.Result) {
	switch role {
	case "system":
		b.addSystem(content)
	case "assistant":
		for block := range elements(content) {
			b.assistant().addAnthropicBlock(block, "")
		}
		b.endAssistant()
	default:
		hasResults := false
		for block := range elements(content) {
			if block.Get("type").Str == "tool_result" {
				hasResults = true
				b.addMessage(resultMessage(block.Get("tool_use_id").Str, "", block.Get("content")))
			}
		}
		if m := userMessage(content); !m.isEmpty() || !hasResults {
			b.addMessage(m)
		}
	}
}
