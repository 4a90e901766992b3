package wire

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// geminiDecoder reads Google's generateContent, where each event of a stream
// has the shape of a whole answer. Requests may spell names in either of
// protobuf's ways, functionCall or function_call.
type geminiDecoder struct {
	id, model       string
	finish, message string // finishReason and finishMessage
	answered        bool
	usage           draft
	parts           []gjson.Result
}

func (g *geminiDecoder) whole(doc gjson.Result) bool {
	g.event(doc)
	return g.answered
}

func (g *geminiDecoder) event(e gjson.Result) {
	for key, value := range members(e) {
		switch key {
		case "responseId":
			g.id = value.Str
		case "modelVersion":
			g.model = value.Str
		case "usageMetadata":
			g.answered = true
			g.usage.addAll(value)
		case "promptFeedback":
			if value.Get("blockReason").Type != gjson.Null {
				g.answered, g.finish = true, "SAFETY"
			}
		case "candidates":
			for candidate := range elements(value) {
				g.candidate(candidate)
			}
		case "response": // the envelope of Code Assist, which Gemini CLI talks to
			if !value.Get("response").Exists() {
				g.event(value)
			}
		}
	}
}

func (g *geminiDecoder) candidate(candidate gjson.Result) {
	if candidate.Get("index").Int() != 0 {
		return
	}
	g.answered = true
	if finish := candidate.Get("finishReason").String(); finish != "" && finish != "0" && finish != "FINISH_REASON_UNSPECIFIED" {
		g.finish, g.message = finish, candidate.Get("finishMessage").Str
	}
	for part := range elements(candidate.Get("content.parts")) {
		g.parts = append(g.parts, part)
	}
}

func (g *geminiDecoder) finished(done bool) bool { return g.finish != "" || done && g.answered }

// echo keeps the parts apart, because a thought signature belongs to one.
func (g *geminiDecoder) echo() []json.RawMessage {
	var parts draft
	for _, part := range g.parts {
		parts.elements = append(parts.elements, &draft{raw: part.Raw})
	}
	if parts.empty() {
		return nil
	}
	return []json.RawMessage{append(parts.appendTo([]byte(`{"role":"model","parts":`)), '}')}
}

func (g *geminiDecoder) turn() Turn {
	b := turnBuilder{Turn: Turn{ID: g.id, Model: g.model}}
	for _, part := range g.parts {
		b.geminiPart(part)
	}
	usage := g.usage.value()
	b.Usage = Usage{
		Input:      count(usage.Get("promptTokenCount")),
		Output:     count(usage.Get("candidatesTokenCount")),
		Prompt:     sum(usage, "promptTokenCount", "toolUsePromptTokenCount"),
		Cached:     sum(usage, "cachedContentTokenCount"),
		Completion: sum(usage, "candidatesTokenCount", "thoughtsTokenCount"),
	}
	// Google's gRPC-based clients ask for enums as numbers. Vertex and the
	// Gemini API number a malformed call differently, so its message tells.
	if strings.HasPrefix(g.message, "Malformed function call") {
		g.finish = "MALFORMED_FUNCTION_CALL"
	}
	switch g.finish {
	case "":
	case "STOP", "1", "OTHER", "5":
		b.Stop = StopEnd
	case "MAX_TOKENS", "2":
		b.Stop = StopLength
	case "MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS":
		b.Error, b.Rejected = cmp.Or(g.message, g.finish), true
	default: // the rest name filters
		b.Stop = StopRefusal
	}
	return b.turn()
}

func (b *turnBuilder) geminiPart(part gjson.Result) {
	for key, value := range members(part) {
		switch key {
		case "text":
			if part.Get("thought").Bool() {
				b.reasoning.WriteString(value.Str)
			} else {
				b.text.WriteString(value.Str)
			}
		case "functionCall", "function_call":
			if name := value.Get("name").Str; name != "" {
				b.Calls = append(b.Calls, newCall(value.Get("id").Str, name, value.Get("args")))
			}
		case "executableCode", "executable_code":
			if value.IsObject() {
				b.ServerCalls = append(b.ServerCalls, newCall(value.Get("id").Str, "code_execution", value))
			}
		}
	}
}

func (b *promptBuilder) geminiMember(key string, value gjson.Result) {
	switch key {
	case "systemInstruction", "system_instruction":
		b.addSystem(value.Get("parts"))
	case "contents":
		for content := range elements(value) {
			b.geminiContent(content.Get("role").Str, content.Get("parts"))
		}
	case "tools":
		for group := range elements(value) {
			b.geminiTools(group)
		}
	case "toolConfig", "tool_config":
		config := first(value, "functionCallingConfig", "function_calling_config")
		switch config.Get("mode").String() {
		case "AUTO", "auto", "1", "VALIDATED":
			b.ToolChoice = "auto"
		case "NONE", "none", "3":
			b.ToolChoice = "none"
		case "ANY", "any", "2":
			b.ToolChoice = "required"
			if names := first(config, "allowedFunctionNames", "allowed_function_names").Array(); len(names) == 1 {
				b.ToolChoice = names[0].Str
			}
		}
	}
}

func (b *promptBuilder) geminiTools(group gjson.Result) {
	for key, value := range members(group) {
		if key == "functionDeclarations" || key == "function_declarations" {
			for tool := range elements(value) {
				b.Tools = append(b.Tools, toolOf(tool))
			}
		} else if value.IsObject() {
			b.Tools = append(b.Tools, serverTool(key))
		}
	}
}

// geminiContent joins the model's consecutive entries, as the SDKs' chats keep
// one for each event of a stream.
func (b *promptBuilder) geminiContent(role string, parts gjson.Result) {
	results := 0
	for part := range elements(parts) {
		if result := first(part, "functionResponse", "function_response"); result.Exists() {
			results++
			b.add(Message{Role: ToolResult, Text: result.Get("response").Raw, CallID: result.Get("id").Str, Name: result.Get("name").Str})
		} else if role == "model" {
			b.assistant().geminiPart(part)
		}
	}
	if text := textOf(parts, "\n"); role != "model" && (text != "" || results == 0) {
		b.add(Message{Role: User, Text: text})
	}
}
