package compare

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/render"
)

// A line is a metric over some of the units, in every recording.
type line struct {
	section, name string
	// base counts the units that pair with any other recording's.
	base stats.Count
	// contrasts has an entry for each other recording.
	contrasts []contrast
}

func (c *Comparison) line(section, name, metric string, keep func(*unit) bool) line {
	l := line{section: section, name: name}
	counted := map[*unit]bool{}
	for _, other := range c.columns[1:] {
		pairs := slices.DeleteFunc(c.pairs(other, metric), func(p pair) bool { return !keep(p.other) })
		l.contrasts = append(l.contrasts, c.contrast(pairs, metric))
		for _, p := range pairs {
			if !counted[p.base] {
				counted[p.base], l.base = true, plus(l.base, p.base.counts[metric])
			}
		}
	}
	return l
}

func (l line) empty() bool {
	return l.base.N == 0 && !slices.ContainsFunc(l.contrasts, func(k contrast) bool { return k.other.N > 0 })
}

func (c *Comparison) metricLines() (lines []line) {
	for _, metric := range c.shown {
		if l := c.line("", metric, metric, func(*unit) bool { return true }); !l.empty() || slices.Contains(c.judged, metric) {
			lines = append(lines, l)
		}
	}
	return lines
}

// groupLines has a line for each level of the ith grouping.
func (c *Comparison) groupLines(i int, metric string) (lines []line) {
	place := map[string]int{}
	for _, col := range c.columns[1:] {
		for _, u := range col.units {
			if _, seen := place[u.groups[i]]; !seen {
				place[u.groups[i]] = len(place)
			}
		}
	}
	levels := slices.SortedFunc(maps.Keys(place), func(a, b string) int { return place[a] - place[b] })
	slices.SortStableFunc(levels, func(a, b string) int { // tool counts go by size
		x, _ := strconv.Atoi(a)
		y, _ := strconv.Atoi(b)
		return x - y
	})
	section := fmt.Sprintf("%s by %s", metric, strings.ToLower(c.groupings[i]))
	for _, level := range levels {
		if l := c.line(section, level, metric, func(u *unit) bool { return u.groups[i] == level }); !l.empty() {
			lines = append(lines, l)
		}
	}
	return lines
}

// table has a column for each recording, then each one's difference from the base.
func (c *Comparison) table(heading string, lines []line) render.Table {
	t := render.Table{Columns: append(render.Columns(heading), render.Numbers(c.labels()...)...)}
	for _, other := range c.columns[1:] {
		for _, column := range render.Numbers("Points", "95% CI") {
			if len(c.columns) > 2 {
				column.Group = other.label
			}
			t.Columns = append(t.Columns, column)
		}
	}
	for _, l := range lines {
		counts, differences := render.Cells(l.name, ratio(l.base)), []render.Cell{}
		for _, k := range l.contrasts {
			d := render.DifferenceCell(result.Difference(k.effect))
			counts = append(counts, render.Cell{Text: ratio(k.other)})
			differences = append(differences, render.Cell{Text: d.Text}, render.Cell{Text: d.Aside, Tone: render.Muted})
			if k.base != l.base {
				t.Note = "Each difference is over the " + c.trialNoun + "s that its two recordings share."
			} else if k.base.N != k.other.N && t.Note == "" {
				t.Note = "A " + c.caseNoun + " weighs the same on both sides of a difference, however many " + c.trialNoun + "s it has."
			}
		}
		t.Add(append(counts, differences...)...)
	}
	return t
}

// grid has every case of every recording, paired or not.
func (c *Comparison) grid(metric string) render.Grid {
	g := render.Grid{Caption: fmt.Sprintf("%s by %s", metric, c.caseNoun), Columns: render.Columns(c.labels()...)}
	place, groups := map[string]int{}, map[string]int{}
	for i, col := range slices.Backward(c.columns) {
		for _, u := range col.units {
			if _, seen := place[u.name]; !seen {
				row := render.GridRow{Label: u.name, Scores: make([]stats.Count, len(c.columns))}
				if c.kind == suiteKind {
					row.Group = u.groups[0]
				}
				if _, seen := groups[row.Group]; !seen {
					groups[row.Group] = len(groups)
				}
				place[u.name], g.Rows = len(g.Rows), append(g.Rows, row)
			}
			score := &g.Rows[place[u.name]].Scores[i]
			*score = score.Plus(u.counts[metric])
		}
	}
	slices.SortStableFunc(g.Rows, func(a, b render.GridRow) int { return groups[a.Group] - groups[b.Group] })
	return g
}
