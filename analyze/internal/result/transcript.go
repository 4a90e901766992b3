package result

import (
	"cmp"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/wire"
)

// Transcript presents every message, call and result of a conversation on a page.
func Transcript(c conversation.Conversation) []render.Step {
	t := transcript{toolOfCall: map[string]string{}}
	system := ""
	for _, step := range c {
		if step.System != system {
			system = step.System
			t.addText(render.System, system)
		}
		for _, message := range step.Input {
			t.addMessage(message)
		}
		t.addAnswer(step.Turn)
	}
	return t.steps
}

type transcript struct {
	steps []render.Step
	// toolOfCall maps a call's id to its tool's name, because most APIs send a
	// result with the id alone.
	toolOfCall map[string]string
}

// addMessage adds a message that the request carried.
func (t *transcript) addMessage(m wire.Message) {
	switch m.Role {
	case wire.ToolResult:
		tool := cmp.Or(m.Name, t.toolOfCall[m.CallID])
		t.steps = append(t.steps, render.Step{Role: render.Result, Name: tool, Text: m.Text})
	case wire.Assistant:
		t.addText(render.Remark, "The next turn came with the request; it is not a recorded answer.")
		t.addText(render.Assistant, m.Text)
		t.addCalls(render.Call, m.Calls)
	default:
		t.addText(render.User, m.Text)
	}
}

func (t *transcript) addAnswer(turn wire.Turn) {
	t.addText(render.Reasoning, turn.Reasoning)
	t.addCalls(render.Search, turn.ServerCalls)
	t.addText(render.Assistant, turn.Text)
	t.addText(render.Assistant, turn.Refusal)
	t.addCalls(render.Call, turn.Calls)
	if turn.Rejected {
		t.addText(render.Failure, turn.Error)
	}
	t.addText(render.Failure, turn.Failure())
}

// addText adds nothing if the text is empty.
func (t *transcript) addText(role render.Role, text string) {
	if text != "" {
		t.steps = append(t.steps, render.Step{Role: role, Text: text})
	}
}

func (t *transcript) addCalls(role render.Role, calls []wire.Call) {
	for _, call := range calls {
		t.toolOfCall[call.ID] = call.Name
		t.steps = append(t.steps, render.Step{Role: role, Name: call.Name, Text: call.Arguments})
	}
}
