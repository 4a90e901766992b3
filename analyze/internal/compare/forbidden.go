package compare

import (
	"maps"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// forbiddenCalls counts the rows that called one forbidden tool, out of all the compared rows.
type forbiddenCalls struct {
	Base  stats.Count `json:"base"`
	Other stats.Count `json:"other"`
}

// forbiddenRows counts, for each forbidden tool, the rows that called it.
func forbiddenRows(units []*unit) map[string]int {
	counts := map[string]int{}
	for _, u := range units {
		for _, row := range u.rows {
			for _, tool := range row.Forbidden {
				counts[tool]++
			}
		}
	}
	return counts
}

// forbidden compares the calls of each forbidden tool, over the cases that col shares with the base.
func (c *Comparison) forbidden(col *column) map[string]forbiddenCalls {
	pairs := c.pairs(col, suite.MetricPass)
	baseUnits := lists.Map(pairs, func(p pair) *unit { return p.base })
	otherUnits := lists.Map(pairs, func(p pair) *unit { return p.other })
	inBase, inOther := forbiddenRows(baseUnits), forbiddenRows(otherUnits)
	baseRows, otherRows := total(baseUnits, suite.MetricPass).N, total(otherUnits, suite.MetricPass).N
	calls := map[string]forbiddenCalls{}
	for _, tool := range slices.AppendSeq(slices.Collect(maps.Keys(inBase)), maps.Keys(inOther)) {
		calls[tool] = forbiddenCalls{Base: stats.Count{K: inBase[tool], N: baseRows}, Other: stats.Count{K: inOther[tool], N: otherRows}}
	}
	return calls
}

func (c *Comparison) forbiddenSection(col *column) []render.Block {
	calls := c.forbidden(col)
	if len(calls) == 0 {
		return nil
	}
	t := render.Table{Columns: append(render.Columns("Tool"), render.Numbers(c.base().label, col.label)...)}
	for _, tool := range slices.Sorted(maps.Keys(calls)) {
		t.Add(render.Cells(tool, ratioText(calls[tool].Base), ratioText(calls[tool].Other))...)
	}
	return []render.Block{render.Heading("Rows that called a forbidden tool" + c.inRecording(col.label)), t}
}
