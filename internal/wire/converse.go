package wire

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// Converse is Amazon Bedrock's Converse API.
const Converse Dialect = "bedrock-converse"

var converse = descriptor{
	name:        Converse,
	provider:    "bedrock",
	matches:     isConverse,
	sdkPath:     `/model/.*/converse(-stream)?`,
	streamPaths: []string{"/converse-stream"},
	readPrompt:  readConversePrompt,
	promptKeys:  []string{"system", "messages", "toolConfig"},
	framings:    []*framing{&awsFrames},
	// The usage comes in an event of its own, after the stop reason.
	isLastEvent: func(data []byte) bool { return gjson.GetBytes(data, "metadata").Exists() },
	newDecoder:  func() decoder { return new(converseDecoder) },
}

func isConverse(p post) bool {
	return (p.verb == "converse" || p.verb == "converse-stream") && strings.Contains(p.path, "/model/")
}

// A converseDecoder reads an answer. It builds each streamed block up into the
// shape that the block has in a whole answer.
type converseDecoder struct {
	blocks     indexedParts
	stopReason string
	usage      gjson.Result
}

func (c *converseDecoder) readWhole(doc gjson.Result) bool {
	message := doc.Get("output.message")
	c.blocks.appendAll(message.Get("content"))
	c.stopReason, c.usage = doc.Get("stopReason").Str, doc.Get("usage")
	return message.Exists() || c.stopReason != ""
}

func (c *converseDecoder) readEvent(e gjson.Result) {
	for kind, payload := range members(e) {
		switch kind {
		case "contentBlockStart", "contentBlockDelta":
			block := c.blocks.at(payload.Get("contentBlockIndex"))
			if content := payload.Get("delta.toolResult"); content.IsArray() { // This delta is only the result's content.
				block.member("toolResult").add("content", content)
			} else {
				block.addAll(firstOf(payload, "start", "delta"))
			}
		case "messageStop":
			c.stopReason = payload.Get("stopReason").Str
		case "metadata":
			c.usage = payload.Get("usage")
		}
	}
}

func (c *converseDecoder) finished(bool) bool { return c.stopReason != "" }

var converseStops = map[string]Stop{
	"tool_use":   StopCalls,
	"max_tokens": StopLength, "model_context_window_exceeded": StopLength,
	"guardrail_intervened": StopRefusal, "content_filtered": StopRefusal,
}

func (c *converseDecoder) turn() Turn {
	var b turnBuilder
	for _, block := range c.blocks.list {
		b.addConverseBlock(block.value())
	}
	b.Stop = stopFor(c.stopReason, converseStops, StopEnd)
	b.RefusalReason = c.stopReason
	b.rejectByStop(c.stopReason)
	b.Usage = Usage{
		Input:      tokenCount(c.usage.Get("inputTokens")),
		Output:     tokenCount(c.usage.Get("outputTokens")),
		Prompt:     sum(c.usage, "inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens"),
		Cached:     sum(c.usage, "cacheReadInputTokens"),
		Written:    sum(c.usage, "cacheWriteInputTokens"),
		Completion: sum(c.usage, "outputTokens"),
	}
	return b.turn()
}

func (b *turnBuilder) addConverseBlock(block gjson.Result) {
	b.addAttachment(block)
	for key, value := range members(block) {
		switch key {
		case "text":
			b.addText(value.Str)
		case "citationsContent":
			b.addText(textOf(value.Get("content"), ""))
		case "reasoningContent":
			b.addReasoning(firstOf(value, "reasoningText.text", "text").Str)
		case "toolResult":
			b.addServerResult(value.Get("toolUseId").Str, value.Get("content"))
		case "toolUse":
			call := newCall(value.Get("toolUseId").Str, value.Get("name").Str, value.Get("input"))
			if value.Get("type").Str == "server_tool_use" {
				b.addServerCall(call)
			} else {
				b.addCall(call)
			}
		}
	}
}

func readConversePrompt(b *promptBuilder, key string, value gjson.Result) {
	switch key {
	case "system":
		b.addSystem(value)
	case "messages":
		for message := range elements(value) {
			b.addConverseMessage(message.Get("role").Str, message.Get("content"))
		}
	case "toolConfig":
		for tool := range elements(value.Get("tools")) {
			b.addConverseTool(tool)
		}
		b.ToolChoice = converseToolChoice(value.Get("toolChoice"))
	}
}

// addConverseTool adds an entry of the tool list. An entry may also be a cache mark, which is no tool.
func (b *promptBuilder) addConverseTool(entry gjson.Result) {
	if spec := entry.Get("toolSpec"); spec.Exists() {
		tool := toolOf(spec)
		if schema := spec.Get("inputSchema.json"); schema.Exists() {
			tool.Parameters = json.RawMessage(schema.Raw)
		}
		b.Tools = append(b.Tools, tool)
	}
	if name := entry.Get("systemTool.name"); name.Exists() {
		b.Tools = append(b.Tools, serverTool(name.Str))
	}
}

func converseToolChoice(choice gjson.Result) string {
	switch {
	case choice.Get("auto").Exists():
		return "auto"
	case choice.Get("any").Exists():
		return "required"
	}
	return choice.Get("tool.name").Str
}

func (b *promptBuilder) addConverseMessage(role string, blocks gjson.Result) {
	if role == "assistant" {
		for block := range elements(blocks) {
			b.assistant().addConverseBlock(block)
		}
		return
	}
	hasResults := false
	for block := range elements(blocks) {
		if result := block.Get("toolResult"); result.Exists() {
			hasResults = true
			m := resultMessage(result.Get("toolUseId").Str, "", result.Get("content"))
			m.Text = cmp.Or(m.Text, result.Get("content.0.json").Raw)
			b.addMessage(m)
		}
	}
	if m := userMessage(blocks); !m.isEmpty() || !hasResults {
		b.addMessage(m)
	}
}
