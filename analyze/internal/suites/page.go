package suites

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/page"
	"github.com/tooltape/tooltape/internal/plain"
	"github.com/tooltape/tooltape/internal/suite"
)

func (s *summary) page() *page.Document {
	run := s.run
	d := &page.Document{Title: strings.TrimSuffix("Routing: "+run.Suite.Server, ": ")}
	cases := groupBy(run.Rows, func(r *Row) string { return r.Case.ID })
	d.Subtitle = strings.TrimPrefix(fmt.Sprintf("%s, %s, %s", plain.Some(run.models()), plain.Count(len(cases), "case"), plain.Count(len(run.Rows), "row")), ", ")

	var headline page.Headline
	for _, name := range s.counted() {
		headline = append(headline, s.Metrics[name].Figure(name))
	}
	d.Add(headline)
	for _, warning := range s.Warnings {
		d.Add(page.Paragraph{Text: warning, Tone: page.Warning})
	}
	d.Add(s.changes()...)
	d.Add(s.sliceTables("Category", s.Categories)...)
	d.Add(s.sliceTables("Mode", s.Modes)...)
	d.Add(s.grid())
	d.Add(s.failures()...)
	d.Add(s.oddities()...)
	d.Add(s.unplaced()...)
	d.Add(page.Heading("Run"), s.facts())
	d.Add(page.Detail{page.Paragraph{Tone: page.Muted, Text: "Intervals are 95% and clustered by case: they say how the model may do on other prompts like these."}})

	transcripts := page.Transcripts{Facets: []string{"outcome", "category", "mode", "rep"}}
	for _, row := range FailuresFirst(run.Rows) {
		transcripts.Entries = append(transcripts.Entries, row.Transcript())
	}
	d.Add(transcripts)
	return d
}

// counted returns pass, the suite's checks, and the other metrics that any case has.
func (s *summary) counted() []string {
	return slices.DeleteFunc(s.run.Suite.Metrics(), func(name string) bool {
		return s.Metrics[name].N == 0 && (name == suite.MetricFirstOK || name == suite.MetricNoForbidden)
	})
}

// sliceTables shows pass for each slice, and keeps the other metrics for the
// formats that have room.
func (s *summary) sliceTables(kind string, parts []slice) []page.Block {
	if len(parts) < 2 {
		return nil
	}
	passes := page.Table{Columns: append(page.Columns(kind), page.Numbers("Rows passed", "Rate", "95% CI")...), BarName: "Passed"}
	others := page.Table{Columns: append(page.Columns(kind), page.Numbers(s.counted()[1:]...)...)}
	for _, part := range parts {
		pass := part.Metrics[suite.MetricPass]
		rate := pass.Cell()
		passes.Add(append(page.Cells(part.Name, page.Ratio(pass.K, pass.N), rate.Text), page.Cell{Text: rate.Aside, Tone: page.Muted})...)
		passes.Bars = append(passes.Bars, float64(pass.K)/float64(max(pass.N, 1)))
		cells := page.Cells(part.Name)
		for _, name := range s.counted()[1:] {
			cell := part.Metrics[name].Cell()
			if m := part.Metrics[name]; m.N > 0 {
				cell.Text = page.Ratio(m.K, m.N)
			}
			cells = append(cells, cell)
		}
		others.Add(cells...)
	}
	blocks := []page.Block{page.Heading("By " + strings.ToLower(kind)), passes}
	if len(others.Columns) > 1 {
		blocks = append(blocks, page.Fold{Summary: "Other metrics by " + strings.ToLower(kind), Blocks: []page.Block{others}})
	}
	return blocks
}

func (s *summary) grid() page.Grid {
	grid := page.Grid{Caption: "Rows passed, by case"}
	for _, mode := range s.Modes {
		grid.Columns = append(grid.Columns, page.Column{Name: mode.Name})
	}
	for _, category := range groupBy(s.run.Rows, Category) {
		for _, rows := range groupBy(category, func(r *Row) string { return r.Case.ID }) {
			line := page.GridRow{Group: rows[0].Case.Category, Label: rows[0].Case.ID, Scores: make([]page.Score, len(grid.Columns))}
			for _, rows := range groupBy(rows, (*Row).CaseTag) {
				line.Scores[slices.Index(grid.Columns, page.Column{Name: string(rows[0].Mode)})] = page.Score(Count(rows, suite.MetricPass))
			}
			grid.Rows = append(grid.Rows, line)
		}
	}
	return grid
}

func (s *summary) facts() page.Facts {
	var facts page.Facts
	if settings := s.Settings; settings != nil {
		asked := fmt.Sprintf("%s, on the %s API", settings.Model, settings.API)
		if settings.Temperature != nil {
			asked += fmt.Sprintf(", at temperature %g", *settings.Temperature)
		}
		if len(settings.ExtraBody) > 0 {
			asked += ", with " + plain.Excerpt(string(settings.ExtraBody), 200)
		}
		facts = append(facts, page.Fact{Name: "Asked for", Value: asked})
	} else {
		all := len(s.run.Log.Conversations)
		placed := fmt.Sprintf("%s of %s", plain.Number(all-s.Unplaced.Conversations), plain.Count(all, "conversation"))
		facts = append(facts, page.Fact{Name: "Placed", Value: placed})
	}
	facts = append(facts, s.Usage.Facts()...)
	if other := s.run.Log.Other; other > 0 {
		facts = append(facts, page.Fact{Name: "Not model calls", Value: plain.Count(other, "request")})
	}
	return facts
}

// FailuresFirst returns the rows that have a conversation, in the order in
// which a reader wants their transcripts.
func FailuresFirst(rows []*Row) []*Row {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r *Row) bool { return len(r.Steps) == 0 })
	order := []Status{Fail, Error, Missing, Stale, Pass}
	slices.SortStableFunc(rows, func(a, b *Row) int { return slices.Index(order, a.Status) - slices.Index(order, b.Status) })
	return rows
}

// Transcript returns the row for a page. Its facets are outcome, category, mode and rep.
func (r *Row) Transcript() page.Transcript {
	t := page.Transcript{
		Title: r.Case.ID, Status: string(r.Status), Reason: r.Reason(), Tone: page.Warning,
		Facets: []string{string(r.Status), Category(r), string(r.Mode), fmt.Sprint(r.Rep)},
	}
	if r.graded() {
		t.Tone = map[Status]page.Tone{Pass: page.Good, Fail: page.Bad}[r.Status]
	}
	note := fmt.Sprintf("Rep %d.", r.Rep)
	if len(r.Flags) > 0 {
		note += fmt.Sprintf(" Flagged %s.", strings.Join(r.Flags, ", "))
	}
	t.Steps = append([]page.Step{{Role: page.Remark, Text: strings.TrimSpace(note + " " + r.Case.Why)}}, r.Steps.Transcript()...)
	return t
}
