package request

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/tooltape/tooltape/internal/wire"
)

// Several servers refuse a history in which a call has no name or no ID, or has
// arguments that are not a JSON object. This file mends such calls before they are sent
// back. The recorded answer keeps what the model wrote, and that is what is graded.

// placeholderName stands in for a name that the model left out.
const placeholderName = "unnamed_tool"

// menders change one history entry of each dialect. calls are the turn's calls.
var menders = map[wire.Dialect]func(entry []byte, calls []wire.Call) []byte{
	wire.Chat:      mendChatMessage,
	wire.Responses: mendResponsesItem,
	wire.Anthropic: mendAnthropicMessage,
}

// ExtendMended is [API.Extend], but it sends back the calls in a form that
// servers accept. A call that is already in such a form keeps every byte.
func (a API) ExtendMended(c *Conversation, answer []byte, calls []wire.Call, results []Result) {
	if a.Dialect == wire.Chat {
		calls, results = withIDs(calls, results, len(c.turns))
	}
	for _, entry := range wire.Echo(a.Dialect, answer) {
		c.turns = append(c.turns, json.RawMessage(menders[a.Dialect](entry, calls)))
	}
	c.addResults(a, results)
}

// withIDs gives an ID to each call that has none, and to its result. Gemini's Chat
// endpoint has sent empty IDs and then refused them. The IDs count up from first,
// and have the nine letters and digits that Mistral requires.
func withIDs(calls []wire.Call, results []Result, first int) ([]wire.Call, []Result) {
	calls, results = slices.Clone(calls), slices.Clone(results)
	for i := range min(len(calls), len(results)) {
		if calls[i].ID == "" {
			calls[i].ID = fmt.Sprintf("call%05d", first+i)
			results[i].CallID = calls[i].ID
		}
	}
	return calls, results
}

// mendChatMessage makes the message's tool_calls agree with calls, which also
// has those that the server put under the wrong index or in a later choice.
func mendChatMessage(message []byte, calls []wire.Call) []byte {
	written := gjson.GetBytes(message, "tool_calls").Array()
	if len(written) == 0 && gjson.GetBytes(message, "function_call").IsObject() {
		return message // the older form, for a single call
	}
	// A fragment with neither an ID nor a name is no call of its own.
	entries := slices.DeleteFunc(slices.Clone(written), func(entry gjson.Result) bool {
		return entry.Get("id").String()+entry.Get("function.name").Str+entry.Get("custom.name").Str == ""
	})
	var mended []json.RawMessage
	changed := len(entries) != len(written)
	for i, call := range calls {
		entry := set([]byte(`{"id":"","type":"function"}`), "id", call.ID)
		if i < len(entries) {
			entry = []byte(entries[i].Raw) // it may hold a signature
		}
		before := string(entry)
		if gjson.GetBytes(entry, "id").String() == "" {
			entry = setText(entry, "id", call.ID)
		}
		if !gjson.GetBytes(entry, "custom").Exists() {
			entry = setText(entry, "function.name", cmp.Or(call.Name, placeholderName))
			entry = setText(entry, "function.arguments", objectOrEmpty(call.Arguments))
		}
		changed = changed || string(entry) != before
		mended = append(mended, entry)
	}
	if !changed {
		return message
	}
	return set(setText(message, "role", "assistant"), "tool_calls", mended)
}

func mendResponsesItem(item []byte, _ []wire.Call) []byte {
	parsed := gjson.ParseBytes(item)
	if parsed.Get("type").Str != "function_call" {
		return item
	}
	item = setText(item, "name", cmp.Or(parsed.Get("name").Str, placeholderName))
	return setText(item, "arguments", objectOrEmpty(parsed.Get("arguments").String()))
}

func mendAnthropicMessage(message []byte, _ []wire.Call) []byte {
	for i, block := range gjson.GetBytes(message, "content").Array() {
		if block.Get("type").Str != "tool_use" {
			continue
		}
		path := fmt.Sprintf("content.%d.", i)
		message = setText(message, path+"name", cmp.Or(block.Get("name").Str, placeholderName))
		if !block.Get("input").IsObject() {
			message = set(message, path+"input", struct{}{})
		}
	}
	return message
}

func objectOrEmpty(arguments string) string {
	if json.Valid([]byte(arguments)) && gjson.Parse(arguments).IsObject() {
		return arguments
	}
	return "{}"
}

// setText puts a string at path, unless it is there already.
func setText(object []byte, path, text string) []byte {
	if old := gjson.GetBytes(object, path); old.Type == gjson.String && old.Str == text {
		return object
	}
	return set(object, path, text)
}

// set puts a value at path. If the server's JSON has no room for it, such as an
// array in place of an object, it is left for the server to judge.
func set(object []byte, path string, value any) []byte {
	changed, err := sjson.SetBytes(object, path, value)
	if err != nil {
		return object
	}
	return changed
}
