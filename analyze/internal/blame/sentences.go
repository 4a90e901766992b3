package blame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/inquiry"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/tally"
)

// guiltyEdits returns the edits of all the case's causes, in ascending order.
func (rec *record) guiltyEdits() (edits []int) {
	for _, cause := range rec.Causes {
		edits = append(edits, cause.Edits...)
	}
	return lists.SortedSet(edits)
}

// byCause groups the cases that have a proved cause, so that those with the same one are told together.
func (r *Report) byCause() [][]*record {
	explained := lists.Filter(r.records, func(rec *record) bool { return len(rec.Causes) > 0 })
	return lists.GroupBy(explained, func(rec *record) string { return fmt.Sprint(rec.needs(), rec.guiltyEdits()) })
}

// findings returns the sentences with which the report begins.
func (r *Report) findings() (blocks []render.Block) {
	for _, group := range r.byCause() {
		blocks = append(blocks, render.Paragraph{Text: r.causeSentence(group), Tone: render.Bad})
	}
	for _, rec := range r.records {
		if rec.Verdict == inquiry.Confirmed && len(rec.Causes) == 0 {
			blocks = append(blocks, render.Paragraph{Text: r.unexplainedSentence(rec), Tone: render.Bad})
		}
	}
	add := func(tone render.Tone, format string, keep func(*record) bool) {
		if names := r.names(keep); names != nil {
			blocks = append(blocks, render.Paragraph{Text: fmt.Sprintf(format, sentenceList(names)), Tone: tone})
		}
	}
	add(render.Neutral, "Unsettled, for lack of fresh rows: %s.",
		func(rec *record) bool { return rec.Verdict == inquiry.Unsettled && rec.CutShort })
	add(render.Neutral, "Unsettled, because fresh rows neither confirmed nor cleared the fall: %s.",
		func(rec *record) bool { return rec.Verdict == inquiry.Unsettled && !rec.CutShort })
	tone := render.Neutral
	if len(blocks) == 0 {
		tone = render.Good
	}
	add(tone, "Cleared, because with fresh rows the fall is under 30 points: %s.", func(rec *record) bool { return rec.Verdict == inquiry.Cleared })
	if len(blocks) == 0 {
		blocks = append(blocks, render.Paragraph{Text: fmt.Sprintf("No case passes less often in %s than in %s.", r.other.Label, r.base.Label), Tone: tone})
	}
	return blocks
}

// causeSentence says which edits broke a group of cases, with the rows that prove it.
func (r *Report) causeSentence(group []*record) string {
	var with, without tally.Count
	var names []string
	for _, rec := range group {
		names = append(names, rec.Label())
		for _, cause := range rec.Causes {
			with, without = with.Plus(cause.With), without.Plus(cause.Without)
		}
	}
	format := "%s broke %s: %s passed with it, %s without."
	switch group[0].needs() {
	case needsAll:
		format = "%s together broke %s: %s passed with them all, %s with one of them reverted."
	case needsAny:
		format = "%s each broke %s: %s passed with them, %s with them all reverted."
	}
	sentence := fmt.Sprintf(format, r.phrases(group[0].guiltyEdits()), sentenceList(names), ratio(with), ratio(without))
	return strings.ToUpper(sentence[:1]) + sentence[1:]
}

// unexplainedSentence tells of a confirmed case that has no proved cause.
func (r *Report) unexplainedSentence(rec *record) string {
	fell := fmt.Sprintf("The fall of %s is confirmed: %s fresh rows passed in %s, %s in %s.",
		rec.Label(), ratio(rec.Base), r.base.Label, ratio(rec.Other), r.other.Label)
	switch {
	case len(rec.Edits) == 0:
		return fell + " The cause is not in the edits, since none of them reaches this case."
	case rec.NotInEdits:
		return fell + " The cause is not in the edits: it still fails with all of them reverted."
	case rec.CutShort:
		return fell + " The search for its cause is not finished."
	}
	return fell + fmt.Sprintf(" No edit could be proved to be the cause in %s.", plain.Count(rec.Rows, "row"))
}

// phrases names one or more edits as the subject of a sentence.
func (r *Report) phrases(edits []int) string {
	changed := lists.Map(edits, func(edit int) changes.Change { return r.patch.Edits[edit].Change })
	reworded := lists.Filter(changed, func(c changes.Change) bool { return c.Subject.Part == changes.Description && c.Kind == changes.Changed })
	if len(changed) > 1 && len(reworded) == len(changed) {
		return "the new descriptions of " + sentenceList(lists.Map(changed, func(c changes.Change) string { return c.Subject.Name }))
	}
	return sentenceList(lists.Map(changed, phrase))
}

// phrase names an edit as the subject of a sentence, such as "the new description of release".
func phrase(c changes.Change) string {
	subject := c.Subject.String()
	switch {
	case c.Kind == changes.Renamed:
		return fmt.Sprintf("renaming %s to %s", c.Before, c.After)
	case c.Kind == changes.Removed:
		return "removing the " + subject
	case slices.Contains([]changes.Part{changes.Setting, changes.Optional}, c.Subject.Part):
		return fmt.Sprintf("changing %s from %s to %s", strings.TrimPrefix(subject, "setting "), plain.Excerpt(c.Before, 40), plain.Excerpt(c.After, 40))
	}
	return "the new " + subject
}

func ratio(c tally.Count) string {
	if c.N == 0 {
		return render.None
	}
	return render.Ratio(c.K, c.N)
}
