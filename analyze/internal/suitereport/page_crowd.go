package suitereport

import (
	"cmp"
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

const curveNote = "Change and p pair each row with the same row alone. The test is two-sided and goes by case, " +
	"so it cannot mark fewer than 6 changed cases. * means p is at most 0.05 after Holm's correction."

// phrase returns "alone" or, for example, "among 32 tools".
func (p curvePoint) phrase() string {
	if p.Control {
		return "alone"
	}
	return "among " + plain.Count(p.Count, "tool")
}

// crowdFinding says what the crowd did at the count where it did most harm. It
// returns "" if no count can be compared with the control.
func (s *summary) crowdFinding() string {
	compared := lists.Filter(s.Counts, func(p curvePoint) bool { return p.Change != nil })
	if len(compared) == 0 {
		return ""
	}
	slices.Reverse(compared) // so that a tie goes to the larger count
	worst := slices.MinFunc(compared, func(a, b curvePoint) int { return cmp.Compare(a.Change.Difference, b.Change.Difference) })
	change := worst.Change
	finding := fmt.Sprintf("The pass rate is %s alone and %s %s", render.Percent(change.Alone.Rate()), render.Percent(change.InCrowd.Rate()), worst.phrase())
	switch {
	case change.Marked:
		finding += fmt.Sprintf(", which is unlikely to be chance (p = %.2g).", change.P)
	case change.Difference != 0:
		finding += fmt.Sprintf(", which could be chance (p = %.2g).", change.P)
	default:
		finding += "."
	}
	if len(s.TakenBy) == 0 {
		return finding + " No foreign tool took a case."
	}
	cases := lists.SortedSet(lists.Map(s.TakenBy, func(t taking) string { return t.Case }))
	tools := lists.SortedSet(lists.Map(s.TakenBy, func(t taking) string { return t.Tool }))
	return fmt.Sprintf("%s %s went to %s.", finding, plain.Count(len(cases), "case"), plain.ShortList(tools))
}

// crowdBlocks shows the curve, and which foreign tool took which case.
func (s *summary) crowdBlocks() []render.Block {
	if len(s.Counts) == 0 {
		return nil
	}
	blocks := []render.Block{render.Heading("In a crowd"), s.curveChart(), s.curveTable()}
	if len(s.Modes) > 1 {
		blocks = append(blocks, s.curveByMode())
	}
	var takings render.List = lists.Map(s.TakenBy, taking.item)
	return append(blocks, takings.Section("Taken by foreign tools", maxShown)...)
}

// passIn returns the pass rate of one mode. It has no trials if the mode did not run at this count.
func (p curvePoint) passIn(mode string) result.Metric {
	for _, g := range p.Modes {
		if g.Name == mode {
			return g.Metrics[suite.MetricPass]
		}
	}
	return result.Metric{}
}

func (s *summary) curveChart() render.Chart {
	chart := render.Chart{Title: "Pass rate", XLabel: "Tools offered"}
	for _, mode := range s.Modes {
		series := render.Series{Name: mode.Name}
		for _, p := range s.Counts {
			if rate := p.passIn(mode.Name).Estimate(); rate != nil {
				series.Points = append(series.Points, render.Point{X: p.Count, Rate: *rate})
			}
		}
		if len(series.Points) > 0 {
			chart.Series = append(chart.Series, series)
		}
	}
	return chart
}

func (p curvePoint) label() render.Cell {
	if p.Control {
		return render.Cell{Text: plain.Number(p.Count) + " (alone)"}
	}
	return render.Cell{Text: plain.Number(p.Count)}
}

func (s *summary) curveTable() render.Table {
	table := render.Table{Columns: append(render.Columns("Tools"), render.Numbers("Rows passed", "Rate", "Change", "p")...)}
	var effects []*stats.Effect
	for _, p := range s.Counts {
		pass := p.Metrics[suite.MetricPass]
		cells := []render.Cell{p.label(), {Text: render.Ratio(pass.K, pass.N)}, pass.Cell()}
		if p.Change != nil {
			pValue := render.Cell{Text: fmt.Sprintf("%.2g", p.Change.P)}
			if p.Change.Marked {
				pValue.Text += " *"
			}
			cells = append(cells, render.DifferenceCell(result.Difference(p.Change.estimate)), pValue)
			effects = append(effects, p.Change.estimate)
		}
		table.Add(cells...)
	}
	table.Note = strings.Join(lists.NonEmpty(curveNote, result.IntervalNote(effects, "cases")), " ")
	return table
}

func (s *summary) curveByMode() render.Table {
	modes := lists.Map(s.Modes, func(mode group) string { return mode.Name })
	table := render.Table{Caption: "Pass rate in each mode", Columns: append(render.Columns("Tools"), render.Numbers(modes...)...)}
	for _, p := range s.Counts {
		rates := lists.Map(modes, func(mode string) render.Cell { return p.passIn(mode).Cell() })
		table.Add(append([]render.Cell{p.label()}, rates...)...)
	}
	return table
}

// item puts the foreign tool's description beside those of the expected tools.
func (t taking) item() render.Item {
	describe := func(role, name, description string) string {
		return fmt.Sprintf("%s %s: %s", role, name, cmp.Or(plain.Excerpt(description, 400), "(no description)"))
	}
	lines := []string{"prompt: " + plain.Excerpt(t.prompt, 400), describe("called", t.Tool, t.Description)}
	for _, tool := range t.Expected {
		lines = append(lines, describe("expected", tool.Name, tool.Description))
	}
	counts := plain.List(lists.Map(t.Counts, plain.Number), "and")
	return render.Item{
		Text: fmt.Sprintf("%s, of %s, took %s in %s, among %s tools; alone it passes %s",
			t.Tool, t.Server, t.Case, plain.Count(t.Rows, "row"), counts, render.Ratio(t.Alone.K, t.Alone.N)),
		Lines: lines,
	}
}

// crowdFacts names the servers of the crowd, and its seed.
func (s *summary) crowdFacts() render.Facts {
	if len(s.Counts) == 0 {
		return nil
	}
	crowd, sizes := s.run.Suite.Crowd, map[string]int{}
	for _, tool := range crowd.Tools {
		sizes[tool.Server]++
	}
	servers := lists.Map(plain.ByCount(sizes), func(server string) string { return server + " (" + plain.Count(sizes[server], "tool") + ")" })
	return render.Facts{{Name: "Crowd", Value: fmt.Sprintf("%s, drawn with seed %d", plain.ShortList(servers), crowd.Seed)}}
}
