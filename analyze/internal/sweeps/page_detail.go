package sweeps

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/grid"
	"github.com/tooltape/tooltape/internal/page"
	"github.com/tooltape/tooltape/internal/plain"
)

// mostListed bounds the tables of suspects and failed items.
const mostListed = 100

// detail holds what the terminal leaves out.
func (a *analysis) detail(s *summary) page.Detail {
	d := page.Detail{page.Heading("In detail")}
	if len(s.Levels) > 0 {
		t := page.Table{Caption: "By level", Columns: slices.Concat(page.Columns("Axis", "Level"), a.rateColumns())}
		for _, l := range s.Levels {
			t.Add(append(page.Cells(l.Axis, l.Level), rateCells(l.Metrics)...)...)
		}
		d = append(d, t)
	}
	if len(s.Positions) > 0 {
		t := page.Table{Caption: "By the target's place in the list", Columns: slices.Concat(page.Columns("Third"), a.rateColumns())}
		for _, p := range s.Positions {
			t.Add(append(page.Cells(p.Third), rateCells(p.Metrics)...)...)
		}
		d = append(d, t)
	}
	d = append(d,
		page.Fold{Summary: "Every cell", Blocks: []page.Block{a.cellTable(s)}},
		page.Fold{Summary: "Outcomes by tool count and similarity", Blocks: []page.Block{outcomeMix(s)}},
		page.Fold{Summary: "Checks that the axes are what they claim", Blocks: checkTables(s.Checks)})
	if n := len(s.Suspects); n > 0 {
		t := page.Table{Columns: slices.Concat(page.Columns("Target", "Cue", "Query"), page.Numbers("Answers")), Note: listed(n)}
		for _, q := range s.Suspects[:min(n, mostListed)] {
			t.Add(page.Cells(q.Target, q.Cue, q.Query, plain.Number(q.Answers))...)
		}
		d = append(d, page.Fold{Summary: fmt.Sprintf("Suspect queries (%s)", plain.Number(n)), Blocks: []page.Block{
			page.Paragraph{Text: "These never led to their target, even when it was offered alone. The fault may be the query's."}, t,
		}})
	}
	if n := len(s.Failures); n > 0 {
		d = append(d, page.Fold{Summary: fmt.Sprintf("Failed items (%s)", plain.Number(n)), Blocks: []page.Block{a.failureTable(n)}})
	}
	return append(page.Detail{a.targetGrid()}, d...)
}

func listed(n int) string {
	if n <= mostListed {
		return ""
	}
	return fmt.Sprintf("The first %d of %s. The JSON report has them all.", mostListed, plain.Number(n))
}

func (a *analysis) rateColumns() []page.Column {
	return page.Numbers(a.label(accuracy), a.label(callRate))
}

func rateCells(m metrics) []page.Cell {
	return []page.Cell{m[accuracy.Name].Cell(), m[callRate.Name].Cell()}
}

// tier names a cell's similarity, which the control lacks.
func tier(similarity string) string { return cmp.Or(similarity, "alone") }

func (a *analysis) cellTable(s *summary) page.Table {
	t := page.Table{Columns: slices.Concat(page.Numbers("Tools"), page.Columns("Similarity", "Cue", "Fillers", "Description"),
		page.Numbers("Items"), a.rateColumns(), page.Numbers("Prompt tokens"))}
	trials := slices.ContainsFunc(s.Cells, func(c cellRates) bool { return len(c.Spread) > 0 })
	if trials {
		t.Columns = append(t.Columns, page.Numbers("Accuracy over trials", "Call rate over trials")...)
	}
	if s.Items.Runs > 1 {
		t.Columns = append(t.Columns, page.Columns("Runs")...)
	}
	for _, c := range s.Cells {
		row := slices.Concat(page.Cells(fmt.Sprint(c.Count), tier(c.Similarity), c.Cue, c.Density, c.Description, plain.Number(c.Items)),
			rateCells(c.Metrics), page.Cells(page.None))
		if c.PromptTokens != nil {
			row[len(row)-1].Text = plain.Number(int(math.Round(*c.PromptTokens)))
		}
		for _, rate := range Headline {
			if spread, ok := c.Spread[rate.Name]; ok {
				row = append(row, page.Cell{Text: page.Estimate{Low: spread[0], High: spread[1]}.Range()})
			} else if trials {
				row = append(row, page.Cell{Text: page.None})
			}
		}
		if s.Items.Runs > 1 {
			row = append(row, page.Cell{Text: strings.Trim(fmt.Sprint(c.Runs), "[]")})
		}
		t.Add(row...)
	}
	return t
}

func outcomeMix(s *summary) page.Table {
	t := page.Table{Columns: slices.Concat(page.Numbers("Tools"), page.Columns("Similarity"))}
	for _, c := range s.OutcomeMix {
		t.Add(page.Cells(fmt.Sprint(c.Count), tier(c.Similarity))...)
	}
	for _, outcome := range allOutcomes {
		if slices.ContainsFunc(s.OutcomeMix, func(c cellOutcomes) bool { return c.Outcomes[outcome] > 0 }) {
			t.Columns = append(t.Columns, page.Numbers(string(outcome))...)
			for i, c := range s.OutcomeMix {
				t.Rows[i] = append(t.Rows[i], page.Cell{Text: plain.Number(c.Outcomes[outcome])})
			}
		}
	}
	return t
}

func checkTables(c grid.Checks) []page.Block {
	cosine := func(x float64) string { return fmt.Sprintf("%.3f", x) }
	tiers := page.Table{Caption: "The target and its neighbours", Note: "This should fall from near to distinct.",
		Columns: slices.Concat(page.Columns("Similarity"), page.Numbers("Cosine"))}
	for _, check := range c.Similarity {
		tiers.Add(page.Cells(check.Similarity, cosine(check.Cosine))...)
	}
	nearest := page.Table{Caption: "The target and the closest other tool, on sparse lists",
		Note:    "Where this rises with the count, the effect of count is partly one of similarity.",
		Columns: slices.Concat(page.Columns("Similarity"), page.Numbers("Tools", "Cosine"))}
	for _, check := range c.Nearest {
		nearest.Add(page.Cells(check.Similarity, fmt.Sprint(check.Count), cosine(check.Cosine))...)
	}
	fillers := page.Table{Caption: "Each filler and the closest other filler, on the largest list", Note: "This should be far higher for crowded than for sparse.",
		Columns: slices.Concat(page.Columns("Fillers"), page.Numbers("Tools", "Cosine"))}
	for _, check := range c.Fillers {
		fillers.Add(page.Cells(check.Density, fmt.Sprint(check.Count), cosine(check.Cosine))...)
	}
	cues := page.Table{Caption: "The query and its target, against the closest sibling", Note: "The target's lead should be smaller for implied than for literal.",
		Columns: slices.Concat(page.Columns("Cue"), page.Numbers("Target", "Sibling"))}
	for _, check := range c.Cues {
		cues.Add(page.Cells(check.Cue, cosine(check.Target), cosine(check.Sibling))...)
	}
	blocks := []page.Block{page.Paragraph{Text: "Each figure is a mean TF-IDF cosine, from 0 (no words shared) to 1 (the same words)."}}
	for _, t := range []page.Table{tiers, nearest, fillers, cues} {
		if len(t.Rows) > 0 {
			blocks = append(blocks, t)
		}
	}
	return blocks
}

func (a *analysis) failureTable(failures int) page.Table {
	t := page.Table{Columns: page.Columns("Target", "Cell", "Query", "Outcome", "What happened"), Note: listed(failures)}
	for _, it := range a.all {
		if it.Outcome != Correct && len(t.Rows) < mostListed {
			cell := strings.ReplaceAll(strings.TrimPrefix(it.Case(), it.Target+".n"), ".", " ")
			if it.Key.Trial > 1 {
				cell += ", trial " + it.Key.Rep()
			}
			t.Add(page.Cells(it.Target, cell, it.Query, string(it.Outcome), plain.Clip(it.Reason(), 160))...)
		}
	}
	return t
}

// targetGrid shows each target's correct answers by tier and count, the worst target first.
func (a *analysis) targetGrid() page.Grid {
	g := page.Grid{Caption: "Correct answers by target"}
	rows, totals := make([]page.GridRow, a.targets), map[string]stats.Count{}
	for _, similar := range groupBy(a.all, bySimilarity) {
		for _, column := range groupBy(similar.items, byCount) {
			g.Columns = append(g.Columns, page.Column{Name: fmt.Sprint(column.cell.Count), Group: tier(similar.cell.Similarity)})
			for i, c := range a.counts(correctOfAnswered, column.items) {
				rows[i].Scores = append(rows[i].Scores, page.Score(c))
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
	g.Rows = slices.SortedFunc(slices.Values(rows), func(x, y page.GridRow) int {
		p, q := totals[x.Label], totals[y.Label]
		return cmp.Or(p.K*q.N-q.K*p.N, strings.Compare(x.Label, y.Label))
	})
	return g
}

var correctOfAnswered = Rate{Of: func(it *Item) (bool, bool) { return it.Answered(), it.Outcome == Correct }}
