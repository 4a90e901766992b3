package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Level returns the cell's level of an axis, as text.
func (c *Cell) Level(a *Axis) string {
	if a.word != nil {
		return *a.word(c)
	}
	return strconv.Itoa(*a.number(c))
}

// Describe returns the cell's level of an axis in words, such as "16 tools".
func (c *Cell) Describe(a *Axis) string { return c.Level(a) + " " + a.Plural }

// Uses reports whether the axis applies to the cell. Only an optional axis at
// level 0 does not.
func (c *Cell) Uses(a *Axis) bool { return !a.Optional || *a.number(c) != 0 }

// CopyLevels gives c the levels that another cell has on these axes.
func (c *Cell) CopyLevels(from *Cell, axes ...*Axis) {
	for _, a := range axes {
		if a.word != nil {
			*a.word(c) = *a.word(from)
		} else {
			*a.number(c) = *a.number(from)
		}
	}
}

// Only returns a cell with c's levels on these axes, and zero on the others.
func (c *Cell) Only(axes ...*Axis) (part Cell) {
	part.CopyLevels(c, axes...)
	return part
}

// AxesStartingWith returns all the axes: first the given ones, and then the
// rest in the order of [Axes].
func AxesStartingWith(first ...*Axis) []*Axis {
	rest := slices.DeleteFunc(slices.Clone(Axes), func(a *Axis) bool { return slices.Contains(first, a) })
	return slices.Concat(first, rest)
}

// SortCells sorts cells by their level of the first axis in order, then of the
// second, and so on. It returns them without duplicates.
func SortCells(cells []Cell, order []*Axis) []Cell {
	slices.SortFunc(cells, func(x, y Cell) int {
		for _, a := range order {
			if sign := cmp.Compare(x.rank(a), y.rank(a)); sign != 0 {
				return sign
			}
		}
		return 0
	})
	return slices.Compact(cells)
}

// rank returns a number that sorts the levels of an axis.
func (c *Cell) rank(a *Axis) int {
	if a.word != nil {
		return slices.Index(a.Words, *a.word(c))
	}
	return *a.number(c)
}

// An Item is one request of a sweep.
type Item struct {
	Cell
	Target string // the name of the tool that the model should call
	Trial  int    // counted from 1
	Seed   int64
}

// Case returns the item's id, such as "get_forecast.n8.near.literal.sparse.clean".
// Together with [Item.Rep] it identifies the item in a recording. It contains
// the target's name, so it must not be shown if the catalog is private.
func (it Item) Case() string {
	parts := append(make([]string, 0, 8), it.Target)
	for _, a := range Axes {
		omitted := a.notInControl && it.Count == 1
		if it.Uses(a) && !omitted {
			parts = append(parts, a.idPrefix+it.Level(a))
		}
	}
	if it.Seed != 0 {
		parts = append(parts, fmt.Sprintf("seed%d", it.Seed))
	}
	return strings.Join(parts, ".")
}

// Rep returns the trial number as a recording stores it.
func (it Item) Rep() string { return strconv.Itoa(it.Trial) }

// ToolListKey returns a value that is equal for items that offer the same
// tools. For example, the literal and the implied cue share a tool list.
func (it Item) ToolListKey() Item {
	return Item{it.Only(toolListAxes...), it.Target, it.Trial, it.Seed}
}

// toolListAxes are the axes that change which tools an item offers, or their text.
var toolListAxes = []*Axis{Count, Density, Similarity, Description}
