package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A tableRow compares all the recordings on one metric, over all units or one group of them.
type tableRow struct {
	section, name string
	// base adds up the base's units that are paired with at least one other recording.
	base stats.Count
	// contrasts has an entry for each recording after the base.
	contrasts []Contrast
	// oneSided is true if the metric applies to some unit in only one of two
	// recordings. The counts include such a unit, and the difference cannot.
	oneSided bool
}

// tableRow compares the recordings on a metric, over the units for which keep returns true.
func (c *Comparison) tableRow(section, name, metric string, keep func(*unit) bool) tableRow {
	row := tableRow{section: section, name: name}
	counted := map[*unit]bool{}
	for _, other := range c.columns[1:] {
		pairs := slices.DeleteFunc(c.pairs(other, metric), func(p pair) bool { return !keep(p.other) })
		row.contrasts = append(row.contrasts, c.contrast(pairs, metric))
		for _, p := range pairs {
			if (p.base.counts[metric].N == 0) != (p.other.counts[metric].N == 0) {
				row.oneSided = true
			}
			if !counted[p.base] {
				counted[p.base] = true
				row.base = row.base.Plus(p.base.counts[metric])
			}
		}
	}
	return row
}

func (row tableRow) empty() bool {
	return row.base.N == 0 && !slices.ContainsFunc(row.contrasts, func(contrast Contrast) bool { return contrast.Other.N > 0 })
}

// metricRows returns a row for each metric that is judged or has trials.
func (c *Comparison) metricRows() (rows []tableRow) {
	for _, metric := range c.metrics {
		row := c.tableRow("", metric, metric, func(*unit) bool { return true })
		if !row.empty() || slices.Contains(c.judged, metric) {
			rows = append(rows, row)
		}
	}
	return rows
}

// groupRows breaks a metric down by grouping i, with a row for each level that has trials.
func (c *Comparison) groupRows(i int, metric string) (rows []tableRow) {
	var levels []string
	for _, col := range c.columns[1:] {
		for _, u := range col.units {
			if !slices.Contains(levels, u.groups[i]) {
				levels = append(levels, u.groups[i])
			}
		}
	}
	// Sort tool counts by size. Other levels are not numbers, so they keep their order.
	slices.SortStableFunc(levels, plain.CompareNumbers)
	section := fmt.Sprintf("%s by %s", metric, strings.ToLower(c.groupings[i]))
	for _, level := range levels {
		row := c.tableRow(section, level, metric, func(u *unit) bool { return u.groups[i] == level })
		if !row.empty() {
			rows = append(rows, row)
		}
	}
	return rows
}

// table lays out rows with a column of counts for each recording, followed by
// each recording's difference from the base.
func (c *Comparison) table(heading string, rows []tableRow) render.Table {
	t := render.Table{Columns: append(render.Columns(heading), render.Numbers(c.labels()...)...)}
	for _, other := range c.columns[1:] {
		for _, column := range render.Numbers("Points", "95% CI") {
			if len(c.columns) > 2 {
				column.Group = other.label
			}
			t.Columns = append(t.Columns, column)
		}
	}
	for _, row := range rows {
		counts, differences := render.Cells(row.name, ratioText(row.base)), []render.Cell{}
		for _, contrast := range row.contrasts {
			d := render.DifferenceCell(contrast.estimate())
			counts = append(counts, render.Cell{Text: ratioText(contrast.Other)})
			differences = append(differences, render.Cell{Text: d.Text}, render.Cell{Text: d.Aside, Tone: render.Muted})
			if contrast.Base != row.base {
				t.Note = "Each difference is over the " + c.trialNoun + "s that its two recordings share."
			} else if contrast.Base.N != contrast.Other.N && t.Note == "" {
				t.Note = "A " + c.caseNoun + " weighs the same on both sides of a difference, however many " + c.trialNoun + "s it has."
			}
		}
		t.Add(append(counts, differences...)...)
	}
	t.Note = strings.Join(lists.NonEmpty(t.Note, c.oneSidedNote(rows), c.intervalNote(rows)), " ")
	return t
}

// oneSidedNote says why counts such as 6/11 and 0/4 can differ by 0 points, or
// returns "" if no row needs that.
func (c *Comparison) oneSidedNote(rows []tableRow) string {
	rows = lists.Filter(rows, func(row tableRow) bool { return row.oneSided })
	if len(rows) == 0 {
		return ""
	}
	names := lists.Map(rows, func(row tableRow) string { return row.name })
	return fmt.Sprintf("For %s, the difference leaves out the %ss that count on only one side.", plain.List(names, "and"), c.caseNoun)
}

// grid returns a heat map of every case in every recording, including unpaired cases.
func (c *Comparison) grid(metric string) render.Grid {
	g := render.Grid{Caption: fmt.Sprintf("%s by %s", metric, c.caseNoun), Columns: render.Columns(c.labels()...), ByChange: true}
	rowIndex := map[string]int{}
	// Go backwards, so that the last recording decides the order of rows that tie.
	for i, col := range slices.Backward(c.columns) {
		for _, u := range col.units {
			if _, seen := rowIndex[u.name]; !seen {
				rowIndex[u.name] = len(g.Rows)
				g.Rows = append(g.Rows, render.GridRow{Label: u.name, Scores: make([]stats.Count, len(c.columns))})
			}
			score := &g.Rows[rowIndex[u.name]].Scores[i]
			*score = score.Plus(u.counts[metric])
		}
	}
	return g
}

// estimate returns the difference as a page shows it, or nil if there is none.
func (c Contrast) estimate() *render.Estimate { return result.Difference(c.effect) }

// intervalNote says why some of the rows have no interval, or returns "" if all have one.
func (c *Comparison) intervalNote(rows []tableRow) string {
	var effects []*stats.Effect
	for _, row := range rows {
		for _, contrast := range row.contrasts {
			effects = append(effects, contrast.effect)
		}
	}
	return result.IntervalNote(effects, c.clusterPlural)
}
