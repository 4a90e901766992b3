package wire

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// chatDecoder reads OpenAI's Chat Completions, as the many servers that imitate
// it really send them.
type chatDecoder struct {
	id, model, finish string
	message, usage    draft

	streamed bool
	calls    []*draft
	byIndex  map[int64]*draft
	ended    map[int64]bool // whether each choice after the first has its finish_reason
	tallied  bool           // the latest event had usage and no choice
}

func (c *chatDecoder) whole(doc gjson.Result) bool {
	c.id, c.model = doc.Get("id").Str, doc.Get("model").Str
	c.usage.addAll(doc.Get("usage"))
	choice := doc.Get("choices.0")
	c.finish = choice.Get("finish_reason").Str
	c.message.addAll(choice.Get("message"))
	return !c.message.empty() || c.finish != ""
}

func (c *chatDecoder) event(e gjson.Result) {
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
				c.choice(choice)
			}
		}
	}
	c.tallied = hasUsage && !hasChoice
}

func (c *chatDecoder) choice(choice gjson.Result) {
	var index int64
	var finish string
	var delta, message gjson.Result
	for key, value := range members(choice) {
		switch key {
		case "index":
			index = value.Int()
		case "finish_reason":
			finish = value.Str
		case "delta":
			delta = value
		case "message":
			message = value
		case "usage":
			c.usage.addAll(value)
		}
	}
	if !c.streamed {
		c.streamed, c.byIndex, c.ended = true, map[int64]*draft{}, map[int64]bool{}
		c.message.set("role", `"assistant"`)
		c.message.set("content", "null")
	}
	if index > 0 {
		c.ended[index] = c.ended[index] || finish != ""
		return
	}
	c.finish = cmp.Or(finish, c.finish)
	if !delta.Exists() && c.message.members["content"].raw == "null" && c.calls == nil {
		delta = message // a whole answer sent as one event
	}
	for key, value := range members(delta) {
		switch {
		case value.Type == gjson.Null:
		case key == "role", key == "index", key == "token_id", key == "channel": // about the stream, not the message
		case key == "tool_calls":
			for fragment := range elements(value) {
				c.addToCall(fragment)
			}
		default:
			c.message.add(key, value)
		}
	}
}

func (c *chatDecoder) addToCall(fragment gjson.Result) {
	index := fragment.Get("index")
	call := c.byIndex[index.Int()]
	indexed := index.Type == gjson.Number && index.Int() >= 0
	if !indexed && c.calls != nil {
		call = c.calls[len(c.calls)-1]
	}
	if call == nil || beginsAnother(call, fragment, indexed) {
		call = &draft{raw: `{"id":"","type":"function"}`}
		c.calls = append(c.calls, call)
	}
	c.byIndex[index.Int()] = call
	for key, value := range members(fragment) {
		if key != "index" && value.Type != gjson.Null && (key != "id" || call.label("id") == "") {
			call.add(key, value)
		}
	}
}

// beginsAnother reports whether fragment is a new call although its index does
// not say so: some servers give every call the index 0, or none. Others repeat
// the id or the name on each fragment, or invent a new id for each.
func beginsAnother(call *draft, fragment gjson.Result, indexed bool) bool {
	name := fragment.Get("function.name")
	if name.Str == "" {
		return false
	}
	if id, was := fragment.Get("id"), call.label("id"); id.String() != "" && was != "" {
		return id.Raw != was
	}
	function := call.member("function")
	if was := function.label("name"); !indexed && was != "" && was != name.Raw {
		return true
	}
	// Otherwise a new call shows by following arguments that came whole.
	return strings.HasSuffix(strings.TrimSuffix(function.label("arguments"), `"`), "}") &&
		strings.HasPrefix(fragment.Get("function.arguments").String(), "{")
}

// finished accepts any sign of the end, as there are servers that leave out
// each of them.
func (c *chatDecoder) finished(done bool) bool {
	ended := c.finish != ""
	for _, e := range c.ended {
		ended = ended && e
	}
	return c.streamed && (done || ended || c.tallied)
}

// rebuilt returns the message as it would have been had it not been streamed.
func (c *chatDecoder) rebuilt() gjson.Result {
	for _, call := range c.calls {
		if call.label("type") != `"custom"` {
			if arguments := call.member("function").member("arguments"); arguments.value().String() == "" {
				*arguments = draft{raw: `"{}"`}
			}
		}
	}
	if c.calls != nil {
		*c.message.member("tool_calls") = draft{elements: c.calls}
	} else if c.streamed && c.message.members["content"].raw == "null" {
		c.message.set("content", `""`) // null goes only with calls
	}
	return c.message.value()
}

func (c *chatDecoder) echo() []json.RawMessage {
	if c.message.empty() {
		return nil
	}
	return []json.RawMessage{raw(c.rebuilt())}
}

func (c *chatDecoder) turn() Turn {
	b := turnBuilder{Turn: Turn{ID: c.id, Model: c.model}}
	b.chatMessage(c.rebuilt())
	b.Usage = openAIUsage(c.usage.value(), "prompt_tokens", "completion_tokens")
	switch c.finish {
	case "":
	case "length", "model_length", "max_tokens":
		b.Stop = StopLength
	case "content_filter", "refusal":
		b.Stop = StopRefusal
	case "tool_calls", "function_call":
		b.Stop = StopCalls
	case "error", "abort", "insufficient_system_resource":
		b.Error = "the provider gave up with the finish_reason " + c.finish
	default:
		b.Stop = StopEnd
	}
	return b.turn()
}

// openAIUsage reads the usage of Chat or Responses, which differ in two names.
func openAIUsage(usage gjson.Result, input, output string) Usage {
	u := Usage{
		Input:      count(usage.Get(input)),
		Output:     count(usage.Get(output)),
		Prompt:     sum(usage, input),
		Cached:     int(first(usage, input+"_details.cached_tokens", "prompt_cache_hit_tokens", "cached_tokens").Int()),
		Completion: sum(usage, output),
	}
	if u.Input != nil { // xAI and Gemini count reasoning in the total alone
		u.Completion = max(u.Completion, sum(usage, "total_tokens")-u.Prompt)
	}
	return u
}

func (b *turnBuilder) chatMessage(message gjson.Result) {
	for part := range elements(message.Get("content")) {
		b.text.WriteString(cmp.Or(part.Str, part.Get("text").Str))
		b.refusal.WriteString(part.Get("refusal").Str)
		b.reasoning.WriteString(textOf(part.Get("thinking"), ""))
	}
	b.refusal.WriteString(message.Get("refusal").Str)
	b.reasoning.WriteString(cmp.Or(message.Get("reasoning_content").Str, message.Get("reasoning").Str,
		textOf(message.Get("reasoning_details"), "")))
	for call := range elements(message.Get("tool_calls")) {
		b.chatCall(call.Get("id").String(), first(call, "function", "custom"))
	}
	if b.Calls == nil {
		b.chatCall("", message.Get("function_call"))
	}
}

func (b *turnBuilder) chatCall(id string, function gjson.Result) {
	if name := function.Get("name").Str; name != "" || id != "" {
		b.Calls = append(b.Calls, newCall(id, name, first(function, "arguments", "input")))
	}
}

func (b *promptBuilder) chatMember(key string, value gjson.Result) {
	switch key {
	case "messages":
		for message := range elements(value) {
			b.chatMessage(message)
		}
	case "tools", "functions":
		for tool := range elements(value) {
			b.Tools = append(b.Tools, toolOf(tool))
		}
	case "tool_choice", "function_call":
		b.ToolChoice = openAIToolChoice(value)
	}
}

func (b *promptBuilder) chatMessage(message gjson.Result) {
	content := message.Get("content")
	switch message.Get("role").Str {
	case "system", "developer":
		b.addSystem(content)
	case "assistant":
		b.assistant().chatMessage(message)
		b.endAssistant()
	case "tool", "function":
		b.add(Message{Role: ToolResult, Text: textOf(content, "\n"), CallID: message.Get("tool_call_id").String(), Name: message.Get("name").Str})
	default:
		b.add(Message{Role: User, Text: textOf(content, "\n")})
	}
}

func openAIToolChoice(choice gjson.Result) string {
	name := cmp.Or(choice.Str, first(choice, "function.name", "custom.name", "name", "allowed_tools.mode", "mode", "type").Str)
	if choice.Str == "any" { // Mistral's word
		return "required"
	}
	return name
}
