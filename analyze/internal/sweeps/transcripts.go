package sweeps

import (
	"fmt"
	"strings"

	"github.com/tooltape/tooltape/internal/page"
	"github.com/tooltape/tooltape/internal/plain"
)

func (a *analysis) transcripts() page.Transcripts {
	facets := varied(a.all, axes...)
	t := page.Transcripts{Facets: []string{"outcome"}}
	for _, ax := range facets {
		t.Facets = append(t.Facets, ax.name)
	}
	var passed []page.Transcript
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
			entry.Tone = page.Warning
		}
		t.Entries = append(t.Entries, entry)
	}
	t.Entries = append(t.Entries, passed...)
	return t
}

// Transcript returns the item for a page, with its outcome as the only facet.
func (it *Item) Transcript() page.Transcript {
	t := page.Transcript{
		Title: it.Target, Status: string(it.Outcome), Tone: page.Bad, Reason: plain.Excerpt(it.Reason(), 100),
		Facets: []string{string(it.Outcome)}, Steps: it.steps(),
	}
	if it.Outcome == Correct {
		t.Tone = page.Good
	}
	return t
}

func (it *Item) steps() []page.Step {
	var list []page.Step
	add := func(role page.Role, name, text string) {
		if text != "" {
			list = append(list, page.Step{Role: role, Name: name, Text: text})
		}
	}
	add(page.Remark, "", fmt.Sprintf("Trial %d. The target is tool %d of %d.", it.Key.Trial, it.Position+1, it.Key.Count))
	if len(it.Neighbours) > 0 {
		add(page.Remark, "", "Its neighbours are "+strings.Join(it.Neighbours, ", ")+".")
	}
	add(page.User, "", it.Query)
	add(page.Assistant, "", it.Reply)
	add(page.Call, it.Pick, it.Arguments)
	add(page.Failure, "", it.Failure)
	if it.BadArguments != "" {
		add(page.Remark, "", "The arguments break the schema: "+it.BadArguments)
	}
	if it.CallInText {
		add(page.Remark, "", "This looks like a call that the server left in the text.")
	}
	return list
}
