package sweepreport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// transcripts returns every item for the HTML report, failures first. The
// reader can filter them by outcome and by each axis that varies.
func (a *analysis) transcripts() render.Transcripts {
	t := render.Transcripts{Facets: []string{"outcome"}}
	axes := varied(a.all, axisOrder)
	for _, axis := range axes {
		t.Facets = append(t.Facets, axis.Name)
	}
	for _, it := range slices.Concat(lists.Filter(a.all, (*Item).failed), lists.Filter(a.all, (*Item).correct)) {
		entry := it.Transcript()
		entry.Facets = append(entry.Facets, levelLabels(it.Key.Cell, axes...)...)
		if it.Outcome == Error {
			entry.Tone = render.Warning
		}
		t.Entries = append(t.Entries, entry)
	}
	return t
}

// Transcript returns the item as the HTML report shows it. Its only facet (a
// value that the reader can filter by) is its outcome.
func (it *Item) Transcript() render.Transcript {
	t := render.Transcript{
		Title: it.Target, Status: string(it.Outcome), Tone: render.Bad, Reason: plain.Excerpt(it.Reason(), 100),
		Facets: []string{string(it.Outcome)}, Steps: it.steps(),
	}
	if it.correct() {
		t.Tone = render.Good
	}
	return t
}

func (it *Item) steps() []render.Step {
	steps := []render.Step{{
		Role: render.Remark, Text: fmt.Sprintf("Trial %d. The target is tool %d of %d.", it.Key.Trial, it.Position+1, it.Key.Count),
	}}
	if len(it.Neighbours) > 0 {
		steps = append(steps, render.Step{Role: render.Remark, Text: "Its neighbours are " + strings.Join(it.Neighbours, ", ") + "."})
	}
	steps = append(steps,
		render.Step{Role: render.User, Text: it.Query},
		render.Step{Role: render.Assistant, Text: it.Reply},
		render.Step{Role: render.Call, Name: it.Pick, Text: it.Arguments},
		render.Step{Role: render.Failure, Text: it.Failure})
	if it.BadArguments != "" {
		steps = append(steps, render.Step{Role: render.Remark, Text: "The arguments break the schema: " + it.BadArguments})
	}
	if it.CallInText {
		steps = append(steps, render.Step{Role: render.Remark, Text: "This looks like a call that the server left in the text."})
	}
	return lists.Filter(steps, func(step render.Step) bool { return step.Text != "" })
}
