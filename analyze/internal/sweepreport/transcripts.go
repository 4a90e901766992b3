package sweepreport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/history"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// Facets names the values by which a reader can filter items: the outcome, and each axis.
func Facets() []string {
	return append([]string{"outcome"}, lists.Map(axisOrder, func(axis *sweep.Axis) string { return axis.Name })...)
}

// transcripts returns every item for the HTML report, failures first.
func (a *analysis) transcripts() render.Transcripts {
	items := slices.Concat(a.failedItems(), lists.Filter(a.all, (*Item).correct))
	return render.Transcripts{Facets: Facets(), Entries: lists.Map(items, a.Transcript)}
}

// Transcript returns an item as the HTML report shows it, with a value for each of [Facets].
func (s *Sweep) Transcript(it *Item) render.Transcript {
	t := it.Identity()
	t.Status, t.Tone, t.Reason = string(it.Outcome), render.Bad, plain.Excerpt(it.Reason(), 100)
	t.Facets = append([]string{t.Status}, levelLabels(it.Key.Cell, axisOrder...)...)
	t.Steps = s.steps(it)
	t.Offered = func() []render.Tool { return s.offered(it.Key) }
	switch it.Outcome {
	case Correct:
		t.Tone = render.Good
	case Error:
		t.Tone = render.Warning
	}
	return t
}

// Identity returns as much of the item's transcript as a link to it needs.
func (it *Item) Identity() render.Transcript {
	return render.Transcript{Title: it.Target, Case: it.Case(), Rep: it.Key.Rep()}
}

func (s *Sweep) steps(it *Item) []render.Step {
	place := fmt.Sprintf("Trial %d. The target is tool %d of %d.", it.Key.Trial, it.Position+1, it.Key.Count)
	steps := slices.Concat(
		[]render.Step{{Role: render.Remark, Text: place}},
		it.tools,
		s.earlierSteps(it.Key),
		[]render.Step{{Role: render.User, Text: it.Query}, result.ExchangeStep(it.exchange, it.Usage)},
		it.answer)
	remark := func(text string) { steps = append(steps, render.Step{Role: render.Remark, Text: text}) }
	if it.Failure != "" {
		steps = append(steps, render.Step{Role: render.Failure, Text: it.Failure})
	}
	if it.calls > 1 {
		remark("Only the first call is graded.")
	}
	if it.BadArguments != "" {
		remark("The arguments break the schema: " + it.BadArguments)
	}
	if it.CallInText {
		remark("This looks like a call that the server left in the text.")
	}
	return steps
}

// earlierSteps names the tools that were asked for before an item's query.
func (s *Sweep) earlierSteps(key sweep.Item) []render.Step {
	if key.Depth == 0 {
		return nil
	}
	names := lists.Map(history.Calls(s.grid.History(key)), func(call history.Call) string { return s.shownName(call.Tool) })
	text := fmt.Sprintf("After %s, answered by %s.", plain.Count(key.Depth, "earlier request"), strings.Join(names, ", "))
	return []render.Step{{Role: render.Remark, Text: text}}
}

// offered returns the tools of an item in order, and marks the target and its neighbours.
func (s *Sweep) offered(key sweep.Item) []render.Tool {
	tools := lists.Map(s.grid.Tools(key), func(tool catalog.Tool) render.Tool {
		return render.Tool{Name: s.shownName(tool.Name), Description: s.shownText(tool.Description)}
	})
	layout := s.grid.Layout(key)
	tools[layout.Target].Note = "target"
	for _, i := range layout.Neighbours {
		tools[i].Note = "neighbour"
	}
	return tools
}

// keepForTranscript gives an item the steps that cannot be rebuilt from the
// plan, shortened and made safe to show.
func (s *Sweep) keepForTranscript(it *Item, tools []catalog.Tool, turn wire.Turn) {
	indexOf := func(name string) int {
		return slices.IndexFunc(tools, func(tool catalog.Tool) bool { return tool.Name == name })
	}
	safeName := func(name string) string {
		if i := indexOf(name); i >= 0 {
			return s.shownName(tools[i].Name)
		}
		return s.excerpt(name)
	}
	it.calls = len(turn.Calls)
	it.tools = result.ToolSteps([]string{it.Key.Target}, wire.CallNames(turn.Calls), func(name string) (string, bool) {
		if i := indexOf(name); i >= 0 {
			return s.shownText(tools[i].Description), true
		}
		return "", false
	})
	for i, step := range it.tools {
		it.tools[i].Name = safeName(step.Name)
	}
	for _, step := range result.Answer(turn) {
		switch step.Role {
		case render.Failure: // The item's own Failure says more.
		case render.Remark:
			it.answer = append(it.answer, step)
		default:
			it.answer = append(it.answer, render.Step{Role: step.Role, Name: safeName(step.Name), Text: s.excerpt(step.Text)})
		}
	}
}
