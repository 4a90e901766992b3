package sweepreport

import (
	"fmt"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

func (a *analysis) transcripts() render.Transcripts {
	facets := varied(a.all, axes...)
	t := render.Transcripts{Facets: []string{"outcome"}}
	for _, ax := range facets {
		t.Facets = append(t.Facets, ax.name)
	}
	var passed []render.Transcript
	for _, it := range a.all {
		entry := it.Transcript()
		for _, ax := range facets {
			entry.Facets = append(entry.Facets, tier(ax.level(it.Key.Cell)))
		}
		switch it.Outcome {
		case Correct:
			passed = append(passed, entry)
			continue
		case Error:
			entry.Tone = render.Warning
		}
		t.Entries = append(t.Entries, entry)
	}
	t.Entries = append(t.Entries, passed...)
	return t
}

// Transcript returns the item for a page, with its outcome as the only facet.
func (it *Item) Transcript() render.Transcript {
	t := render.Transcript{
		Title: it.Target, Status: string(it.Outcome), Tone: render.Bad, Reason: plain.Excerpt(it.Reason(), 100),
		Facets: []string{string(it.Outcome)}, Steps: it.steps(),
	}
	if it.Outcome == Correct {
		t.Tone = render.Good
	}
	return t
}

func (it *Item) steps() []render.Step {
	var list []render.Step
	add := func(role render.Role, name, text string) {
		if text != "" {
			list = append(list, render.Step{Role: role, Name: name, Text: text})
		}
	}
	add(render.Remark, "", fmt.Sprintf("Trial %d. The target is tool %d of %d.", it.Key.Trial, it.Position+1, it.Key.Count))
	if len(it.Neighbours) > 0 {
		add(render.Remark, "", "Its neighbours are "+strings.Join(it.Neighbours, ", ")+".")
	}
	add(render.User, "", it.Query)
	add(render.Assistant, "", it.Reply)
	add(render.Call, it.Pick, it.Arguments)
	add(render.Failure, "", it.Failure)
	if it.BadArguments != "" {
		add(render.Remark, "", "The arguments break the schema: "+it.BadArguments)
	}
	if it.CallInText {
		add(render.Remark, "", "This looks like a call that the server left in the text.")
	}
	return list
}
