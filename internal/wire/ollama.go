package wire

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Ollama is Ollama's own API, /api/chat, and its form without tools, /api/generate.
const Ollama Dialect = "ollama"

var ollama = descriptor{
	name:             Ollama,
	provider:         "ollama",
	matches:          isOllama,
	sdkPath:          `/api/(chat|generate)`,
	streamsByDefault: true,
	readPrompt:       readOllamaPrompt,
	promptKeys:       []string{"system", "prompt", "messages", "tools"},
	framings:         []*framing{&jsonLines},
	isLastEvent:      func(data []byte) bool { return gjson.GetBytes(data, "done").Bool() },
	newDecoder:       func() decoder { return new(ollamaDecoder) },
}

// isOllama also checks the body, because many web applications have a route of
// their own named /api/chat. Those built on Vercel's AI SDK send a chat's id.
func isOllama(p post) bool {
	isChat := strings.HasSuffix(p.path, "/api/chat") && p.has("messages")
	isGenerate := strings.HasSuffix(p.path, "/api/generate") && p.has("prompt")
	return (isChat || isGenerate) && p.has("model") && !p.has("id")
}

// An ollamaDecoder reads an answer. Each line of a stream has the shape of a
// whole answer, and a call is never split over lines.
type ollamaDecoder struct {
	turnBuilder
	done bool
}

func (o *ollamaDecoder) readWhole(doc gjson.Result) bool {
	o.readEvent(doc)
	return o.done
}

func (o *ollamaDecoder) readEvent(e gjson.Result) {
	for key, value := range members(e) {
		switch key {
		case "model":
			o.Model = value.Str
		case "message":
			o.addOllamaMessage(value)
		case "response":
			o.addText(value.Str)
		case "thinking":
			o.addReasoning(value.Str)
		}
	}
	if !e.Get("done").Bool() {
		return
	}
	o.done = true
	o.Stop = StopEnd
	if e.Get("done_reason").Str == "length" {
		o.Stop = StopLength
	}
	o.Usage = Usage{
		Input:      tokenCount(e.Get("prompt_eval_count")),
		Output:     tokenCount(e.Get("eval_count")),
		Prompt:     sum(e, "prompt_eval_count"),
		Completion: sum(e, "eval_count"),
	}
}

func (o *ollamaDecoder) finished(bool) bool { return o.done }

func (b *turnBuilder) addOllamaMessage(message gjson.Result) {
	b.addReasoning(message.Get("thinking").Str)
	b.addText(message.Get("content").Str)
	for call := range elements(message.Get("tool_calls")) {
		b.addCall(newCall(call.Get("id").Str, call.Get("function.name").Str, call.Get("function.arguments")))
	}
}

func readOllamaPrompt(b *promptBuilder, key string, value gjson.Result) {
	switch key {
	case "system":
		b.addSystem(value)
	case "prompt":
		b.addMessage(Message{Role: User, Text: value.Str})
	case "tools":
		b.addTools(value)
	case "messages":
		for message := range elements(value) {
			b.addOllamaMessage(message)
		}
	}
}

func (b *promptBuilder) addOllamaMessage(message gjson.Result) {
	content := message.Get("content")
	switch message.Get("role").Str {
	case "system":
		b.addSystem(content)
	case "assistant":
		b.assistant().addOllamaMessage(message)
	case "tool":
		name := firstOf(message, "tool_name", "name").Str
		b.addMessage(Message{Role: ToolResult, Text: content.Str, CallID: message.Get("tool_call_id").Str, Name: name})
	default:
		var images []Part
		for image := range elements(message.Get("images")) {
			images = append(images, describeAttachment("image", image))
		}
		b.addMessage(Message{Role: User, Text: content.Str}.withAttachments(images))
	}
}
