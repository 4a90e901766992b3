package wire

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// Gemini is Google's generateContent API.
const Gemini Dialect = "gemini"

var gemini = descriptor{
	name:        Gemini,
	provider:    "gemini",
	matches:     isGemini,
	sdkPath:     `/v1(beta\d*|alpha)?/(models|projects|publishers)/.*`,
	streamPaths: []string{":streamGenerateContent"},
	readPrompt:  readGeminiPrompt,
	promptKeys:  []string{"systemInstruction", "system_instruction", "contents", "tools"},
	framings:    sseOrArray,
	newDecoder:  func() decoder { return new(geminiDecoder) },
}

func isGemini(p post) bool { return p.verb == "generateContent" || p.verb == "streamGenerateContent" }

// A geminiDecoder reads a generateContent response. Each event of a stream has
// the same shape as a whole answer.
//
// The API is defined in protobuf, so a key may be spelled functionCall or
// function_call, and gRPC-based clients get an enum as its number.
type geminiDecoder struct {
	id, model                   string
	finishReason, finishMessage string
	blockReason                 string // why the prompt was blocked, if it was
	isAnswer                    bool   // the body had a candidate, usage or a blocked prompt
	usage                       accumulator
	parts                       []*accumulator // kept separate, because a thought signature belongs to one part
}

func (g *geminiDecoder) readWhole(doc gjson.Result) bool {
	g.readEvent(doc)
	return g.isAnswer
}

func (g *geminiDecoder) readEvent(e gjson.Result) {
	for key, value := range members(e) {
		switch key {
		case "responseId":
			g.id = value.Str
		case "modelVersion":
			g.model = value.Str
		case "usageMetadata":
			g.isAnswer = true
			g.usage.addAll(value)
		case "promptFeedback":
			if value.Get("blockReason").Type != gjson.Null {
				g.isAnswer, g.finishReason = true, "SAFETY"
				g.blockReason = joinReasons(value.Get("blockReason").String(), value.Get("blockReasonMessage").Str)
			}
		case "candidates":
			for candidate := range elements(value) {
				g.readCandidate(candidate)
			}
		case "response": // Code Assist, the service behind Gemini CLI, wraps each event once
			if !value.Get("response").Exists() {
				g.readEvent(value)
			}
		}
	}
}

func (g *geminiDecoder) readCandidate(candidate gjson.Result) {
	if candidate.Get("index").Int() != 0 {
		return
	}
	g.isAnswer = true
	reason := candidate.Get("finishReason").String()
	if reason != "" && reason != "0" && reason != "FINISH_REASON_UNSPECIFIED" {
		g.finishReason, g.finishMessage = reason, candidate.Get("finishMessage").Str
	}
	for part := range elements(candidate.Get("content.parts")) {
		g.parts = append(g.parts, &accumulator{raw: part.Raw})
	}
}

func (g *geminiDecoder) finished(sawDone bool) bool {
	return g.finishReason != "" || sawDone && g.isAnswer
}

func (g *geminiDecoder) echo() []json.RawMessage { return historyEntry("model", "parts", g.parts) }

// geminiStops maps finish reasons, by name and by number. A reason that is not
// listed counts as a refusal, because the rest are names of safety filters.
var geminiStops = map[string]Stop{
	"STOP": StopEnd, "1": StopEnd,
	"OTHER": StopEnd, "5": StopEnd,
	"MAX_TOKENS": StopLength, "2": StopLength, "CONTINUATION": StopLength,
}

// rejectedCall reports whether the provider rejected the model's tool call.
// Vertex AI and the Gemini API use different numbers for a malformed call, so
// the message is checked too.
func (g *geminiDecoder) rejectedCall() bool {
	return rejectingStop.MatchString(g.finishReason) || strings.HasPrefix(g.finishMessage, "Malformed function call")
}

func (g *geminiDecoder) turn() Turn {
	b := turnBuilder{Turn: Turn{ID: g.id, Model: g.model}}
	for _, part := range g.parts {
		b.addGeminiPart(part.value())
	}
	usage := g.usage.value()
	b.Usage = Usage{
		Input:      tokenCount(usage.Get("promptTokenCount")),
		Output:     tokenCount(usage.Get("candidatesTokenCount")),
		Prompt:     sum(usage, "promptTokenCount", "toolUsePromptTokenCount"),
		Cached:     sum(usage, "cachedContentTokenCount"),
		Completion: sum(usage, "candidatesTokenCount", "thoughtsTokenCount"),
	}
	switch {
	case g.rejectedCall():
		b.Error, b.Rejected = cmp.Or(g.finishMessage, g.finishReason), true
	case g.finishReason == "MISSING_THOUGHT_SIGNATURE": // the request is at fault
		b.Error = cmp.Or(g.finishMessage, g.finishReason)
	default:
		b.Stop = stopFor(g.finishReason, geminiStops, StopRefusal)
		b.RefusalReason = cmp.Or(g.blockReason, joinReasons(g.finishReason, g.finishMessage))
	}
	return b.turn()
}

func (b *turnBuilder) addGeminiPart(part gjson.Result) {
	b.addAttachment(part)
	for key, value := range members(part) {
		switch key {
		case "text":
			if part.Get("thought").Bool() {
				b.addReasoning(value.Str)
			} else {
				b.addText(value.Str)
			}
		case "functionCall", "function_call":
			if name := value.Get("name").Str; name != "" {
				b.addCall(newCall(value.Get("id").Str, name, value.Get("args")))
			}
		case "executableCode", "executable_code":
			if value.IsObject() {
				b.addServerCall(newCall(value.Get("id").Str, "code_execution", value))
			}
		case "codeExecutionResult", "code_execution_result":
			if value.IsObject() {
				b.addServerResult(value.Get("id").Str, firstOf(value, "output", "outcome"))
			}
		}
	}
}

func readGeminiPrompt(b *promptBuilder, key string, value gjson.Result) {
	switch key {
	case "systemInstruction", "system_instruction":
		b.addSystem(value.Get("parts"))
	case "contents":
		for content := range elements(value) {
			b.addGeminiContent(content.Get("role").Str, content.Get("parts"))
		}
	case "tools":
		for group := range elements(value) {
			b.addGeminiTools(group)
		}
	case "toolConfig", "tool_config":
		b.ToolChoice = geminiToolChoice(firstOf(value, "functionCallingConfig", "function_calling_config"))
	}
}

var geminiModes = map[string]string{
	"AUTO": "auto", "auto": "auto", "1": "auto", "VALIDATED": "auto",
	"ANY": "required", "any": "required", "2": "required",
	"NONE": "none", "none": "none", "3": "none",
}

// geminiToolChoice returns the tool's name if the model must call one particular tool.
func geminiToolChoice(config gjson.Result) string {
	choice := geminiModes[config.Get("mode").String()]
	allowed := firstOf(config, "allowedFunctionNames", "allowed_function_names").Array()
	if choice == "required" && len(allowed) == 1 {
		return allowed[0].Str
	}
	return choice
}

func (b *promptBuilder) addGeminiTools(group gjson.Result) {
	for key, value := range members(group) {
		if key == "functionDeclarations" || key == "function_declarations" {
			b.addTools(value)
		} else if value.IsObject() { // a built-in tool, such as {"googleSearch": {}}
			b.Tools = append(b.Tools, serverTool(key))
		}
	}
}

// addGeminiContent reads one history entry. Consecutive entries from the model
// become one message, because Google's SDKs store an entry for each streamed event.
func (b *promptBuilder) addGeminiContent(role string, parts gjson.Result) {
	hasResults := false
	for part := range elements(parts) {
		if result := firstOf(part, "functionResponse", "function_response"); result.Exists() {
			hasResults = true
			m := Message{Role: ToolResult, Text: result.Get("response").Raw, CallID: result.Get("id").Str, Name: result.Get("name").Str}
			b.addMessage(m.withAttachments(partsOf(result.Get("parts"))))
		} else if role == "model" {
			b.assistant().addGeminiPart(part)
		}
	}
	m := userMessage(parts)
	if role != "model" && (!m.isEmpty() || !hasResults) {
		b.addMessage(m)
	}
}
