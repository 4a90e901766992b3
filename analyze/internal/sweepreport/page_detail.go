package sweepreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// maxListed is the most rows in the tables of suspect queries and failed items.
const maxListed = 100

// detail returns the part of the report that the terminal does not show.
func (a *analysis) detail(s *summary) render.ExceptTerminal {
	d := render.ExceptTerminal{a.targetGrid(), render.Heading("In detail")}
	if len(s.Levels) > 0 {
		d = append(d, render.Table{
			Caption: "By level",
			Columns: slices.Concat(render.Columns("Axis", "Level"), a.rateColumns()),
			Rows: lists.Map(s.Levels, func(l levelRates) []render.Cell {
				return slices.Concat(render.Cells(l.Axis, l.Level), rateCells(l.Metrics))
			}),
		})
	}
	if len(s.Positions) > 0 {
		d = append(d, render.Table{
			Caption: "By the target's place in the list",
			Columns: slices.Concat(render.Columns("Third"), a.rateColumns()),
			Rows: lists.Map(s.Positions, func(p positionRates) []render.Cell {
				return slices.Concat(render.Cells(p.Third), rateCells(p.Metrics))
			}),
		})
	}
	d = append(d,
		render.Fold{Summary: "Every cell", Blocks: []render.Block{a.cellTable(s)}},
		render.Fold{Summary: "Outcomes by tool count and similarity", Blocks: []render.Block{outcomeMix(s)}},
		render.Fold{Summary: "Checks that each axis varies what it should", Blocks: checkTables(s.Checks)})
	if len(s.Suspects) > 0 {
		d = append(d, suspectList(s.Suspects))
	}
	if len(s.Failures) > 0 {
		d = append(d, a.failureList())
	}
	return d
}

func suspectList(suspects []suspect) render.Fold {
	columns := slices.Concat(render.Columns("Target", "Cue", "Query"), render.Numbers("Answers"))
	row := func(q suspect) []render.Cell { return render.Cells(q.Target, q.Cue, q.Query, plain.Number(q.Answers)) }
	return render.Fold{Summary: fmt.Sprintf("Suspect queries (%s)", plain.Number(len(suspects))), Blocks: []render.Block{
		render.Paragraph{Text: "The model never called the target for these queries, even when it was the only tool. The queries may be at fault."},
		shortTable(columns, suspects, row),
	}}
}

func (a *analysis) failureList() render.Fold {
	columns := render.Columns("Target", "Cell", "Query", "Outcome", "What happened")
	return render.Fold{
		Summary: fmt.Sprintf("Failed items (%s)", a.countApart((*Item).failed, plain.Number)),
		Blocks:  []render.Block{shortTable(columns, a.failedItems(), failureRow)},
	}
}

func failureRow(it *Item) []render.Cell {
	// The id "get_forecast.n8.near.literal" gives "8 near literal".
	cell := strings.ReplaceAll(strings.TrimPrefix(it.Case(), it.Target+".n"), ".", " ")
	if it.Key.Trial > 1 {
		cell += ", trial " + it.Key.Rep()
	}
	cells := render.Cells(it.Target, cell, it.Query, string(it.Outcome), plain.Clip(it.Reason(), 160))
	cells[0].Link = new(it.Identity().Link(it.Target))
	return cells
}

// shortTable returns a table of the first maxListed entries, with a note if
// there are more.
func shortTable[T any](columns []render.Column, entries []T, row func(T) []render.Cell) render.Table {
	t := render.Table{Columns: columns, Rows: lists.Map(entries[:min(len(entries), maxListed)], row)}
	if len(entries) > maxListed {
		t.Note = fmt.Sprintf("The first %d of %s. The JSON report has them all.", maxListed, plain.Number(len(entries)))
	}
	return t
}

func (a *analysis) rateColumns() []render.Column {
	return render.Numbers(a.label(accuracy), a.label(callRate))
}

func rateCells(m metrics) []render.Cell {
	return []render.Cell{m[accuracy.Name].Cell(), m[callRate.Name].Cell()}
}

// levelLabels returns a cell's level on each axis. The control has no
// similarity, so its label there is "alone".
func levelLabels(cell sweep.Cell, axes ...*sweep.Axis) []string {
	return lists.Map(axes, func(axis *sweep.Axis) string { return cmp.Or(cell.Level(axis), "alone") })
}

func axisColumn(axis *sweep.Axis) render.Column {
	return render.Column{Name: axis.Heading, Numeric: axis.Words == nil}
}

func (a *analysis) cellTable(s *summary) render.Table {
	axes := a.columnAxes()
	t := render.Table{Columns: slices.Concat(lists.Map(axes, axisColumn), render.Numbers("Items"), a.rateColumns(), render.Numbers("Prompt tokens"))}
	severalTrials := slices.ContainsFunc(s.Cells, func(c cellRates) bool { return len(c.Spread) > 0 })
	if severalTrials {
		t.Columns = append(t.Columns, render.Numbers("Accuracy over trials", "Call rate over trials")...)
	}
	if s.Items.Runs > 1 {
		t.Columns = append(t.Columns, render.Columns("Runs")...)
	}
	for _, c := range s.Cells {
		tokens := render.None
		if c.PromptTokens != nil {
			tokens = plain.Number(int(math.Round(*c.PromptTokens)))
		}
		row := slices.Concat(render.Cells(levelLabels(c.Cell, axes...)...), render.Cells(plain.Number(c.Items)),
			rateCells(c.Metrics), render.Cells(tokens))
		for _, rate := range Headline {
			if spread, ok := c.Spread[rate.Name]; ok {
				row = append(row, render.Cell{Text: render.Estimate{Low: spread[0], High: spread[1]}.Range()})
			} else if severalTrials {
				row = append(row, render.Cell{Text: render.None})
			}
		}
		if s.Items.Runs > 1 {
			row = append(row, render.Cell{Text: strings.Join(lists.Map(c.Runs, strconv.Itoa), " ")})
		}
		t.Add(row...)
	}
	return t
}

// outcomeMix returns a table with a column for each outcome that occurred.
func outcomeMix(s *summary) render.Table {
	t := render.Table{Columns: []render.Column{axisColumn(sweep.Count), axisColumn(sweep.Similarity)}}
	for _, c := range s.OutcomeMix {
		t.Add(render.Cells(levelLabels(c.Cell, sweep.Count, sweep.Similarity)...)...)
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

func checkTables(checks sweep.Checks) []render.Block {
	cosine := func(x float64) string { return fmt.Sprintf("%.3f", x) }
	tables := []render.Table{{
		Caption: "The target and its neighbours",
		Note:    "This should fall from near to distinct.",
		Columns: slices.Concat(render.Columns("Similarity"), render.Numbers("Cosine")),
		Rows: lists.Map(checks.Similarity, func(c sweep.SimilarityCheck) []render.Cell {
			return render.Cells(c.Similarity, cosine(c.Cosine))
		}),
	}, {
		Caption: "The target and the closest other tool, on sparse lists",
		Note:    "If this rises with the tool count, part of the count's effect comes from similarity.",
		Columns: slices.Concat(render.Columns("Similarity"), render.Numbers("Tools", "Cosine")),
		Rows: lists.Map(checks.Nearest, func(c sweep.NearestCheck) []render.Cell {
			return render.Cells(c.Similarity, strconv.Itoa(c.Count), cosine(c.Cosine))
		}),
	}, {
		Caption: "Each filler and the closest other filler, on the largest list",
		Note:    "This should be far higher for crowded than for sparse.",
		Columns: slices.Concat(render.Columns("Fillers"), render.Numbers("Tools", "Cosine")),
		Rows: lists.Map(checks.Fillers, func(c sweep.FillerCheck) []render.Cell {
			return render.Cells(c.Density, strconv.Itoa(c.Count), cosine(c.Cosine))
		}),
	}, {
		Caption: "The query and its target, against the closest sibling",
		Note:    "The target's lead should be smaller for implied than for literal.",
		Columns: slices.Concat(render.Columns("Cue"), render.Numbers("Target", "Sibling")),
		Rows: lists.Map(checks.Cues, func(c sweep.CueCheck) []render.Cell {
			return render.Cells(c.Cue, cosine(c.Target), cosine(c.Sibling))
		}),
	}}
	blocks := []render.Block{render.Paragraph{Text: "Each figure is a mean TF-IDF cosine, from 0 (no words shared) to 1 (the same words)."}}
	for _, t := range tables {
		if len(t.Rows) > 0 {
			blocks = append(blocks, t)
		}
	}
	return blocks
}

// targetGrid shows each target's correct answers by similarity and tool count.
// The target with the lowest share of correct answers comes first.
func (a *analysis) targetGrid() render.Grid {
	g := render.Grid{Caption: "Correct answers by target", Rows: make([]render.GridRow, a.targets)}
	for _, it := range a.all {
		g.Rows[it.targetIndex].Label = it.Target
	}
	for _, similar := range groupBy(a.all, sweep.Similarity) {
		for _, column := range groupBy(similar.items, sweep.Count) {
			g.Columns = append(g.Columns, render.Column{Name: strconv.Itoa(column.cell.Count), Group: levelLabels(similar.cell, sweep.Similarity)[0]})
			for i, count := range a.countByTarget(correctOfAnswered, column.items) {
				g.Rows[i].Scores = append(g.Rows[i].Scores, count)
			}
		}
	}
	// Break ties by label. The rows start in the order of the real names, which
	// would reveal something about a private catalog.
	slices.SortFunc(g.Rows, func(x, y render.GridRow) int {
		return cmp.Or(cmp.Compare(x.PassRate(), y.PassRate()), strings.Compare(x.Label, y.Label))
	})
	return g
}

var correctOfAnswered = Rate{Of: func(it *Item) (bool, bool) { return it.Answered(), it.correct() }}
