package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// maxItems is the largest number of items that a sweep may have.
const maxItems = 1_000_000

// maxDepth is the most earlier requests that an item may have.
const maxDepth = 1000

var errTooMany = fmt.Errorf("the sweep has more than the limit of %s items; lower --trials or --limit, or choose fewer levels",
	plain.Number(maxItems))

// planOrder sorts the cells of one target. The axes that change the tool list
// come first, so that items with the same list are next to each other.
var planOrder = AxesStartingWith(toolListAxes...)

// Items returns every item that any of the given levels ask for, each once.
// They are in plan order: by seed, trial, target and then cell. A run that
// stops early has therefore finished whole targets.
func (g *Grid) Items(levels ...Levels) ([]Item, error) {
	if !g.valid() {
		return nil, errors.New("the catalog is not valid; run `tooltape lint` on its file to see why")
	}
	cellsByDraw := map[drawKey][]Cell{}
	total := 0
	for _, l := range levels {
		cells, err := g.cells(l)
		if err != nil {
			return nil, err
		}
		targets := g.firstTargets(l.Limit)
		if l.Trials > maxItems/len(targets)/len(cells) { // multiplying could overflow
			return nil, errTooMany
		}
		for trial := range l.Trials {
			for _, t := range targets {
				key := drawKey{t, trial + 1, l.Seed}
				earlier := cellsByDraw[key]
				cellsByDraw[key] = union(earlier, cells)
				total += len(cellsByDraw[key]) - len(earlier)
			}
		}
		if total > maxItems {
			return nil, errTooMany
		}
	}

	keys := slices.SortedFunc(maps.Keys(cellsByDraw), func(a, b drawKey) int {
		return cmp.Or(cmp.Compare(a.seed, b.seed), a.trial-b.trial, a.target.rank-b.target.rank)
	})
	items := make([]Item, 0, total)
	for _, key := range keys {
		for _, cell := range cellsByDraw[key] {
			items = append(items, Item{cell, key.target.Name, key.trial, key.seed})
		}
	}
	return items, nil
}

// union merges two lists of cells that are each in plan order.
func union(a, b []Cell) []Cell {
	if a == nil || slices.Equal(a, b) {
		return b
	}
	return SortCells(slices.Concat(a, b), planOrder)
}

// firstTargets returns the targets that a [Levels.Limit] selects.
func (g *Grid) firstTargets(limit int) []*tool {
	if limit == AllTargets {
		return g.targets
	}
	limit = cmp.Or(limit, len(g.families))
	return g.targets[:min(limit, len(g.targets))]
}

// cells returns each combination of l's levels that the catalog can fill.
func (g *Grid) cells(l Levels) ([]Cell, error) {
	if err := cmp.Or(l.check(), g.checkCatalogFields(l), g.checkCounts(l)); err != nil {
		return nil, err
	}
	cells := []Cell{{}}
	for _, a := range Axes {
		cells = a.cross(cells, l)
	}
	for i := range cells {
		if cells[i].Count == 1 {
			// The control is the same cell at every similarity, density and depth.
			cells[i].Similarity, cells[i].Density, cells[i].Depth = "", "sparse", 0
		}
	}
	cells = slices.DeleteFunc(cells, func(c Cell) bool { return !g.canFill(c.Count, c.Density) })
	return SortCells(cells, planOrder), nil
}

// canFill reports whether the catalog can fill a list of count tools at one or
// more of the densities.
func (g *Grid) canFill(count int, densities ...string) bool {
	sparse := slices.Contains(densities, "sparse") && minList <= count && count <= g.maxSparse
	crowded := slices.Contains(densities, "crowded") && minList < count && count <= g.maxCrowded
	return count == 1 || sparse || crowded
}

// check returns the first mistake in l that does not depend on the catalog.
func (l Levels) check() error {
	if l.Limit < AllTargets {
		return fmt.Errorf("--limit %d: give a number of targets, 0 for one per family, or all", l.Limit)
	}
	if l.Trials < 1 {
		return fmt.Errorf("--trials %d: a sweep needs at least 1", l.Trials)
	}
	for _, a := range Axes {
		if err := a.check(l); err != nil {
			return err
		}
	}
	return l.checkDepths()
}

func (l Levels) checkDepths() error {
	onlyControl := slices.Max(l.Counts) == 1
	for _, depth := range l.Depths {
		if depth < 0 || depth > maxDepth {
			return fmt.Errorf("--depths %d: give a number of earlier requests from 0 to %s", depth, plain.Number(maxDepth))
		}
		if depth > 0 && onlyControl {
			return fmt.Errorf("--depths %d needs other tools to ask for, and --counts 1 offers the target alone; "+
				"add a longer list, as in --counts 1,4, or pass --depths 0", depth)
		}
	}
	return nil
}

// checkCounts returns an error if the catalog cannot fill one of l's counts at
// any of l's densities.
func (g *Grid) checkCounts(l Levels) error {
	impossible := func(count int) bool { return !g.canFill(count, l.Densities...) }
	i := slices.IndexFunc(l.Counts, impossible)
	if i < 0 {
		return nil
	}
	possible := lists.Map(slices.DeleteFunc(slices.Clone(l.Counts), impossible), strconv.Itoa)
	fix := "pass --counts " + cmp.Or(strings.Join(possible, ","), "within those limits")
	if g.canFill(l.Counts[i], Densities...) {
		fix += ", or keep it with --fillers sparse,crowded"
	}
	return fmt.Errorf("--counts %d gives no cell with --fillers %s: 1 is the control, and on this catalog "+
		"sparse lists hold %d to %d tools and crowded lists %d to %d; %s",
		l.Counts[i], strings.Join(l.Densities, ","), minList, g.maxSparse, minList+1, g.maxCrowded, fix)
}

// checkCatalogFields returns an error if one of l's levels needs an optional
// field that the catalog lacks.
func (g *Grid) checkCatalogFields(l Levels) error {
	noImplied, noTerse := 0, 0
	for _, f := range g.families {
		if f.terse == "" {
			noTerse++
		}
		for _, t := range f.tools {
			if t.QueryImplied == "" {
				noImplied++
			}
		}
	}
	if noImplied > 0 && slices.Contains(l.Cues, "implied") {
		return fmt.Errorf("--cues implied needs query_implied on every tool, and the catalog lacks it on %d of %d; "+
			"add it or pass --cues literal", noImplied, len(g.targets))
	}
	if noTerse > 0 && slices.Contains(l.Descriptions, "terse") {
		return fmt.Errorf("--descriptions terse needs description_terse on every family, and the catalog lacks it on %d of %d; "+
			"add it or pass --descriptions clean", noTerse, len(g.families))
	}
	return nil
}
