package conversation

import (
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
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
func (c Conversation) Transcript() []render.Step {
	var steps []render.Step
	say := func(role render.Role, text string) {
		if text != "" {
			steps = append(steps, render.Step{Role: role, Text: text})
		}
	}
	names := map[string]string{} // of the tools, by call id
	call := func(role render.Role, calls []wire.Call) {
		for _, call := range calls {
			names[call.ID] = call.Name
			steps = append(steps, render.Step{Role: role, Name: call.Name, Text: call.Arguments})
		}
	}
	system := ""
	for _, s := range c {
		if s.System != system {
			system = s.System
			say(render.System, system)
		}
		for _, m := range s.Input {
			switch m.Role {
			case wire.ToolResult:
				if m.Name == "" {
					m.Name = names[m.CallID]
				}
				steps = append(steps, render.Step{Role: render.Result, Name: m.Name, Text: m.Text})
			case wire.Assistant:
				say(render.Remark, "The next turn came with the request; it is not a recorded answer.")
				say(render.Assistant, m.Text)
				call(render.Call, m.Calls)
			default:
				say(render.User, m.Text)
			}
		}
		say(render.Reasoning, s.Turn.Reasoning)
		call(render.Search, s.Turn.ServerCalls)
		say(render.Assistant, s.Turn.Text)
		say(render.Assistant, s.Turn.Refusal)
		call(render.Call, s.Turn.Calls)
		if s.Turn.Rejected {
			say(render.Failure, s.Turn.Error)
		}
		say(render.Failure, s.Turn.Failure())
	}
	return steps
}
