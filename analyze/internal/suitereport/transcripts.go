package suitereport

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// Facets names the values by which a reader can filter rows.
func Facets() []string { return []string{"outcome", "category", "mode", "rep"} }

func (s *summary) transcripts() render.Transcripts {
	transcripts := render.Transcripts{Facets: Facets()}
	for _, row := range FailuresFirst(s.run.Rows) {
		t := row.Transcript()
		t.Links = []render.Link{{Text: "All rows of this case", Title: t.Title}}
		transcripts.Entries = append(transcripts.Entries, t)
	}
	return transcripts
}

// FailuresFirst returns the rows that have a conversation: the failures, then
// the rows without a grade, then the passes.
func FailuresFirst(rows []*Row) []*Row {
	rows = lists.Filter(rows, func(r *Row) bool { return len(r.Steps) > 0 })
	order := []Status{Fail, Error, Missing, Stale, Pass}
	slices.SortStableFunc(rows, func(a, b *Row) int { return slices.Index(order, a.Status) - slices.Index(order, b.Status) })
	return rows
}

var toneOfGrade = map[Status]render.Tone{Pass: render.Good, Fail: render.Bad}

// Identity returns as much of the row's transcript as a link to it needs.
func (r *Row) Identity() render.Transcript {
	return render.Transcript{Title: r.Case.ID, Case: r.CaseTag(), Rep: strconv.Itoa(r.Rep)}
}

// Transcript presents the row's conversation on a page, with a value for each of [Facets].
func (r *Row) Transcript() render.Transcript {
	note := fmt.Sprintf("Rep %d.", r.Rep)
	if r.inCrowd() {
		note += fmt.Sprintf(" Among %s.", r.Count)
	}
	if len(r.Flags) > 0 {
		note += fmt.Sprintf(" Flagged %s.", strings.Join(r.Flags, ", "))
	}
	remark := render.Step{Role: render.Remark, Text: strings.TrimSpace(note + " " + r.Case.Why)}
	t := r.Identity()
	t.Status, t.Reason, t.Tone = string(r.Status), r.Reason(), cmp.Or(toneOfGrade[r.Status], render.Warning)
	t.Facets = []string{t.Status, Category(r), string(r.Mode), t.Rep}
	t.Steps = append([]render.Step{remark}, result.Transcript(r.Steps, r.Expected...)...)
	t.Offered = result.Offered(r.Steps)
	return t
}
