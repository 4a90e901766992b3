package sweepreport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// pooledAxes are those that are neither drawn in a chart nor have their own, such as the cue.
var pooledAxes = lists.Filter(sweep.Axes, func(axis *sweep.Axis) bool {
	return !axis.OwnCharts && axis != sweep.Count && axis != sweep.Similarity
})

// countBlocks shows the headline rates against the tool count. Each level of an
// axis with [sweep.Axis.OwnCharts] gets its own charts and tables. The charts and the
// first table pool the rest, and each pooled level then has a table of its own.
func (a *analysis) countBlocks() (blocks []render.Block) {
	separate := lists.Filter(varied(a.headline, cellOrder), func(axis *sweep.Axis) bool { return axis.OwnCharts })
	for _, g := range groupBy(a.headline, separate...) {
		shared := lists.Map(separate, g.cell.Describe)
		pooled := a.measureGrid(g.items)
		blocks = append(blocks, a.charts(pooled, shared)...)
		blocks = append(blocks, a.gridTable(pooled, shared))
		for _, axis := range varied(g.items, pooledAxes) {
			for _, part := range groupBy(g.items, axis) {
				levels := append(slices.Clone(shared), part.cell.Describe(axis))
				blocks = append(blocks, a.gridTable(a.measureGrid(part.items), levels))
			}
		}
	}
	return append(blocks, render.Paragraph{Tone: render.Muted, Text: "Ranges are 95% intervals."})
}

// A rateGrid holds the headline rates of some items at each tool count and similarity.
type rateGrid struct {
	counts, similarities []sweep.Cell
	measured             map[sweep.Cell]metrics
}

func (a *analysis) measureGrid(items []*Item) rateGrid {
	grid := rateGrid{levelsOf(items, sweep.Count), levelsOf(items, sweep.Similarity), map[sweep.Cell]metrics{}}
	for _, g := range groupBy(items, sweep.Count, sweep.Similarity) {
		grid.measured[g.cell] = a.measure(g.items, Headline...)
	}
	return grid
}

func (g rateGrid) at(count, similarity sweep.Cell) metrics {
	return g.measured[sweep.Cell{Count: count.Count, Similarity: similarity.Similarity}]
}

// charts returns a chart for each headline rate, with a line for each similarity.
// shared names what the items have in common, such as "bare descriptions".
func (a *analysis) charts(grid rateGrid, shared []string) (blocks []render.Block) {
	for _, rate := range Headline {
		chart := render.Chart{Title: strings.Join(append([]string{a.label(rate)}, shared...), ", "), XLabel: "Tools offered"}
		for _, similarity := range grid.similarities {
			series := render.Series{Name: similarity.Similarity}
			for _, count := range grid.counts {
				if e := grid.at(count, similarity)[rate.Name].Estimate(); e != nil {
					series.Points = append(series.Points, render.Point{X: count.Count, Rate: *e})
				}
			}
			if len(series.Points) > 0 {
				chart.Series = append(chart.Series, series)
			}
		}
		if len(chart.Series) > 0 {
			blocks = append(blocks, chart)
		}
	}
	return blocks
}

// gridTable returns the same figures as [analysis.charts], with a row for each tool count.
func (a *analysis) gridTable(grid rateGrid, shared []string) render.Table {
	t := render.Table{Columns: render.Numbers("Tools")}
	if len(shared) > 0 {
		t.Caption = "With " + plain.List(shared, "and")
	}
	for _, count := range grid.counts {
		t.Add(render.Cell{Text: fmt.Sprint(count.Count)})
	}
	for _, rate := range Headline {
		for _, similarity := range grid.similarities {
			t.Columns = append(t.Columns, render.Column{Name: similarity.Similarity, Numeric: true, Group: a.label(rate)})
			for row, count := range grid.counts {
				t.Rows[row] = append(t.Rows[row], grid.at(count, similarity)[rate.Name].Cell())
			}
		}
	}
	return t
}
