package sweeps

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/grid"
)

// A Rate is a way of counting items.
type Rate struct {
	Name, Label string
	// Of says whether an item is in the rate's denominator, and if so whether
	// it is a success.
	Of func(*Item) (counts, success bool)
}

var (
	accuracy = Rate{"accuracy_when_called", "Accuracy when called", func(it *Item) (bool, bool) { return it.Called(), it.Outcome == Correct }}
	callRate = Rate{"call_rate", "Call rate", func(it *Item) (bool, bool) { return it.Answered(), it.Called() }}
	score    = Rate{"score", "Score", func(it *Item) (bool, bool) { return true, it.Outcome == Correct }}
)

// Headline holds the two rates that are always shown together: a model that
// seldom calls a tool can be very accurate when it does.
var Headline = []Rate{accuracy, callRate}

// ForcedNote goes beside the call rate of a sweep that is [Sweep.Forced].
const ForcedNote = "forced by tool_choice"

// InHeadline reports whether the headline rates count the item: they leave out
// the control, unless it is all there is.
func (s *Sweep) InHeadline(it *Item) bool { return it.Key.Count > 1 || s.ControlOnly }

// counts returns the rate's count for each target.
func (s *Sweep) counts(rate Rate, items []*Item) []stats.Count {
	counts := make([]stats.Count, s.targets)
	for _, it := range items {
		if counted, success := rate.Of(it); counted {
			counts[it.cluster].Add(success)
		}
	}
	return counts
}

// An analysis is a sweep with the one set of weights behind all its intervals.
type analysis struct {
	*Sweep
	bootstrap         *stats.Bootstrap
	all               []*Item
	headline, control []*Item
}

func (s *Sweep) analyze() *analysis {
	a := &analysis{Sweep: s, bootstrap: stats.NewBootstrap(s.targets)}
	for i := range s.Items {
		it := &s.Items[i]
		if a.all = append(a.all, it); s.InHeadline(it) {
			a.headline = append(a.headline, it)
		} else {
			a.control = append(a.control, it)
		}
	}
	return a
}

// metrics are rates by name.
type metrics = map[string]result.Metric

func (a *analysis) measure(items []*Item, rates ...Rate) metrics {
	m := metrics{}
	for _, rate := range rates {
		metric := result.Measure(a.bootstrap, a.counts(rate, items))
		metric.Note = a.note(rate)
		m[rate.Name] = metric
	}
	return m
}

func (s *Sweep) note(rate Rate) string {
	if s.Forced && rate.Name == callRate.Name {
		return ForcedNote
	}
	return ""
}

func outcomesOf(items []*Item) map[Outcome]int {
	counts := map[Outcome]int{}
	for _, outcome := range Outcomes {
		counts[outcome] = 0
	}
	for _, it := range items {
		counts[it.Outcome]++
	}
	return counts
}

// An axis is one of the things that a sweep varies.
type axis struct {
	name  string
	level func(grid.Cell) string
	// keep copies the axis's level from one cell to another.
	keep func(to *grid.Cell, from grid.Cell)
}

var (
	bySimilarity = axis{"similarity", func(c grid.Cell) string { return c.Similarity },
		func(to *grid.Cell, from grid.Cell) { to.Similarity = from.Similarity }}
	byCount = axis{"count", func(c grid.Cell) string { return strconv.Itoa(c.Count) },
		func(to *grid.Cell, from grid.Cell) { to.Count = from.Count }}
	byCue = axis{"cue", func(c grid.Cell) string { return c.Cue },
		func(to *grid.Cell, from grid.Cell) { to.Cue = from.Cue }}
	byDensity = axis{"fillers", func(c grid.Cell) string { return c.Density },
		func(to *grid.Cell, from grid.Cell) { to.Density = from.Density }}
	byDescription = axis{"description", func(c grid.Cell) string { return c.Description },
		func(to *grid.Cell, from grid.Cell) { to.Description = from.Description }}

	axes = []axis{bySimilarity, byCount, byCue, byDensity, byDescription}
)

// only returns c with the levels of these axes and no others.
func only(c grid.Cell, kept ...axis) (part grid.Cell) {
	for _, ax := range kept {
		ax.keep(&part, c)
	}
	return part
}

// A group is the items that share their levels of some axes.
type group struct {
	cell  grid.Cell
	items []*Item
}

// groupBy returns the groups in the order in which reports show them.
func groupBy(items []*Item, kept ...axis) []group {
	members := map[grid.Cell][]*Item{}
	for _, it := range items {
		cell := only(it.Key.Cell, kept...)
		members[cell] = append(members[cell], it)
	}
	groups := make([]group, 0, len(members))
	for _, cell := range slices.SortedFunc(maps.Keys(members), compareCells) {
		groups = append(groups, group{cell, members[cell]})
	}
	return groups
}

func compareCells(a, b grid.Cell) int {
	by := func(levels []string, a, b string) int { return slices.Index(levels, a) - slices.Index(levels, b) }
	return cmp.Or(by(grid.Descriptions, a.Description, b.Description), by(grid.Densities, a.Density, b.Density),
		a.Count-b.Count, by(grid.Similarities, a.Similarity, b.Similarity), by(grid.Cues, a.Cue, b.Cue))
}

// varied returns those of the axes that have more than one level among items.
func varied(items []*Item, among ...axis) []axis {
	return slices.DeleteFunc(slices.Clone(among), func(ax axis) bool {
		return !slices.ContainsFunc(items, func(it *Item) bool { return only(it.Key.Cell, ax) != only(items[0].Key.Cell, ax) })
	})
}
