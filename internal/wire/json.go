package wire

import (
	"cmp"
	"encoding/json"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// valid reports whether s is JSON. gjson is the faster judge, but it recurses
// without limit, so it gets only text too short to exhaust the stack.
func valid(s string) bool {
	if len(s) > 64<<10 {
		return json.Valid([]byte(s))
	}
	return gjson.Valid(s)
}

// members yields the members of an object, and nothing for any other value.
func members(v gjson.Result) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		if v.IsObject() {
			v.ForEach(func(key, value gjson.Result) bool { return yield(key.Str, value) })
		}
	}
}

// elements yields the elements of an array. Any other value but null stands
// for an array of one, as it does in Google's APIs.
func elements(v gjson.Result) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		if v.IsArray() {
			v.ForEach(func(_, value gjson.Result) bool { return yield(value) })
		} else if v.Type != gjson.Null {
			yield(v)
		}
	}
}

// first returns the first of v's paths that leads to something other than null.
func first(v gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if found := v.Get(path); found.Type != gjson.Null {
			return found
		}
	}
	return gjson.Result{}
}

// raw returns a value's JSON, or nil for null.
func raw(v gjson.Result) json.RawMessage {
	if v.Type == gjson.Null {
		return nil
	}
	return json.RawMessage(v.Raw)
}

// count returns a number of tokens, or nil if none was reported. Protobuf's
// JSON may write one as a string.
func count(v gjson.Result) *int {
	if v.Type != gjson.Number && (v.Str == "" || strings.Trim(v.Str, "0123456789") != "") {
		return nil
	}
	return new(int(v.Int()))
}

// sum adds up the numbers at v's paths.
func sum(v gjson.Result, paths ...string) (n int) {
	for _, path := range paths {
		n += int(v.Get(path).Int())
	}
	return n
}

// newCall makes a call whose arguments are either JSON or a string that holds it.
func newCall(id, name string, arguments gjson.Result) Call {
	text := arguments.String()
	if strings.TrimSpace(text) == "" {
		text = ""
	}
	return Call{ID: id, Name: name, Arguments: cmp.Or(text, "{}")}
}

// textOf returns content that is a string, or joins the text of its parts.
func textOf(content gjson.Result, separator string) string {
	var texts []string
	for part := range elements(content) {
		if text := cmp.Or(part.Str, part.Get("text").Str); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, separator)
}

// A turnBuilder collects the parts of an answer.
type turnBuilder struct {
	Turn
	text, reasoning, refusal strings.Builder
}

func (b *turnBuilder) turn() Turn {
	b.Text, b.Reasoning, b.Refusal = b.text.String(), b.reasoning.String(), b.refusal.String()
	return b.Turn
}

// A promptBuilder collects the parts of a request.
type promptBuilder struct {
	Prompt
	system []string
	// open is the assistant's message under way, in the dialects that spread
	// one over several entries.
	open *turnBuilder
}

func (b *promptBuilder) addSystem(content gjson.Result) {
	if text := textOf(content, "\n\n"); text != "" {
		b.system = append(b.system, text)
	}
}

// assistant returns the assistant's message under way, beginning one if need be.
func (b *promptBuilder) assistant() *turnBuilder {
	if b.open == nil {
		b.open = new(turnBuilder)
	}
	return b.open
}

// endAssistant adds the assistant's message under way to the history.
func (b *promptBuilder) endAssistant() {
	if b.open != nil {
		b.Messages = append(b.Messages, Message{Role: Assistant, Text: b.open.text.String(), Calls: b.open.Calls})
		b.open = nil
	}
}

func (b *promptBuilder) add(m Message) {
	b.endAssistant()
	b.Messages = append(b.Messages, m)
}

func (b *promptBuilder) prompt() Prompt {
	b.endAssistant()
	b.System = strings.Join(b.system, "\n\n")
	return b.Prompt
}
