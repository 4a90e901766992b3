package graders

import (
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/wire"
)

// A Trace is what a model did in a conversation. It leaves out calls that the
// provider ran itself, such as tool searches, and example turns that the
// harness put in the request.
type Trace struct {
	Calls []Call
	// Found names the tools that the provider's searches found. It is nil if there was no search.
	Found []string
	// EarlierResults are the tool results in the history, from which the model may take refs.
	EarlierResults []string
	// Text is all that the assistant wrote, with a line break between turns.
	Text string
	// Rejected is the provider's reason for rejecting a call that the model wrote.
	Rejected string
	Usage    wire.Usage
	// UsageUnknown means that the provider left out a token count for some turn.
	UsageUnknown bool
}

// A Call is a tool call and its result.
type Call struct {
	wire.Call
	Turn int // counted from 1
	// Answered is false if the conversation ended before the model saw a result.
	Answered bool
	Result   string
}

// TraceOf returns what the model did in a conversation.
func TraceOf(steps conversation.Conversation) Trace {
	var t Trace
	var texts []string
	var parts []wire.Part
	for i, step := range steps {
		if i == 0 {
			t.AddEarlier(step.Input)
		}
		parts = append(parts, step.Turn.Parts...)
		var calls []Call
		for _, call := range step.Turn.Calls {
			calls = append(calls, Call{Call: call, Turn: i + 1})
		}
		if i+1 < len(steps) {
			assignResults(calls, steps[i+1].Input)
		}
		t.Calls = append(t.Calls, calls...)
		texts = append(texts, step.Turn.Text, step.Turn.Refusal)
		if step.Turn.Rejected {
			t.Rejected = step.Turn.Error
		}
		t.Usage.Add(step.Turn.Usage)
		if step.Turn.Usage.Input == nil || step.Turn.Usage.Output == nil {
			t.UsageUnknown = true
		}
	}
	t.Text = strings.Join(lists.NonEmpty(texts...), "\n")
	t.Found = wire.FoundTools(parts)
	return t
}

// AddEarlier notes the results among messages that came before the graded turns.
func (t *Trace) AddEarlier(messages []wire.Message) {
	for _, m := range messages {
		if m.Role == wire.ToolResult {
			t.EarlierResults = append(t.EarlierResults, m.Text)
		}
	}
}

// resultKeys are the ways to match a result to its call, the most reliable
// first: by the call's id, by the tool's name, and simply in order. Not every
// API or harness sends ids.
var resultKeys = []func(id, tool string) string{
	func(id, _ string) string { return id },
	func(_, tool string) string { return tool },
	func(_, _ string) string { return "any" },
}

// assignResults gives each of a turn's calls its result from the messages of
// the next request.
func assignResults(calls []Call, messages []wire.Message) {
	used := make([]bool, len(messages))
	for _, keyOf := range resultKeys {
		unused := map[string][]int{} // indexes into messages, by key
		for i, m := range messages {
			key := keyOf(m.CallID, m.Name)
			if m.Role == wire.ToolResult && !used[i] && key != "" {
				unused[key] = append(unused[key], i)
			}
		}
		for i, call := range calls {
			key := keyOf(call.ID, call.Name)
			if queue := unused[key]; !call.Answered && len(queue) > 0 {
				calls[i].Answered, calls[i].Result = true, messages[queue[0]].Text
				used[queue[0]] = true
				unused[key] = queue[1:]
			}
		}
	}
}

// Names returns the names of the tools called, in order.
func (t Trace) Names() []string {
	return lists.Map(t.Calls, func(call Call) string { return call.Name })
}
