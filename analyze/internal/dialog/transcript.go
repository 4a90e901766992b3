package dialog

import (
	"strings"

	"github.com/tooltape/tooltape/internal/page"
	"github.com/tooltape/tooltape/internal/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// Trajectory tells a conversation in a line: "find + find → show → reply".
// Calls that the provider ran are in brackets.
func (c Conversation) Trajectory() string {
	var turns []string
	for _, s := range c {
		var names []string
		for _, call := range s.Turn.ServerCalls {
			turns = append(turns, "["+call.Name+"]")
		}
		for _, call := range s.Turn.Calls {
			names = append(names, call.Name)
		}
		switch {
		case s.Turn.Failure() != "":
			turns = append(turns, "(error)")
		case s.Turn.Rejected:
			turns = append(turns, "(rejected call)")
		case len(names) > 0:
			turns = append(turns, strings.Join(names, " + "))
		case s.Turn.Stop != wire.StopPause:
			turns = append(turns, "(reply)")
		}
	}
	return plain.Excerpt(strings.Join(turns, " → "), 300)
}

// Transcript returns the conversation for a page.
func (c Conversation) Transcript() []page.Step {
	var steps []page.Step
	say := func(role page.Role, text string) {
		if text != "" {
			steps = append(steps, page.Step{Role: role, Text: text})
		}
	}
	names := map[string]string{} // of the tools, by call id
	call := func(role page.Role, calls []wire.Call) {
		for _, call := range calls {
			names[call.ID] = call.Name
			steps = append(steps, page.Step{Role: role, Name: call.Name, Text: call.Arguments})
		}
	}
	system := ""
	for _, s := range c {
		if s.System != system {
			system = s.System
			say(page.System, system)
		}
		for _, m := range s.Input {
			switch m.Role {
			case wire.ToolResult:
				if m.Name == "" {
					m.Name = names[m.CallID]
				}
				steps = append(steps, page.Step{Role: page.Result, Name: m.Name, Text: m.Text})
			case wire.Assistant:
				say(page.Remark, "The next turn came with the request; it is not a recorded answer.")
				say(page.Assistant, m.Text)
				call(page.Call, m.Calls)
			default:
				say(page.User, m.Text)
			}
		}
		say(page.Reasoning, s.Turn.Reasoning)
		call(page.Search, s.Turn.ServerCalls)
		say(page.Assistant, s.Turn.Text)
		say(page.Assistant, s.Turn.Refusal)
		call(page.Call, s.Turn.Calls)
		if s.Turn.Rejected {
			say(page.Failure, s.Turn.Error)
		}
		say(page.Failure, s.Turn.Failure())
	}
	return steps
}
