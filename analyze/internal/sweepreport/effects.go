package sweepreport

import (
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/tally"
)

// A contrast compares items that differ on one axis only. It is the easier
// level minus the harder one, so a positive result means that the harder level
// does worse. A slope is the exception: it is negative if longer lists do worse.
type contrast struct {
	axis *sweep.Axis
	// label names the subtraction, for JSON. step names the same contrast for people,
	// as a move from the easier level to the harder.
	label, step string
	// levels are the two levels that are compared. For a slope, they are all the tool counts.
	levels []sweep.Cell
	// slope is true if the contrast is the change each time the tool count doubles.
	slope bool
	// density is set if the contrast covers one density in a sweep that has both.
	density string
	items   []*Item // the items from which pairs are taken
}

// contrasts lists the comparisons that the recorded levels allow. On each axis,
// the easiest recorded level is compared with each of the others.
func (a *analysis) contrasts() (contrasts []contrast) {
	for _, axis := range varied(a.headline, axisOrder) {
		if axis == sweep.Count {
			contrasts = append(contrasts, a.countContrasts()...)
			continue
		}
		levels := levelsOf(a.headline, axis)
		easiest, others := levels[0], levels[1:]
		if axis.EasiestLast {
			easiest, others = levels[len(levels)-1], levels[:len(levels)-1]
		}
		for _, other := range others {
			contrasts = append(contrasts, contrast{
				axis: axis, label: easiest.Level(axis) + " − " + other.Level(axis),
				step:   easiest.Level(axis) + " → " + other.Level(axis),
				levels: []sweep.Cell{easiest, other}, items: a.headline,
			})
		}
	}
	return contrasts
}

// countContrasts compares the shortest list with the longest, and adds the slope
// over all counts. Sparse and crowded lists come in different lengths, so each
// density has its own contrasts.
func (a *analysis) countContrasts() (contrasts []contrast) {
	densities := groupBy(a.headline, sweep.Density)
	for _, g := range densities {
		counts := levelsOf(g.items, sweep.Count)
		if len(counts) < 2 {
			continue
		}
		density, suffix := "", ""
		if len(densities) > 1 {
			density, suffix = g.cell.Density, ", "+g.cell.Density
		}
		shortest, longest := counts[0], counts[len(counts)-1]
		contrasts = append(contrasts,
			contrast{
				axis: sweep.Count, label: fmt.Sprintf("%d − %d tools%s", shortest.Count, longest.Count, suffix),
				step:   fmt.Sprintf("%d → %d tools%s", shortest.Count, longest.Count, suffix),
				levels: []sweep.Cell{shortest, longest}, density: density, items: g.items,
			},
			contrast{
				axis: sweep.Count, label: "per doubling" + suffix, step: "per doubling" + suffix,
				levels: counts, slope: true, density: density, items: g.items,
			})
	}
	return contrasts
}

// sizes returns the tool count of each level.
func (c contrast) sizes() []int {
	return lists.Map(c.levels, func(level sweep.Cell) int { return level.Count })
}

// levelsOf returns the levels that items have on one axis, in order.
func levelsOf(items []*Item, axis *sweep.Axis) []sweep.Cell {
	return lists.Map(groupBy(items, axis), func(g group) sweep.Cell { return g.cell })
}

// arms returns one list of items for each level of the contrast. Items at the
// same index differ only in that level. They are included only if all of them
// were answered. Otherwise a half-finished sweep would compare different
// targets, and report that difference as an effect.
func (c contrast) arms(items []*Item, answered map[sweep.Item]*Item) [][]*Item {
	arms := make([][]*Item, len(c.levels))
	matched := make([]*Item, len(c.levels))
	firstLevel := c.levels[0].Level(c.axis)
	for _, it := range items {
		if it.Key.Level(c.axis) != firstLevel {
			continue
		}
		key := it.Key
		for i := range c.levels {
			key.CopyLevels(&c.levels[i], c.axis)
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

// An effect is the result of one contrast on one rate. A pooled effect covers
// all the pairs. A sliced effect covers those at one level of another axis.
type effect struct {
	Metric   string `json:"metric"`
	Axis     string `json:"axis"`
	Contrast string `json:"contrast"`
	// Slice maps the other axis's name to its level. It is nil if the effect is pooled.
	Slice map[string]string `json:"slice,omitempty"`
	Pairs int               `json:"pairs"`

	Difference *float64 `json:"difference"`
	Low        *float64 `json:"low"`
	High       *float64 `json:"high"`
	P          *float64 `json:"p"`
	// Marked means that the effect is significant after Holm's correction.
	Marked bool `json:"marked"`

	contrast contrast
	totals   []stats.Count // the rate at each of the contrast's levels
	estimate *stats.Effect // nil if there is too little data
	// testAgrees means that the pairs that were tested lean the same way as the estimate.
	testAgrees bool
}

// A table is a set of effects that are shown together, and that Holm's
// correction treats as one family of tests. Each rate has one table of pooled
// effects, whose axis is empty, and one for the sliced effects of each axis.
type table struct{ metric, axis string }

func (e *effect) table() table {
	if e.Slice == nil {
		return table{metric: e.Metric}
	}
	return table{e.Metric, e.Axis}
}

func byTable(effects []*effect) map[table][]*effect {
	tables := map[table][]*effect{}
	for _, e := range effects {
		tables[e.table()] = append(tables[e.table()], e)
	}
	return tables
}

// effects measures every contrast on each headline rate, pooled and in slices.
func (a *analysis) effects() []*effect {
	answered := make(map[sweep.Item]*Item, len(a.headline))
	for _, it := range lists.Filter(a.headline, (*Item).Answered) {
		answered[it.Key] = it
	}
	byRate := map[string][]*effect{}
	add := func(c contrast, arms [][]*Item, slice map[string]string) {
		for _, rate := range Headline {
			byRate[rate.Name] = append(byRate[rate.Name], a.effect(rate, c, arms, slice))
		}
	}
	for _, c := range a.contrasts() {
		arms := c.arms(c.items, answered)
		if len(arms[0]) == 0 {
			continue
		}
		add(c, arms, nil)
		for _, other := range varied(arms[0], axisOrder) {
			for _, g := range groupBy(arms[0], other) {
				add(c, c.arms(g.items, answered), map[string]string{other.Name: g.cell.Level(other)})
			}
		}
	}
	effects := append([]*effect{}, slices.Concat(byRate[accuracy.Name], byRate[callRate.Name])...)
	for _, members := range byTable(effects) {
		mark(members)
	}
	return effects
}

func (a *analysis) effect(rate Rate, c contrast, arms [][]*Item, slice map[string]string) *effect {
	counts := lists.Map(arms, func(arm []*Item) []stats.Count { return a.countByFamily(rate, arm) })
	e := &effect{
		Metric: rate.Name, Axis: c.axis.Name, Contrast: c.label, Slice: slice, Pairs: len(arms[0]),
		contrast: c, totals: lists.Map(counts, tally.Sum),
	}
	if c.slope {
		e.estimate = a.bootstrap.Slope(c.sizes(), counts)
	} else {
		e.estimate = a.bootstrap.Difference(counts[0], counts[1])
	}
	if x := e.estimate; x != nil {
		e.Difference, e.Low, e.High = &x.Value, &x.Low, &x.High
		e.test(a.familyDifferences(rate, c, arms))
	}
	return e
}
