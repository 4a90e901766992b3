package compare

import (
	"fmt"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// newCases are the results of the cases that the base gives nothing to compare
// with: it did not run them, ran another prompt, or lacks a tool that they need.
type newCases struct {
	Cases     []string               `json:"cases"`
	Metrics   map[string]stats.Count `json:"metrics"`
	Forbidden map[string]int         `json:"forbidden_tools"`

	units []*unit
}

// newCases returns nil if a recording has no new case, or is a sweep.
func (c *Comparison) newCases(col *column) *newCases {
	units := lists.Filter(col.units, func(u *unit) bool {
		base := c.base().byKey[u.key]
		return base == nil || len(base.missingTools) > 0
	})
	if len(units) == 0 || c.kind == sweepKind {
		return nil
	}
	n := &newCases{Cases: namesOf(units), Metrics: map[string]stats.Count{}, Forbidden: forbiddenRows(units), units: units}
	for _, metric := range c.metrics {
		n.Metrics[metric] = total(units, metric)
	}
	return n
}

func total(units []*unit, metric string) (sum stats.Count) {
	for _, u := range units {
		sum = sum.Plus(u.counts[metric])
	}
	return sum
}

// failing returns the units in which some trial failed a metric.
func failing(units []*unit, metric string) []*unit {
	return lists.Filter(units, func(u *unit) bool { return u.counts[metric].K < u.counts[metric].N })
}

// newCasesSentence says which metrics the new cases fail. It returns "" if they fail none.
func (c *Comparison) newCasesSentence(col *column) string {
	n := c.newCases(col)
	if n == nil {
		return ""
	}
	var failures []string
	for _, metric := range c.metrics {
		if count := n.Metrics[metric]; count.K < count.N {
			failures = append(failures, fmt.Sprintf("%s in %s of %s", metric, plain.Number(count.N-count.K), plain.Count(count.N, "row")))
		}
	}
	if len(failures) == 0 {
		return ""
	}
	return fmt.Sprintf("New cases%s, which get no verdict, fail %s.", c.inRecording(col.label), plain.List(failures, "and"))
}

// newCasesSection shows every metric over a recording's new cases.
func (c *Comparison) newCasesSection(col *column) []render.Block {
	n := c.newCases(col)
	if n == nil {
		return nil
	}
	t := render.Table{Columns: []render.Column{{Name: "Metric"}, {Name: "Rows passed", Numeric: true}, {Name: "Failed in"}}}
	for _, metric := range c.metrics {
		t.Add(render.Cells(metric, ratioText(n.Metrics[metric]), plain.ShortList(namesOf(failing(n.units, metric))))...)
	}
	calls := lists.Map(plain.ByCount(n.Forbidden), func(tool string) string { return tool + " in " + plain.Count(n.Forbidden[tool], "row") })
	if len(calls) > 0 {
		t.Note = "Forbidden tools called: " + plain.ShortList(calls) + "."
	}
	heading := plain.Count(countCases(n.units), "new case") + c.inRecording(col.label)
	return []render.Block{render.Heading(heading), t}
}
