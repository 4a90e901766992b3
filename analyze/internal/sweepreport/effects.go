package sweepreport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/plan/sweep"
)

// A contrast compares items that differ in one axis alone.
type contrast struct {
	axis   axis
	label  string
	levels []sweep.Cell // the first minus the second, unless it is a slope
	slope  bool
	within []*Item
}

// contrasts lists what the recorded levels allow to be compared. Each is
// turned so that a positive difference means that the harder level costs.
func (a *analysis) contrasts() []contrast {
	var list []contrast
	pair := func(ax axis, first, second sweep.Cell) {
		label := ax.level(first) + " − " + ax.level(second)
		list = append(list, contrast{ax, label, []sweep.Cell{first, second}, false, a.headline})
	}
	pair(bySimilarity, sweep.Cell{Similarity: "distinct"}, sweep.Cell{Similarity: "near"})
	pair(bySimilarity, sweep.Cell{Similarity: "distinct"}, sweep.Cell{Similarity: "related"})
	if !slices.ContainsFunc(a.headline, func(it *Item) bool { return it.Key.Similarity == "distinct" }) {
		pair(bySimilarity, sweep.Cell{Similarity: "related"}, sweep.Cell{Similarity: "near"})
	}
	// Sparse and crowded lists span different counts, so each has its own contrasts.
	densities := groupBy(a.headline, byDensity)
	for _, density := range densities {
		var counts []sweep.Cell
		for _, g := range groupBy(density.items, byCount) {
			counts = append(counts, g.cell)
		}
		suffix := ""
		if len(densities) > 1 {
			suffix = ", " + density.cell.Density
		}
		if first, last := counts[0], counts[len(counts)-1]; first != last {
			label := fmt.Sprintf("%d − %d tools%s", first.Count, last.Count, suffix)
			list = append(list, contrast{byCount, label, []sweep.Cell{first, last}, false, density.items},
				contrast{byCount, "per doubling" + suffix, counts, true, density.items})
		}
	}
	pair(byCue, sweep.Cell{Cue: "literal"}, sweep.Cell{Cue: "implied"})
	pair(byDensity, sweep.Cell{Density: "sparse"}, sweep.Cell{Density: "crowded"})
	pair(byDescription, sweep.Cell{Description: "clean"}, sweep.Cell{Description: "terse"})
	pair(byDescription, sweep.Cell{Description: "clean"}, sweep.Cell{Description: "bare"})
	if !slices.ContainsFunc(a.headline, func(it *Item) bool { return it.Key.Description == "clean" }) {
		pair(byDescription, sweep.Cell{Description: "terse"}, sweep.Cell{Description: "bare"})
	}
	return list
}

// arms returns a list of items for each level, matched by index. An item
// counts only if its like was answered at every level, so that a partial grid
// cannot pass off other targets or cells as an effect.
func (c contrast) arms(answered map[sweep.Item]*Item) [][]*Item {
	arms := make([][]*Item, len(c.levels))
	matched := make([]*Item, len(c.levels))
	for _, it := range c.within {
		if only(it.Key.Cell, c.axis) != c.levels[0] {
			continue
		}
		for i, level := range c.levels {
			key := it.Key
			c.axis.keep(&key.Cell, level)
			matched[i] = answered[key]
		}
		if !slices.Contains(matched, nil) {
			for i := range arms {
				arms[i] = append(arms[i], matched[i])
			}
		}
	}
	return arms
}

// An effect is one contrast of one rate, pooled or in one slice.
type effect struct {
	Metric   string `json:"metric"`
	Axis     string `json:"axis"`
	Contrast string `json:"contrast"`
	// Slice is the level of another axis that the effect is confined to, if any.
	Slice map[string]string `json:"slice,omitempty"`
	Pairs int               `json:"pairs"`

	Difference *float64 `json:"difference"`
	Low        *float64 `json:"low"`
	High       *float64 `json:"high"`
	P          *float64 `json:"p"`
	Marked     bool     `json:"marked"`

	estimate *stats.Effect
}

// table names the table that the effect is shown and corrected in: one for a
// rate's pooled effects, and one for the slices of each axis.
func (e effect) table() string {
	if e.Slice == nil {
		return e.Metric
	}
	return e.Metric + " " + e.Axis
}

func (a *analysis) effects() []effect {
	answered := make(map[sweep.Item]*Item, len(a.headline))
	for _, it := range a.headline {
		if it.Answered() {
			answered[it.Key] = it
		}
	}
	effects := []effect{}
	for _, c := range a.contrasts() {
		arms := c.arms(answered)
		if len(arms[0]) == 0 {
			continue
		}
		effects = append(effects, a.estimate(c, arms, nil)...)
		for _, ax := range varied(arms[0], axes...) {
			groups := make([][]group, len(arms))
			for i, arm := range arms {
				groups[i] = groupBy(arm, ax)
			}
			for level, g := range groups[0] {
				sliced := make([][]*Item, len(arms))
				for i := range arms {
					sliced[i] = groups[i][level].items
				}
				effects = append(effects, a.estimate(c, sliced, map[string]string{ax.name: ax.level(g.cell)})...)
			}
		}
	}
	slices.SortStableFunc(effects, func(a, b effect) int { return strings.Compare(a.Metric, b.Metric) })
	mark(effects)
	return effects
}

// estimate returns a contrast's effect on each headline rate.
func (a *analysis) estimate(c contrast, arms [][]*Item, slice map[string]string) []effect {
	var effects []effect
	for _, rate := range Headline {
		counts, sizes := make([][]stats.Count, len(arms)), make([]int, len(arms))
		for i, arm := range arms {
			counts[i], sizes[i] = a.counts(rate, arm), c.levels[i].Count
		}
		e := effect{Metric: rate.Name, Axis: c.axis.name, Contrast: c.label, Slice: slice, Pairs: len(arms[0])}
		if c.slope {
			e.estimate = a.bootstrap.Slope(sizes, counts)
		} else {
			e.estimate = a.bootstrap.Difference(counts[0], counts[1])
		}
		if x := e.estimate; x != nil {
			e.Difference, e.Low, e.High, e.P = &x.Value, &x.Low, &x.High, &x.P
		}
		effects = append(effects, e)
	}
	return effects
}

func mark(effects []effect) {
	tables := map[string][]int{}
	for i, e := range effects {
		tables[e.table()] = append(tables[e.table()], i)
	}
	for _, members := range tables {
		estimates := make([]*stats.Effect, len(members))
		for j, i := range members {
			estimates[j] = effects[i].estimate
		}
		for j, marked := range stats.Marks(estimates) {
			effects[members[j]].Marked = marked
		}
	}
}
