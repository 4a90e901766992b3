// Package history describes the messages that come before a prompt. A suite's
// case may have them, and so does an item of a sweep at a depth. They are sent
// with every request of the row, and are never graded.
package history

import "encoding/json"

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

// Calls returns the calls of all the messages, in order.
func Calls(messages []Message) (calls []Call) {
	for _, m := range messages {
		calls = append(calls, m.Calls...)
	}
	return calls
}
