package blame

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/inquiry"
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// page builds the report for people: the findings, then for each cause its word
// diff and a failing conversation beside a passing one, then the counts.
func (r *Report) page() *render.Document {
	d := &render.Document{
		Title:    fmt.Sprintf("%s against %s", r.other.Label, r.base.Label),
		Subtitle: fmt.Sprintf("%s, %s, %s", r.other.plan.Settings.Model, plain.Count(len(r.patch.Edits), "edit"), plain.Count(r.rows, "fresh row")),
	}
	d.Add(r.findings()...)
	if r.showsGate {
		d.Add(r.gateLine())
		d.Add(r.gateAdvice()...)
	}
	d.Warn(r.warnings())
	for _, group := range r.byCause() {
		d.Add(r.causeSection(group)...)
	}
	for _, rec := range r.records {
		if rec.Verdict == inquiry.Confirmed && len(rec.Causes) == 0 {
			d.Add(render.Heading("What " + rec.Label() + " does"))
			d.Add(r.sideBySide(rec, inquiry.Version{Base: true}, "In "+r.other.Label, "In "+r.base.Label))
		}
	}
	if len(r.records) > 0 {
		d.Add(render.Heading("Suspects"), r.suspectTable())
	}
	_, notCompared := r.comparison.Unjudged()
	d.Add(notCompared...)
	if r.usage.Requests > 0 {
		d.Add(render.Fold{Summary: "Fresh rows", Section: true, Blocks: []render.Block{result.UsageFacts(r.usage)}}, r.transcripts())
	}
	return d
}

func (r *Report) gateLine() render.Paragraph {
	if failures := r.gateFailures(); len(failures) > 0 {
		return render.Paragraph{Text: fmt.Sprintf("Gate failed: %s.", strings.Join(failures, "; ")), Tone: render.Bad}
	}
	if accepted := r.names(r.isAccepted); accepted != nil {
		return render.Paragraph{Text: fmt.Sprintf("Gate passed, with the fall of %s accepted.", sentenceList(accepted))}
	}
	return render.Paragraph{Text: "Gate passed: no regression found.", Tone: render.Good}
}

// gateAdvice says what to do about a gate that fails with no confirmed case to fix.
func (r *Report) gateAdvice() []render.Block {
	doubtful := r.names(func(rec *record) bool { return rec.Verdict == inquiry.Unsettled && !rec.CutShort && !r.isAccepted(rec) })
	notCleared := r.names(func(rec *record) bool { return rec.Verdict != inquiry.Cleared })
	switch {
	case len(r.gateFailures()) == 0:
		return nil
	case doubtful != nil:
		return []render.Block{render.Paragraph{Text: "An unsettled case may be flaky or may be worse. " +
			"To weigh it again, record both sides with more --reps; to let it through, use --accept."}}
	case notCleared == nil && r.comparison.Verdicts()[0].Verdict == stats.Regressed:
		return []render.Block{render.Paragraph{Text: "No single case is to blame, but over all cases the recorded rows pass less often. " +
			"Either many cases slipped a little, or the recording was unlucky. " +
			"`tooltape compare` lists the cases and the edits, and more --reps on both sides will tell which it is."}}
	}
	return nil
}

// causeSection shows the edits that broke a group of cases, and what they did to the first few.
func (r *Report) causeSection(group []*record) []render.Block {
	const maxShown = 3
	names := lists.Map(group, func(rec *record) string { return rec.Label() })
	blocks := []render.Block{render.Heading("What broke " + sentenceList(names))}
	edits := group[0].guiltyEdits()
	for _, edit := range edits {
		blocks = append(blocks, r.patch.Edits[edit].Diff())
	}
	if group[0].needs() == needsAll {
		blocks = append(blocks, r.proofTable(group))
	}
	for _, rec := range group[:min(len(group), maxShown)] {
		reverted := rec.Causes[0].Edits
		with, without := "With the edit", "Without it"
		if len(edits) > 1 {
			with, without = "With the edits", "Without them"
		}
		if len(reverted) < len(edits) {
			without = "Reverted: " + r.subjects(reverted)
		}
		blocks = append(blocks, r.sideBySide(rec, inquiry.Version{Reverted: reverted}, with, without))
	}
	return blocks
}

// proofTable shows how much it helps to revert each of several edits by itself.
func (r *Report) proofTable(group []*record) render.Table {
	t := render.Table{Columns: append(render.Columns("Case", "Edit"), render.Numbers("With it", "Without")...)}
	for _, rec := range group {
		for _, cause := range rec.Causes {
			t.Add(render.Cells(rec.Label(), r.subjects(cause.Edits), ratio(cause.With), ratio(cause.Without))...)
		}
	}
	return t
}

// sideBySide shows a failing fresh row of the second plan beside a passing row of another version.
func (r *Report) sideBySide(rec *record, better inquiry.Version, failingTitle, passingTitle string) render.Table {
	failing := typicalRow(rec.fresh[r.nameOf(inquiry.Version{})], suitereport.Fail)
	passing := typicalRow(rec.fresh[r.nameOf(better)], suitereport.Pass)
	t := render.Table{Caption: rec.Label() + ": " + plain.Excerpt(rec.Case.Prompt, 300), Columns: render.Columns(failingTitle, passingTitle)}
	left, right := linesOf(failing), linesOf(passing)
	for i := range max(len(left), len(right)) {
		cells := make([]render.Cell, 2)
		for column, lines := range [][]string{left, right} {
			if i < len(lines) {
				cells[column].Text = lines[i]
			}
		}
		t.Add(cells...)
	}
	t.Add(render.Cell{Text: "FAIL " + failing.Reason(), Tone: render.Bad}, render.Cell{Text: "PASS", Tone: render.Good})
	return t
}

// typicalRow returns a row with the status that made the most common series of
// calls. There is such a row, since a bet gains only on a pass beside a failure.
func typicalRow(rows []*suitereport.Row, status suitereport.Status) *suitereport.Row {
	rows = lists.Filter(rows, func(row *suitereport.Row) bool { return row.Status == status })
	alike := lists.GroupBy(rows, func(row *suitereport.Row) string { return row.Steps.Trajectory() })
	return slices.MaxFunc(alike, func(a, b []*suitereport.Row) int { return len(a) - len(b) })[0]
}

// lineLabels has the steps of a conversation that follow its prompt.
var lineLabels = map[render.Role]string{
	render.Assistant: "says", render.Call: "calls", render.Search: "searches", render.Result: "gets", render.Failure: "error:",
	render.Refusal: "refuses:",
}

// linesOf sums up each step after a row's prompt in a short line.
func linesOf(row *suitereport.Row) (lines []string) {
	for _, step := range row.Transcript().Steps {
		if step.Role == render.User {
			lines = nil // What came before was the case's history.
		}
		label, shown := lineLabels[step.Role]
		if step.Role == render.Call || step.Role == render.Search {
			label += " " + step.Name
		}
		if shown {
			lines = append(lines, plain.Excerpt(label+" "+step.Text, 160))
		}
	}
	return lines
}

var verdictTones = map[inquiry.Verdict]render.Tone{inquiry.Confirmed: render.Bad, inquiry.Unsettled: render.Warning}

func (r *Report) suspectTable() render.Table {
	t := render.Table{
		Columns: slices.Concat(render.Columns("Case", "Verdict"), render.Numbers("Recorded", "Fresh", "Rows")),
		Note:    fmt.Sprintf("Passes in %s → %s. Rows also counts those spent on finding the cause.", r.base.Label, r.other.Label),
	}
	for _, rec := range r.records {
		cells := render.Cells(rec.Label(), string(rec.Verdict),
			ratio(rec.Suspect.Base)+" → "+ratio(rec.Suspect.Other),
			ratio(rec.Base)+" → "+ratio(rec.Other),
			plain.Number(rec.Rows))
		cells[0].Link = &render.Link{Title: rec.Label()}
		cells[1].Tone = verdictTones[rec.Verdict]
		if r.isAccepted(rec) {
			cells[1].Text += ", accepted"
		}
		t.Add(cells...)
	}
	return t
}

// transcripts returns every fresh conversation, for the HTML report.
func (r *Report) transcripts() render.Transcripts {
	ts := render.Transcripts{Base: r.base.Label, Facets: []string{"version", "outcome"}}
	for _, rec := range r.records {
		for _, name := range slices.Sorted(maps.Keys(rec.fresh)) {
			for _, row := range rec.fresh[name] {
				t := row.Transcript()
				t.Title, t.Side = rec.Label(), r.describe(rec.versions[name])
				t.Facets = []string{t.Side, string(row.Status)}
				ts.Entries = append(ts.Entries, t)
			}
		}
	}
	ts.SortFailuresFirst()
	return ts
}

func (r *Report) describe(v inquiry.Version) string {
	switch {
	case v.Base:
		return r.base.Label
	case len(v.Reverted) == 0:
		return r.other.Label
	}
	return "reverted: " + r.subjects(v.Reverted)
}

func (r *Report) subjects(edits []int) string {
	return sentenceList(lists.Map(edits, func(edit int) string { return r.patch.Edits[edit].Subject.String() }))
}
