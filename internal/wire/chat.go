package wire

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Chat is OpenAI's Chat Completions API, which many other servers imitate.
const Chat Dialect = "openai-chat"

var chat = descriptor{
	name:        Chat,
	provider:    "openai",
	matches:     isChat,
	sdkPath:     `/chat/completions`,
	streamPaths: []string{":streamRawPredict"},
	readPrompt:  readChatPrompt,
	promptKeys:  []string{"messages", "tools", "functions"},
	framings:    sseOrArray,
	newDecoder:  func() decoder { return newChatDecoder() },
}

func isChat(p post) bool {
	onVertex := p.isRawPredict() && p.has("messages") && !p.has("anthropic_version")
	return onVertex || strings.HasSuffix(p.path, "/chat/completions")
}

// A chatDecoder reads a Chat response. It also accepts the many ways in which
// compatible servers depart from OpenAI's format.
type chatDecoder struct {
	id, model, finishReason string
	message, usage          accumulator
	// nativeReason is the finish reason of the provider behind a gateway.
	nativeReason string
	// laterChoices reads each choice after the first, by its index.
	laterChoices map[int64]*chatDecoder

	// The rest are used only for a stream.
	sawChoice     bool
	calls         []*accumulator
	callByIndex   map[int64]*accumulator
	endsWithUsage bool // the latest event had usage and no choice
}

func newChatDecoder() *chatDecoder {
	return &chatDecoder{callByIndex: map[int64]*accumulator{}, laterChoices: map[int64]*chatDecoder{}}
}

// nativeReasonOf reads the field of OpenRouter or of LiteLLM.
func nativeReasonOf(choice gjson.Result) string {
	return firstOf(choice, "native_finish_reason", "provider_specific_fields.native_finish_reason").Str
}

func (c *chatDecoder) readWhole(doc gjson.Result) bool {
	c.id, c.model = doc.Get("id").Str, doc.Get("model").Str
	c.usage.addAll(doc.Get("usage"))
	choice := doc.Get("choices.0")
	c.finishReason, c.nativeReason = choice.Get("finish_reason").Str, nativeReasonOf(choice)
	c.message.addAll(choice.Get("message"))
	for i, later := range doc.Get("choices").Array() {
		if i > 0 {
			c.laterChoice(int64(i)).message.addAll(later.Get("message"))
		}
	}
	return !c.message.isEmpty() || c.finishReason != ""
}

func (c *chatDecoder) readEvent(e gjson.Result) {
	hasUsage, hasChoice := false, false
	for key, value := range members(e) {
		switch key {
		case "id":
			c.id = cmp.Or(value.Str, c.id)
		case "model":
			c.model = cmp.Or(value.Str, c.model)
		case "usage":
			hasUsage = value.IsObject()
			c.usage.addAll(value)
		case "x_groq":
			c.usage.addAll(value.Get("usage"))
		case "choices":
			for choice := range elements(value) {
				hasChoice = true
				c.readChoice(choice)
			}
		}
	}
	c.endsWithUsage = hasUsage && !hasChoice
}

func (c *chatDecoder) readChoice(choice gjson.Result) {
	var index, finish, delta, message gjson.Result
	for key, value := range members(choice) {
		switch key {
		case "index":
			index = value
		case "finish_reason":
			finish = value
		case "delta":
			delta = value
		case "message":
			message = value
		case "usage":
			c.usage.addAll(value)
		}
	}
	c.startMessage()
	reader := c
	if index.Int() > 0 {
		reader = c.laterChoice(index.Int())
		reader.startMessage()
	}
	if finish.Str != "" {
		reader.finishReason = finish.Str
		reader.nativeReason = cmp.Or(nativeReasonOf(choice), reader.nativeReason)
	}
	if !delta.Exists() && reader.hasNoContent() {
		delta = message // some servers send the whole answer as one event
	}
	reader.readDelta(delta)
}

func (c *chatDecoder) startMessage() {
	if !c.sawChoice {
		c.sawChoice = true
		c.message.set("role", `"assistant"`)
		c.message.set("content", "null")
	}
}

func (c *chatDecoder) readDelta(delta gjson.Result) {
	for key, value := range members(delta) {
		switch {
		case value.Type == gjson.Null:
		case key == "role", key == "index", key == "token_id", key == "channel": // these describe the stream, not the message
		case key == "tool_calls":
			for fragment := range elements(value) {
				c.readCallFragment(fragment)
			}
		default:
			c.message.add(key, value)
		}
	}
}

// hasNoContent reports whether the stream has given neither text nor calls.
func (c *chatDecoder) hasNoContent() bool {
	return c.message.members["content"].raw == "null" && c.calls == nil
}

// readCallFragment adds a piece of a tool call to the call with its index, or
// to the latest call if it has no index.
func (c *chatDecoder) readCallFragment(fragment gjson.Result) {
	index := fragment.Get("index")
	call := c.callByIndex[index.Int()]
	indexed := index.Type == gjson.Number && index.Int() >= 0
	if !indexed && c.calls != nil {
		call = c.calls[len(c.calls)-1]
	}
	if call == nil || startsNewCall(call, fragment, indexed) {
		call = &accumulator{raw: `{"id":"","type":"function"}`}
		c.calls = append(c.calls, call)
	}
	c.callByIndex[index.Int()] = call
	for key, value := range members(fragment) {
		secondID := key == "id" && call.rawMember("id") != "" // a call keeps its first ID
		if key != "index" && value.Type != gjson.Null && !secondID {
			call.add(key, value)
		}
	}
}

// startsNewCall reports whether fragment starts a new call, although its index
// points to an existing one. Some servers give every call the index 0, or no
// index. A name or an ID alone proves nothing, because other servers repeat
// them on every fragment, or make up a new ID for each.
func startsNewCall(call *accumulator, fragment gjson.Result, indexed bool) bool {
	name := fragment.Get("function.name")
	if name.Str == "" {
		return false
	}
	id, oldID := fragment.Get("id"), call.rawMember("id")
	if id.String() != "" && oldID != "" {
		return id.Raw != oldID
	}
	function := call.member("function")
	oldName := function.rawMember("name")
	if !indexed && oldName != "" && oldName != name.Raw {
		return true
	}
	// The last sign is a new "{" after arguments that arrived whole.
	oldArguments := strings.TrimSuffix(function.rawMember("arguments"), `"`)
	return strings.HasSuffix(oldArguments, "}") && strings.HasPrefix(fragment.Get("function.arguments").String(), "{")
}

// finished accepts any one of three signs: [DONE], a finish reason for every
// choice, or a final event with only usage. No one sign is sent by all servers.
func (c *chatDecoder) finished(sawDone bool) bool {
	allFinished := c.finishReason != ""
	for _, later := range c.laterChoices {
		allFinished = allFinished && later.finishReason != ""
	}
	return c.sawChoice && (sawDone || allFinished || c.endsWithUsage)
}

// wholeMessage returns the message as the server would have sent it without streaming.
func (c *chatDecoder) wholeMessage() gjson.Result {
	for _, call := range c.calls {
		isFunction := call.rawMember("type") != `"custom"`
		if isFunction && call.member("function").member("arguments").value().String() == "" {
			call.member("function").set("arguments", `"{}"`)
		}
	}
	if c.calls != nil {
		*c.message.member("tool_calls") = accumulator{elements: c.calls}
	} else if c.sawChoice && c.hasNoContent() {
		c.message.set("content", `""`) // the API accepts null content only beside calls
	}
	return c.message.value()
}

func (c *chatDecoder) echo() []json.RawMessage {
	if c.message.isEmpty() {
		return nil
	}
	return []json.RawMessage{json.RawMessage(c.wholeMessage().Raw)}
}

var chatStops = map[string]Stop{
	"length": StopLength, "model_length": StopLength, "max_tokens": StopLength,
	"content_filter": StopRefusal, "refusal": StopRefusal,
	"tool_calls": StopCalls, "function_call": StopCalls,
}

func (c *chatDecoder) turn() Turn {
	b := turnBuilder{Turn: Turn{ID: c.id, Model: c.model}}
	c.rejoinCalls()
	message := c.wholeMessage()
	b.addChatMessage(message)
	for _, index := range slices.Sorted(maps.Keys(c.laterChoices)) {
		b.LaterCalls = append(b.LaterCalls, c.laterChoices[index].turn().Calls...)
	}
	b.Usage = openAIUsage(c.usage.value(), "prompt_tokens", "completion_tokens")
	switch c.finishReason {
	case "error", "abort", "insufficient_system_resource":
		b.Error = "the provider gave up with the finish_reason " + c.finishReason
	default:
		b.Stop = stopFor(c.finishReason, chatStops, StopEnd)
		b.RefusalReason = cmp.Or(c.nativeReason, c.finishReason)
	}
	arguments := message.Get("tool_calls.0.function.arguments").String()
	onlyNamelessCall := len(b.Calls) == 0 && arguments != "" && arguments != "{}"
	if onlyNamelessCall && (b.Stop == StopEnd || b.Stop == StopCalls) {
		b.Error, b.Rejected = "a call has arguments but no name", true
	}
	b.rejectByStop(c.finishReason, c.nativeReason)
	return b.turn()
}

// openAIUsage reads the usage of Chat or Responses. input and output are the
// names of the two main counts, which is all that differs between those APIs.
func openAIUsage(usage gjson.Result, input, output string) Usage {
	u := Usage{
		Input:      tokenCount(usage.Get(input)),
		Output:     tokenCount(usage.Get(output)),
		Prompt:     sum(usage, input),
		Cached:     int(firstOf(usage, input+"_details.cached_tokens", "prompt_cache_hit_tokens", "cached_tokens").Int()),
		Completion: sum(usage, output),
		Written:    int(firstOf(usage, input+"_details.cache_write_tokens", "cache_creation_input_tokens").Int()),
		Cost:       reportedCost(usage),
	}
	if u.Input != nil { // xAI and Gemini count reasoning tokens only in the total
		u.Completion = max(u.Completion, sum(usage, "total_tokens")-u.Prompt)
	}
	return u
}

func (b *turnBuilder) addChatMessage(message gjson.Result) {
	b.addReasoning(cmp.Or(message.Get("reasoning_content").Str, message.Get("reasoning").Str,
		textOf(message.Get("reasoning_details"), "")))
	for part := range elements(message.Get("content")) {
		b.addContent(part)
		b.addRefusal(part.Get("refusal").Str)
		b.addReasoning(textOf(part.Get("thinking"), ""))
	}
	b.addRefusal(message.Get("refusal").Str)
	for image := range elements(message.Get("images")) {
		b.addAttachment(image)
	}
	for call := range elements(message.Get("tool_calls")) {
		b.addChatCall(call.Get("id").String(), firstOf(call, "function", "custom"))
	}
	if b.Calls == nil { // function_call is the older form, for a single call
		b.addChatCall("", message.Get("function_call"))
	}
}

func (b *turnBuilder) addChatCall(id string, function gjson.Result) {
	if name := function.Get("name").Str; name != "" || id != "" {
		b.addCall(newCall(id, name, firstOf(function, "arguments", "input")))
	}
}

func readChatPrompt(b *promptBuilder, key string, value gjson.Result) {
	switch key {
	case "messages":
		for message := range elements(value) {
			b.addChatMessage(message)
		}
	case "tools", "functions":
		b.addTools(value)
	case "tool_choice", "function_call":
		b.ToolChoice = openAIToolChoice(value)
	}
}

func (b *promptBuilder) addChatMessage(message gjson.Result) {
	content := message.Get("content")
	switch message.Get("role").Str {
	case "system", "developer":
		b.addSystem(content)
	case "assistant":
		b.assistant().addChatMessage(message)
		b.endAssistant()
	case "tool", "function":
		b.addMessage(resultMessage(message.Get("tool_call_id").String(), message.Get("name").Str, content))
	default:
		b.addMessage(userMessage(content))
	}
}

// openAIToolChoice reads the tool_choice of Chat or Responses.
func openAIToolChoice(choice gjson.Result) string {
	if choice.Str == "any" { // Mistral's word for "required"
		return "required"
	}
	return cmp.Or(choice.Str, firstOf(choice, "function.name", "custom.name", "name", "allowed_tools.mode", "mode", "type").Str)
}
