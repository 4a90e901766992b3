package sweeps

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/tooltape/tooltape/internal/grid"
)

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
