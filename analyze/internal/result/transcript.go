package result

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// Transcript presents a conversation on a page: first the tools that were
// expected or called, and then every message, call and result.
func Transcript(c conversation.Conversation, expected ...string) []render.Step {
	t := transcript{toolOfCall: map[string]string{}, steps: describeTools(c, expected)}
	system := ""
	for i, step := range c {
		if step.System != system {
			system = step.System
			t.addText(render.System, system)
		}
		for _, message := range step.Input {
			t.addMessage(message)
		}
		if i > 0 && step.Tools != c[i-1].Tools {
			t.addText(render.Remark, toolListChange(c[i-1].Tools, step.Tools))
		}
		t.steps = append(t.steps, ExchangeStep(step.Index, step.Turn.Usage))
		t.addAnswer(step.Turn)
	}
	return t.steps
}

// Answer presents one answer of a model, in the order in which it was written.
func Answer(turn wire.Turn) []render.Step {
	t := transcript{toolOfCall: map[string]string{}}
	t.addAnswer(turn)
	return t.steps
}

// ExchangeStep gives an exchange's number, as "tooltape show" takes it, and its tokens.
func ExchangeStep(index int, u wire.Usage) render.Step {
	text := strconv.Itoa(index)
	if u.Prompt+u.Completion > 0 {
		cached := ""
		if u.Cached > 0 {
			cached = fmt.Sprintf(" (%s cached)", plain.Number(u.Cached))
		}
		text += fmt.Sprintf(" · %s in%s, %s out", plain.Count(u.Prompt, "token"), cached, plain.Number(u.Completion))
	}
	return render.Step{Role: render.Exchange, Text: text}
}

type transcript struct {
	steps []render.Step
	// toolOfCall maps a call's id to its tool's name, because most APIs send a
	// result with the id alone.
	toolOfCall map[string]string
}

// addMessage adds a message that the request carried.
func (t *transcript) addMessage(m wire.Message) {
	text := render.Step{Role: render.User}
	switch m.Role {
	case wire.ToolResult:
		text = render.Step{Role: render.Result, Name: cmp.Or(m.Name, t.toolOfCall[m.CallID])}
	case wire.Assistant:
		t.addText(render.Remark, "The next turn came with the request; it is not a recorded answer.")
		text = render.Step{Role: render.Assistant}
	}
	// A result that starts with an image still needs a step to say which tool gave it.
	startsWithText := len(m.Parts) > 0 && m.Parts[0].Kind == wire.TextPart
	if m.Parts == nil {
		text.Text = m.Text
	}
	if text.Text != "" || m.Role == wire.ToolResult && !startsWithText {
		t.steps = append(t.steps, text)
	}
	t.addParts(m.Parts, text)
}

func (t *transcript) addAnswer(turn wire.Turn) {
	t.addParts(turn.Parts, render.Step{Role: render.Assistant})
	if len(turn.LaterCalls) > 0 {
		t.addText(render.Remark, "The next calls are from the answer's other choices, which are not graded.")
	}
	for _, call := range turn.LaterCalls {
		t.steps = append(t.steps, render.Step{Role: render.Call, Name: call.Name, Text: call.Arguments})
	}
	t.addText(render.Refusal, turn.RefusalReason)
	saysWhy := turn.RefusalReason != "" || turn.Refusal != ""
	switch {
	case turn.Stop == wire.StopRefusal && !saysWhy:
		t.addText(render.Remark, "The answer ended in a refusal, and gives no reason.")
	case turn.Stop == wire.StopLength:
		t.addText(render.Remark, "The answer ran out of tokens here.")
	}
	if turn.Rejected {
		t.addText(render.Failure, turn.Error)
	}
	t.addText(render.Failure, turn.Failure())
}

var roleOfPart = map[wire.PartKind]render.Role{
	wire.ReasoningPart: render.Reasoning, wire.RefusalPart: render.Refusal,
	wire.CallPart: render.Call, wire.ServerCallPart: render.Search,
	wire.ServerResultPart: render.Result, wire.AttachmentPart: render.Attachment,
}

// addParts adds a step for each part. A part that is text takes the role and name of author.
func (t *transcript) addParts(parts []wire.Part, author render.Step) {
	lastServerCall := "" // for a result that has no id
	for _, part := range parts {
		step := render.Step{Role: roleOfPart[part.Kind], Name: part.Name, Text: part.Text}
		switch part.Kind {
		case wire.TextPart:
			step.Role, step.Name = author.Role, author.Name
		case wire.CallPart:
			t.toolOfCall[part.CallID] = part.Name
		case wire.ServerCallPart:
			t.toolOfCall[part.CallID], lastServerCall = part.Name, part.Name
		case wire.ServerResultPart:
			step.Name = cmp.Or(t.toolOfCall[part.CallID], lastServerCall)
		}
		t.steps = append(t.steps, step)
	}
}

// addText adds nothing if the text is empty.
func (t *transcript) addText(role render.Role, text string) {
	if text != "" {
		t.steps = append(t.steps, render.Step{Role: role, Text: text})
	}
}

// toolListChange says how the tools of one request differ from those of the request before.
func toolListChange(before, after *conversation.Toolset) string {
	onlyIn := func(a, b *conversation.Toolset) []string {
		names := lists.Map(a.List, func(tool wire.Tool) string { return tool.Name })
		return slices.DeleteFunc(names, b.Has)
	}
	added, removed := onlyIn(after, before), onlyIn(before, after)
	return strings.Join(lists.NonEmpty(
		"The list of tools changes here.",
		plain.CountIfAny(len(added), "tool", "It gains %s: %s.", plain.ShortList(added)),
		plain.CountIfAny(len(removed), "tool", "It loses %s: %s.", plain.ShortList(removed)),
	), " ")
}
