package sweepreport

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/tooltape/tooltape/internal/plan/sweep"
)

// An axis is one of the things that a sweep varies.
type axis struct {
	name  string
	level func(sweep.Cell) string
	// keep copies the axis's level from one cell to another.
	keep func(to *sweep.Cell, from sweep.Cell)
}

var (
	bySimilarity = axis{"similarity", func(c sweep.Cell) string { return c.Similarity },
		func(to *sweep.Cell, from sweep.Cell) { to.Similarity = from.Similarity }}
	byCount = axis{"count", func(c sweep.Cell) string { return strconv.Itoa(c.Count) },
		func(to *sweep.Cell, from sweep.Cell) { to.Count = from.Count }}
	byCue = axis{"cue", func(c sweep.Cell) string { return c.Cue },
		func(to *sweep.Cell, from sweep.Cell) { to.Cue = from.Cue }}
	byDensity = axis{"fillers", func(c sweep.Cell) string { return c.Density },
		func(to *sweep.Cell, from sweep.Cell) { to.Density = from.Density }}
	byDescription = axis{"description", func(c sweep.Cell) string { return c.Description },
		func(to *sweep.Cell, from sweep.Cell) { to.Description = from.Description }}

	axes = []axis{bySimilarity, byCount, byCue, byDensity, byDescription}
)

// only returns c with the levels of these axes and no others.
func only(c sweep.Cell, kept ...axis) (part sweep.Cell) {
	for _, ax := range kept {
		ax.keep(&part, c)
	}
	return part
}

// A group is the items that share their levels of some axes.
type group struct {
	cell  sweep.Cell
	items []*Item
}

// groupBy returns the groups in the order in which reports show them.
func groupBy(items []*Item, kept ...axis) []group {
	members := map[sweep.Cell][]*Item{}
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

func compareCells(a, b sweep.Cell) int {
	by := func(levels []string, a, b string) int { return slices.Index(levels, a) - slices.Index(levels, b) }
	return cmp.Or(by(sweep.Descriptions, a.Description, b.Description), by(sweep.Densities, a.Density, b.Density),
		a.Count-b.Count, by(sweep.Similarities, a.Similarity, b.Similarity), by(sweep.Cues, a.Cue, b.Cue))
}

// varied returns those of the axes that have more than one level among items.
func varied(items []*Item, among ...axis) []axis {
	return slices.DeleteFunc(slices.Clone(among), func(ax axis) bool {
		return !slices.ContainsFunc(items, func(it *Item) bool { return only(it.Key.Cell, ax) != only(items[0].Key.Cell, ax) })
	})
}
