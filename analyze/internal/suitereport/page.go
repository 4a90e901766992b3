package suitereport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

const intervalsNote = "Intervals are 95% and clustered by case: they say how the model may do on other prompts like these."

// page builds the document from which the text, Markdown and HTML reports are written.
func (s *summary) page() *render.Document {
	d := &render.Document{Title: strings.TrimSuffix("Routing: "+s.run.Suite.Server, ": "), Subtitle: s.subtitle()}
	var headline render.Headline
	for _, name := range s.shownMetrics() {
		headline = append(headline, s.Metrics[name].Figure(name))
	}
	finding := strings.Join(lists.NonEmpty(s.crowdFinding(), s.finding()), " ")
	d.Add(render.Paragraph{Text: finding}, headline)
	d.Warn(s.Warnings)
	d.Add(slices.Concat(
		s.changeList(),
		s.crowdBlocks(),
		s.groupTables("Category", s.Categories),
		s.groupTables("Mode", s.Modes),
		[]render.Block{s.caseGrid()},
		s.searchBlocks(),
		s.problemLists(),
		s.forbiddenTable(),
		s.flagList(),
		s.unplacedList(),
	)...)
	d.Add(
		render.Heading("Terms"),
		Terms(s.run.Suite, s.shownMetrics()),
		render.Heading("Run"),
		s.facts(),
		render.ExceptTerminal{render.Paragraph{Tone: render.Muted, Text: intervalsNote}},
		s.transcripts(),
	)
	return d
}

// subtitle returns, for example, "gpt-4o, 6 cases, 18 rows".
func (s *summary) subtitle() string {
	cases := lists.GroupBy(s.run.Rows, caseID)
	text := fmt.Sprintf("%s, %s, %s", plain.ShortList(s.run.models()), plain.Count(len(cases), "case"), plain.Count(len(s.run.Rows), "row"))
	return strings.TrimPrefix(text, ", ") // The model's name may be unknown.
}

// shownMetrics returns the metrics that the page shows, with pass first. It
// leaves out a built-in grader's metric, such as first_ok, if no row counts
// towards it.
func (s *summary) shownMetrics() []string {
	return slices.DeleteFunc(s.run.Suite.Metrics(), func(name string) bool {
		isCheck := slices.ContainsFunc(s.run.Suite.Checks, func(c suite.Check) bool { return c.Name == name })
		return s.Metrics[name].N == 0 && name != suite.MetricPass && !isCheck
	})
}

// groupTables shows the pass rate of each category or mode. The other metrics go
// in a second table, which is folded away. A single group needs no table.
func (s *summary) groupTables(kind string, groups []group) []render.Block {
	if len(groups) < 2 {
		return nil
	}
	blocks := []render.Block{render.Heading("By " + strings.ToLower(kind)), passTable(kind, groups)}
	if others := s.shownMetrics()[1:]; len(others) > 0 {
		blocks = append(blocks, render.Fold{
			Summary: "Other metrics by " + strings.ToLower(kind),
			Blocks:  []render.Block{metricTable(kind, groups, others)},
		})
	}
	return blocks
}

func passTable(kind string, groups []group) render.Table {
	table := render.Table{Columns: append(render.Columns(kind), render.Numbers("Rows passed", "Rate", "95% CI")...), BarName: "Passed"}
	for _, g := range groups {
		pass := g.Metrics[suite.MetricPass]
		rate := pass.Cell()
		table.Add(
			render.Cell{Text: g.Name},
			render.Cell{Text: render.Ratio(pass.K, pass.N)},
			render.Cell{Text: rate.Text},
			render.Cell{Text: rate.Aside, Tone: render.Muted},
		)
		table.Bars = append(table.Bars, float64(pass.K)/float64(max(pass.N, 1)))
	}
	return table
}

func metricTable(kind string, groups []group, metrics []string) render.Table {
	table := render.Table{Columns: append(render.Columns(kind), render.Numbers(metrics...)...)}
	for _, g := range groups {
		cells := render.Cells(g.Name)
		for _, name := range metrics {
			cell := g.Metrics[name].Cell()
			if m := g.Metrics[name]; m.N > 0 {
				cell.Text = render.Ratio(m.K, m.N)
			}
			cells = append(cells, cell)
		}
		table.Add(cells...)
	}
	return table
}

// caseGrid shows how many rows passed, with a line for each case and a column
// for each mode at each count.
func (s *summary) caseGrid() render.Grid {
	grid := render.Grid{Caption: "Rows passed, by case"}
	type column struct {
		mode  string
		count suite.Count
	}
	columns := lists.Map(s.Modes, func(mode group) column { return column{mode.Name, suite.Alone} })
	grid.Columns = lists.Map(columns, func(c column) render.Column { return render.Column{Name: c.mode} })
	for _, rows := range s.run.byCount() {
		for _, mode := range s.Modes {
			if count := rows[0].Count; count != suite.Alone {
				columns = append(columns, column{mode.Name, count})
				grid.Columns = append(grid.Columns, render.Column{Name: mode.Name, Group: count.String()})
			}
		}
	}
	for _, category := range lists.GroupBy(s.run.Rows, Category) {
		for _, rows := range lists.GroupBy(category, caseID) {
			var scores []stats.Count
			for _, c := range columns {
				inColumn := lists.Filter(rows, func(r *Row) bool { return modeName(r) == c.mode && r.Count == c.count })
				scores = append(scores, Count(inColumn, suite.MetricPass))
			}
			grid.Rows = append(grid.Rows, render.GridRow{Group: rows[0].Case.Category, Label: rows[0].Case.ID, Scores: scores})
		}
	}
	return grid
}

// facts says how the recording was made and what it used.
func (s *summary) facts() render.Facts {
	facts := slices.Concat(render.Facts{s.origin()}, s.crowdFacts(), result.UsageFacts(s.Usage))
	if s.run.Log.Other > 0 {
		facts = append(facts, render.Fact{Name: "Not model calls", Value: plain.Count(s.run.Log.Other, "request")})
	}
	return facts
}

// origin gives the settings of a recording that eval made. For any other
// recording, it says how many conversations belong to a case.
func (s *summary) origin() render.Fact {
	if s.Settings == nil {
		all := len(s.run.Log.Conversations)
		placed := all - s.Unplaced.Conversations
		return render.Fact{Name: "Placed", Value: plain.Number(placed) + " of " + plain.Count(all, "conversation")}
	}
	text := fmt.Sprintf("%s, on the %s API", s.Settings.Model, s.Settings.API)
	if s.Settings.Temperature != nil {
		text += fmt.Sprintf(", at temperature %g", *s.Settings.Temperature)
	}
	if len(s.Settings.ExtraBody) > 0 {
		text += ", with " + plain.Excerpt(string(s.Settings.ExtraBody), 200)
	}
	return render.Fact{Name: "Asked for", Value: text}
}
