package compare

import (
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/render"
)

// transcripts returns the conversations of all the recordings, failures first.
func (c *Comparison) transcripts() render.Transcripts {
	ts := render.Transcripts{Facets: append([]string{"recording"}, c.facets...), Base: c.base().label}
	if c.kind == sweepKind {
		ts.Note = "Only the items on which the recordings disagree are here."
	}
	for _, col := range slices.Backward(c.columns) {
		links := c.linksByCase(col)
		for _, t := range col.transcripts() {
			t.Side, t.Links = col.label, links[t.Title]
			t.Facets = append([]string{col.label}, t.Facets...)
			ts.Entries = append(ts.Entries, t)
		}
	}
	ts.SortFailuresFirst()
	return ts
}

// linksByCase returns the links from a recording's transcripts to the moves of
// their case, and to the edits that concern it.
func (c *Comparison) linksByCase(col *column) map[string][]render.Link {
	links := map[string][]render.Link{}
	for _, v := range c.verdicts {
		if col != c.base() && col.label != v.Recording {
			continue
		}
		for _, m := range v.Moved {
			text := fmt.Sprintf("%s%s: %s → %s", v.Metric, c.inRecording(v.Recording), ratioText(m.Base), ratioText(m.Other))
			links[m.Case] = append(links[m.Case], render.Link{Text: text, Place: placeOfMove(v, m)})
			for _, edit := range m.Edits {
				link := render.Link{Text: "edited" + c.inRecording(v.Recording) + ": " + edit.String(), Place: placeOfEdit(v.Recording, edit)}
				if !slices.Contains(links[m.Case], link) {
					links[m.Case] = append(links[m.Case], link)
				}
			}
		}
	}
	return links
}

// linksOfMove returns the links from a moved case to its conversations and its edits.
func (c *Comparison) linksOfMove(v Verdict, m Move) []render.Link {
	example := exampleOf(m.pairs, v.Metric, m.rose())
	example.Title, example.Side = m.Case, v.Recording
	links := []render.Link{example.Link(m.Case)}
	for _, edit := range m.Edits {
		links = append(links, render.Link{Text: edit.String(), Place: placeOfEdit(v.Recording, edit)})
	}
	return links
}

// diffOf shows one change, with links to the moved cases that it concerns.
func (c *Comparison) diffOf(col *column, change changes.Change) render.Diff {
	diff := change.Diff()
	diff.Place = placeOfEdit(col.label, change.Subject)
	linked := map[string]bool{} // A case may move on several metrics.
	for _, v := range c.verdicts {
		for _, m := range v.Moved {
			if v.Recording == col.label && slices.Contains(m.Edits, change.Subject) && !linked[m.Case] {
				linked[m.Case] = true
				diff.Cases = append(diff.Cases, render.Link{Text: m.Case, Place: placeOfMove(v, m)})
			}
		}
	}
	return diff
}

func placeOfMove(v Verdict, m Move) string {
	return fmt.Sprintf("move %q %q %q", v.Recording, v.Metric, m.Case)
}

func placeOfEdit(recording string, edit changes.Subject) string {
	return fmt.Sprintf("edit %q %q", recording, edit)
}

// exampleOf identifies a conversation that shows how a case moved: one of the
// other recording that failed if the case fell, and one that passed if it rose.
func exampleOf(pairs []pair, metric string, rose bool) render.Transcript {
	for _, p := range pairs {
		before, after := p.base.counts[metric], p.other.counts[metric]
		for _, row := range p.other.rows {
			if passed, applies := row.Metrics[metric]; applies && passed == rose {
				return row.Identity()
			}
		}
		if p.other.rows == nil && before != after && (after.K > 0) == rose {
			return p.other.item.Identity()
		}
	}
	return render.Transcript{}
}
