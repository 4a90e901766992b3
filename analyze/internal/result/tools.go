package result

import (
	"cmp"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// ToolSteps returns the steps that open a transcript: the description of each
// tool that was expected or called. describe returns false for a tool that was not offered.
func ToolSteps(expected, called []string, describe func(tool string) (string, bool)) (steps []render.Step) {
	// A glob in a suite may match hundreds of tools.
	const maxExpected = 8
	shown := expected[:min(len(expected), maxExpected)]
	described := map[string]bool{}
	for _, tool := range slices.Concat(shown, called) {
		if described[tool] {
			continue
		}
		described[tool] = true
		description, offered := describe(tool)
		step := render.Step{Role: render.ExpectedAndCalled, Name: tool, Text: cmp.Or(description, "(no description)")}
		if !offered {
			step.Text = "(not offered)"
		}
		switch {
		case !slices.Contains(called, tool):
			step.Role = render.Expected
		case !slices.Contains(expected, tool):
			step.Role = render.Called
		}
		steps = append(steps, step)
	}
	if rest := lists.Filter(expected, func(tool string) bool { return !described[tool] }); len(rest) > 0 {
		steps = append(steps, render.Step{Role: render.Remark, Text: "Also expected: " + plain.ShortList(rest) + "."})
	}
	return steps
}

// describeTools returns the [ToolSteps] of a conversation. Each description is
// from the first request that offered the tool.
func describeTools(c conversation.Conversation, expected []string) []render.Step {
	var called []string
	for _, step := range c {
		called = append(called, wire.CallNames(step.Turn.Calls)...)
	}
	return ToolSteps(expected, called, func(name string) (string, bool) {
		for _, step := range c {
			if tool := step.Tools.Find(name); tool != nil {
				return tool.Description, true
			}
		}
		return "", false
	})
}

// Offered returns a function that lists the tools of a conversation's first request.
func Offered(c conversation.Conversation) func() []render.Tool {
	if len(c) == 0 {
		return nil
	}
	return func() []render.Tool { return lists.Map(c[0].Tools.List, offeredTool) }
}

func offeredTool(tool wire.Tool) render.Tool {
	shown := render.Tool{Name: tool.Name, Description: tool.Description}
	switch {
	case tool.Server:
		shown.Note = "the provider's"
	case tool.Deferred:
		shown.Note = "deferred"
	}
	return shown
}
