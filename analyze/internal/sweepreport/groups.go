package sweepreport

import (
	"maps"
	"slices"

	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/lists"
)

var (
	// axisOrder is the order in which effects, levels and filters list the axes.
	axisOrder = sweep.AxesStartingWith(sweep.Similarity)
	// cellOrder sorts the cells of a table or chart.
	cellOrder = sweep.AxesStartingWith(sweep.Description, sweep.Density)
)

// A group is the items that have the same levels on some axes. Its cell holds
// those levels, and is zero on the other axes.
type group struct {
	cell  sweep.Cell
	items []*Item
}

// groupBy splits items by their levels on axes, and sorts the groups in cellOrder.
func groupBy(items []*Item, axes ...*sweep.Axis) []group {
	members := map[sweep.Cell][]*Item{}
	for _, it := range items {
		cell := it.Key.Only(axes...)
		members[cell] = append(members[cell], it)
	}
	cells := sweep.SortCells(slices.Collect(maps.Keys(members)), cellOrder)
	return lists.Map(cells, func(cell sweep.Cell) group { return group{cell, members[cell]} })
}

// varied returns the axes on which items have more than one level.
func varied(items []*Item, axes []*sweep.Axis) []*sweep.Axis {
	return lists.Filter(axes, func(axis *sweep.Axis) bool {
		return slices.ContainsFunc(items, func(it *Item) bool { return it.Key.Level(axis) != items[0].Key.Level(axis) })
	})
}

// columnAxes returns the axes that have a column in tables of items or cells.
// An optional axis has one only if some item uses it.
func (a *analysis) columnAxes() []*sweep.Axis {
	return lists.Filter(sweep.Axes, func(axis *sweep.Axis) bool {
		return !axis.Optional || slices.ContainsFunc(a.all, func(it *Item) bool { return it.Key.Uses(axis) })
	})
}
