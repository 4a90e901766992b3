package sweepreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// mostListed bounds the tables of suspects and failed items.
const mostListed = 100

// detail holds what the terminal leaves out.
func (a *analysis) detail(s *summary) render.ExceptTerminal {
	d := render.ExceptTerminal{render.Heading("In detail")}
	if len(s.Levels) > 0 {
		t := render.Table{Caption: "By level", Columns: slices.Concat(render.Columns("Axis", "Level"), a.rateColumns())}
		for _, l := range s.Levels {
			t.Add(append(render.Cells(l.Axis, l.Level), rateCells(l.Metrics)...)...)
		}
		d = append(d, t)
	}
	if len(s.Positions) > 0 {
		t := render.Table{Caption: "By the target's place in the list", Columns: slices.Concat(render.Columns("Third"), a.rateColumns())}
		for _, p := range s.Positions {
			t.Add(append(render.Cells(p.Third), rateCells(p.Metrics)...)...)
		}
		d = append(d, t)
	}
	d = append(d,
		render.Fold{Summary: "Every cell", Blocks: []render.Block{a.cellTable(s)}},
		render.Fold{Summary: "Outcomes by tool count and similarity", Blocks: []render.Block{outcomeMix(s)}},
		render.Fold{Summary: "Checks that the axes are what they claim", Blocks: checkTables(s.Checks)})
	if n := len(s.Suspects); n > 0 {
		t := render.Table{Columns: slices.Concat(render.Columns("Target", "Cue", "Query"), render.Numbers("Answers")), Note: listed(n)}
		for _, q := range s.Suspects[:min(n, mostListed)] {
			t.Add(render.Cells(q.Target, q.Cue, q.Query, plain.Number(q.Answers))...)
		}
		d = append(d, render.Fold{Summary: fmt.Sprintf("Suspect queries (%s)", plain.Number(n)), Blocks: []render.Block{
			render.Paragraph{Text: "These never led to their target, even when it was offered alone. The fault may be the query's."}, t,
		}})
	}
	if n := len(s.Failures); n > 0 {
		d = append(d, render.Fold{Summary: fmt.Sprintf("Failed items (%s)", plain.Number(n)), Blocks: []render.Block{a.failureTable(n)}})
	}
	return append(render.ExceptTerminal{a.targetGrid()}, d...)
}

func listed(n int) string {
	if n <= mostListed {
		return ""
	}
	return fmt.Sprintf("The first %d of %s. The JSON report has them all.", mostListed, plain.Number(n))
}

func (a *analysis) rateColumns() []render.Column {
	return render.Numbers(a.label(accuracy), a.label(callRate))
}

func rateCells(m metrics) []render.Cell {
	return []render.Cell{m[accuracy.Name].Cell(), m[callRate.Name].Cell()}
}

// tier names a cell's similarity, which the control lacks.
func tier(similarity string) string { return cmp.Or(similarity, "alone") }

func (a *analysis) cellTable(s *summary) render.Table {
	t := render.Table{Columns: slices.Concat(render.Numbers("Tools"), render.Columns("Similarity", "Cue", "Fillers", "Description"),
		render.Numbers("Items"), a.rateColumns(), render.Numbers("Prompt tokens"))}
	trials := slices.ContainsFunc(s.Cells, func(c cellRates) bool { return len(c.Spread) > 0 })
	if trials {
		t.Columns = append(t.Columns, render.Numbers("Accuracy over trials", "Call rate over trials")...)
	}
	if s.Items.Runs > 1 {
		t.Columns = append(t.Columns, render.Columns("Runs")...)
	}
	for _, c := range s.Cells {
		row := slices.Concat(render.Cells(fmt.Sprint(c.Count), tier(c.Similarity), c.Cue, c.Density, c.Description, plain.Number(c.Items)),
			rateCells(c.Metrics), render.Cells(render.None))
		if c.PromptTokens != nil {
			row[len(row)-1].Text = plain.Number(int(math.Round(*c.PromptTokens)))
		}
		for _, rate := range Headline {
			if spread, ok := c.Spread[rate.Name]; ok {
				row = append(row, render.Cell{Text: render.Estimate{Low: spread[0], High: spread[1]}.Range()})
			} else if trials {
				row = append(row, render.Cell{Text: render.None})
			}
		}
		if s.Items.Runs > 1 {
			row = append(row, render.Cell{Text: strings.Trim(fmt.Sprint(c.Runs), "[]")})
		}
		t.Add(row...)
	}
	return t
}

func outcomeMix(s *summary) render.Table {
	t := render.Table{Columns: slices.Concat(render.Numbers("Tools"), render.Columns("Similarity"))}
	for _, c := range s.OutcomeMix {
		t.Add(render.Cells(fmt.Sprint(c.Count), tier(c.Similarity))...)
	}
	for _, outcome := range allOutcomes {
		if slices.ContainsFunc(s.OutcomeMix, func(c cellOutcomes) bool { return c.Outcomes[outcome] > 0 }) {
			t.Columns = append(t.Columns, render.Numbers(string(outcome))...)
			for i, c := range s.OutcomeMix {
				t.Rows[i] = append(t.Rows[i], render.Cell{Text: plain.Number(c.Outcomes[outcome])})
			}
		}
	}
	return t
}

func checkTables(c sweep.Checks) []render.Block {
	cosine := func(x float64) string { return fmt.Sprintf("%.3f", x) }
	tiers := render.Table{Caption: "The target and its neighbours", Note: "This should fall from near to distinct.",
		Columns: slices.Concat(render.Columns("Similarity"), render.Numbers("Cosine"))}
	for _, check := range c.Similarity {
		tiers.Add(render.Cells(check.Similarity, cosine(check.Cosine))...)
	}
	nearest := render.Table{Caption: "The target and the closest other tool, on sparse lists",
		Note:    "Where this rises with the count, the effect of count is partly one of similarity.",
		Columns: slices.Concat(render.Columns("Similarity"), render.Numbers("Tools", "Cosine"))}
	for _, check := range c.Nearest {
		nearest.Add(render.Cells(check.Similarity, fmt.Sprint(check.Count), cosine(check.Cosine))...)
	}
	fillers := render.Table{Caption: "Each filler and the closest other filler, on the largest list", Note: "This should be far higher for crowded than for sparse.",
		Columns: slices.Concat(render.Columns("Fillers"), render.Numbers("Tools", "Cosine"))}
	for _, check := range c.Fillers {
		fillers.Add(render.Cells(check.Density, fmt.Sprint(check.Count), cosine(check.Cosine))...)
	}
	cues := render.Table{Caption: "The query and its target, against the closest sibling", Note: "The target's lead should be smaller for implied than for literal.",
		Columns: slices.Concat(render.Columns("Cue"), render.Numbers("Target", "Sibling"))}
	for _, check := range c.Cues {
		cues.Add(render.Cells(check.Cue, cosine(check.Target), cosine(check.Sibling))...)
	}
	blocks := []render.Block{render.Paragraph{Text: "Each figure is a mean TF-IDF cosine, from 0 (no words shared) to 1 (the same words)."}}
	for _, t := range []render.Table{tiers, nearest, fillers, cues} {
		if len(t.Rows) > 0 {
			blocks = append(blocks, t)
		}
	}
	return blocks
}

func (a *analysis) failureTable(failures int) render.Table {
	t := render.Table{Columns: render.Columns("Target", "Cell", "Query", "Outcome", "What happened"), Note: listed(failures)}
	for _, it := range a.all {
		if it.Outcome != Correct && len(t.Rows) < mostListed {
			cell := strings.ReplaceAll(strings.TrimPrefix(it.Case(), it.Target+".n"), ".", " ")
			if it.Key.Trial > 1 {
				cell += ", trial " + it.Key.Rep()
			}
			t.Add(render.Cells(it.Target, cell, it.Query, string(it.Outcome), plain.Clip(it.Reason(), 160))...)
		}
	}
	return t
}

// targetGrid shows each target's correct answers by tier and count, the worst target first.
func (a *analysis) targetGrid() render.Grid {
	g := render.Grid{Caption: "Correct answers by target"}
	rows, totals := make([]render.GridRow, a.targets), map[string]stats.Count{}
	for _, similar := range groupBy(a.all, bySimilarity) {
		for _, column := range groupBy(similar.items, byCount) {
			g.Columns = append(g.Columns, render.Column{Name: fmt.Sprint(column.cell.Count), Group: tier(similar.cell.Similarity)})
			for i, c := range a.counts(correctOfAnswered, column.items) {
				rows[i].Scores = append(rows[i].Scores, c)
			}
		}
	}
	for _, it := range a.all {
		rows[it.cluster].Label = it.Target
	}
	for i, c := range a.counts(correctOfAnswered, a.all) {
		totals[rows[i].Label] = stats.Count{K: c.K, N: max(c.N, 1)}
	}
	// Ties go by label: the clusters' order would hint at a private catalog's names.
	g.Rows = slices.SortedFunc(slices.Values(rows), func(x, y render.GridRow) int {
		p, q := totals[x.Label], totals[y.Label]
		return cmp.Or(p.K*q.N-q.K*p.N, strings.Compare(x.Label, y.Label))
	})
	return g
}

var correctOfAnswered = Rate{Of: func(it *Item) (bool, bool) { return it.Answered(), it.Outcome == Correct }}
