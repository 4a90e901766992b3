package graders

import (
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/internal/wire"
)

// A Trace is what a model did in a conversation. Calls that the provider ran,
// such as tool searches, are not in it, nor is history that the harness made up.
type Trace struct {
	Calls []Call
	// Text is all that the assistant wrote, with a line break between turns.
	Text string
	// Rejected is the provider's reason for rejecting a call that the model wrote.
	Rejected string
	Usage    wire.Usage
}

// A Call is a call of a tool and what came of it.
type Call struct {
	wire.Call
	Turn int // from 1
	// Answered is false if the conversation ended before the model saw a Result.
	Answered bool
	Result   string
}

// TraceOf reads the steps of a conversation.
func TraceOf(steps conversation.Conversation) Trace {
	var t Trace
	var texts []string
	for i, s := range steps {
		var replies []wire.Message
		if i+1 < len(steps) {
			replies = steps[i+1].Input
		}
		t.Calls = append(t.Calls, pair(s.Turn.Calls, replies, i+1)...)
		texts = append(texts, s.Turn.Text, s.Turn.Refusal)
		if s.Turn.Rejected {
			t.Rejected = s.Turn.Error
		}
		t.Usage.Add(s.Turn.Usage)
	}
	t.Text = strings.Join(slices.DeleteFunc(texts, func(s string) bool { return s == "" }), "\n")
	return t
}

// pair gives each of a turn's calls its result: by id, or else by the tool's
// name, or else in order.
func pair(made []wire.Call, replies []wire.Message, turn int) []Call {
	calls := make([]Call, len(made))
	for i, c := range made {
		calls[i] = Call{Call: c, Turn: turn}
	}
	used := make([]bool, len(replies))
	for _, keys := range []struct {
		call  func(Call) string
		reply func(wire.Message) string
	}{
		{func(c Call) string { return c.ID }, func(m wire.Message) string { return m.CallID }},
		{func(c Call) string { return c.Name }, func(m wire.Message) string { return m.Name }},
		{func(Call) string { return "any" }, func(wire.Message) string { return "any" }},
	} {
		waiting := map[string][]int{}
		for i, m := range replies {
			if key := keys.reply(m); m.Role == wire.ToolResult && !used[i] && key != "" {
				waiting[key] = append(waiting[key], i)
			}
		}
		for i, c := range calls {
			if queue := waiting[keys.call(c)]; !c.Answered && len(queue) > 0 {
				calls[i].Answered, calls[i].Result = true, replies[queue[0]].Text
				used[queue[0]], waiting[keys.call(c)] = true, queue[1:]
			}
		}
	}
	return calls
}

// Names returns the names of the tools called, in order.
func (t Trace) Names() []string {
	names := make([]string, len(t.Calls))
	for i, c := range t.Calls {
		names[i] = c.Name
	}
	return names
}
