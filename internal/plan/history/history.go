// Package history describes the messages that come before a prompt. A suite's
// case may have them, and so does an item of a sweep at a depth. They are sent
// with every request of the row, and are never graded.
package history

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Message is one earlier message. It is the user's if User is set. Otherwise it
// is the assistant's, and has text, calls or both. Its JSON is part of the
// cassette format.
type Message struct {
	User      string `json:"user,omitempty"`
	Assistant string `json:"assistant,omitempty"`
	Calls     []Call `json:"calls,omitempty"`
}

// A Call is an earlier tool call, with the result that it got.
type Call struct {
	Tool string `json:"tool"`
	// Arguments is a JSON object, or nil for a call without arguments.
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Result    string          `json:"result,omitempty"`
}

// ArgumentsText returns the arguments as compact JSON. A cassette stores them with
// other spacing and escapes, and both forms must give the same request.
func (c Call) ArgumentsText() string {
	if len(c.Arguments) == 0 {
		return "{}"
	}
	text := jsontext.Value(slices.Clone(c.Arguments))
	_ = text.Format() // On an error, the text stays as it is.
	return string(text)
}

// Text writes the messages out for a reader, each part on its own line.
func Text(messages []Message) string {
	var lines []string
	for _, m := range messages {
		if m.User != "" {
			lines = append(lines, "user: "+m.User)
			continue
		}
		lines = append(lines, "assistant: "+m.Assistant)
		for _, call := range m.Calls {
			lines = append(lines, fmt.Sprintf("call: %s %s", call.Tool, call.ArgumentsText()), "result: "+call.Result)
		}
	}
	return strings.Join(lines, "\n")
}

// Renamed returns a copy of the messages in which the calls of one tool have another name.
func Renamed(messages []Message, from, to string) []Message {
	messages = slices.Clone(messages)
	for i := range messages {
		calls := slices.Clone(messages[i].Calls)
		for n := range calls {
			if calls[n].Tool == from {
				calls[n].Tool = to
			}
		}
		messages[i].Calls = calls
	}
	return messages
}

// Calls returns the calls of all the messages, in order.
func Calls(messages []Message) (calls []Call) {
	for _, m := range messages {
		calls = append(calls, m.Calls...)
	}
	return calls
}
