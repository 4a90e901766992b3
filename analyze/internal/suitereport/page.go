package suitereport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

func (s *summary) page() *render.Document {
	run := s.run
	d := &render.Document{Title: strings.TrimSuffix("Routing: "+run.Suite.Server, ": ")}
	cases := groupBy(run.Rows, func(r *Row) string { return r.Case.ID })
	d.Subtitle = strings.TrimPrefix(fmt.Sprintf("%s, %s, %s", plain.ShortList(run.models()), plain.Count(len(cases), "case"), plain.Count(len(run.Rows), "row")), ", ")

	var headline render.Headline
	for _, name := range s.counted() {
		headline = append(headline, s.Metrics[name].Figure(name))
	}
	d.Add(headline)
	for _, warning := range s.Warnings {
		d.Add(render.Paragraph{Text: warning, Tone: render.Warning})
	}
	d.Add(s.changes()...)
	d.Add(s.sliceTables("Category", s.Categories)...)
	d.Add(s.sliceTables("Mode", s.Modes)...)
	d.Add(s.grid())
	d.Add(s.failures()...)
	d.Add(s.oddities()...)
	d.Add(s.unplaced()...)
	d.Add(render.Heading("Run"), s.facts())
	d.Add(render.ExceptTerminal{render.Paragraph{Tone: render.Muted, Text: "Intervals are 95% and clustered by case: they say how the model may do on other prompts like these."}})

	transcripts := render.Transcripts{Facets: []string{"outcome", "category", "mode", "rep"}}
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
func (s *summary) sliceTables(kind string, parts []slice) []render.Block {
	if len(parts) < 2 {
		return nil
	}
	passes := render.Table{Columns: append(render.Columns(kind), render.Numbers("Rows passed", "Rate", "95% CI")...), BarName: "Passed"}
	others := render.Table{Columns: append(render.Columns(kind), render.Numbers(s.counted()[1:]...)...)}
	for _, part := range parts {
		pass := part.Metrics[suite.MetricPass]
		rate := pass.Cell()
		passes.Add(append(render.Cells(part.Name, render.Ratio(pass.K, pass.N), rate.Text), render.Cell{Text: rate.Aside, Tone: render.Muted})...)
		passes.Bars = append(passes.Bars, float64(pass.K)/float64(max(pass.N, 1)))
		cells := render.Cells(part.Name)
		for _, name := range s.counted()[1:] {
			cell := part.Metrics[name].Cell()
			if m := part.Metrics[name]; m.N > 0 {
				cell.Text = render.Ratio(m.K, m.N)
			}
			cells = append(cells, cell)
		}
		others.Add(cells...)
	}
	blocks := []render.Block{render.Heading("By " + strings.ToLower(kind)), passes}
	if len(others.Columns) > 1 {
		blocks = append(blocks, render.Fold{Summary: "Other metrics by " + strings.ToLower(kind), Blocks: []render.Block{others}})
	}
	return blocks
}

func (s *summary) grid() render.Grid {
	grid := render.Grid{Caption: "Rows passed, by case"}
	for _, mode := range s.Modes {
		grid.Columns = append(grid.Columns, render.Column{Name: mode.Name})
	}
	for _, category := range groupBy(s.run.Rows, Category) {
		for _, rows := range groupBy(category, func(r *Row) string { return r.Case.ID }) {
			line := render.GridRow{Group: rows[0].Case.Category, Label: rows[0].Case.ID, Scores: make([]stats.Count, len(grid.Columns))}
			for _, rows := range groupBy(rows, (*Row).CaseTag) {
				line.Scores[slices.Index(grid.Columns, render.Column{Name: string(rows[0].Mode)})] = Count(rows, suite.MetricPass)
			}
			grid.Rows = append(grid.Rows, line)
		}
	}
	return grid
}

func (s *summary) facts() render.Facts {
	var facts render.Facts
	if settings := s.Settings; settings != nil {
		asked := fmt.Sprintf("%s, on the %s API", settings.Model, settings.API)
		if settings.Temperature != nil {
			asked += fmt.Sprintf(", at temperature %g", *settings.Temperature)
		}
		if len(settings.ExtraBody) > 0 {
			asked += ", with " + plain.Excerpt(string(settings.ExtraBody), 200)
		}
		facts = append(facts, render.Fact{Name: "Asked for", Value: asked})
	} else {
		all := len(s.run.Log.Conversations)
		placed := fmt.Sprintf("%s of %s", plain.Number(all-s.Unplaced.Conversations), plain.Count(all, "conversation"))
		facts = append(facts, render.Fact{Name: "Placed", Value: placed})
	}
	facts = append(facts, result.UsageFacts(s.Usage)...)
	if other := s.run.Log.Other; other > 0 {
		facts = append(facts, render.Fact{Name: "Not model calls", Value: plain.Count(other, "request")})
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
func (r *Row) Transcript() render.Transcript {
	t := render.Transcript{
		Title: r.Case.ID, Status: string(r.Status), Reason: r.Reason(), Tone: render.Warning,
		Facets: []string{string(r.Status), Category(r), string(r.Mode), fmt.Sprint(r.Rep)},
	}
	if r.graded() {
		t.Tone = map[Status]render.Tone{Pass: render.Good, Fail: render.Bad}[r.Status]
	}
	note := fmt.Sprintf("Rep %d.", r.Rep)
	if len(r.Flags) > 0 {
		note += fmt.Sprintf(" Flagged %s.", strings.Join(r.Flags, ", "))
	}
	t.Steps = append([]render.Step{{Role: render.Remark, Text: strings.TrimSpace(note + " " + r.Case.Why)}}, result.Transcript(r.Steps)...)
	return t
}
