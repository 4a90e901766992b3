package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// maxItems is the most items that a sweep may have.
const maxItems = 1_000_000

var errTooMany = fmt.Errorf("the sweep has more than the limit of %s items; lower --trials or --limit, or choose fewer levels",
	plain.Number(maxItems))

// Items returns the union of the items of each set of levels in plan order: by
// seed, trial, target and cell. So a run that stops early has whole targets,
// and requests with the same tool list are next to each other.
func (g *Grid) Items(levels ...Levels) ([]Item, error) {
	if !g.sound() {
		return nil, errors.New("the catalog is not valid; `tooltape lint` on its file says why")
	}
	// A block is the cells of one target in one trial.
	blocks, total := map[drawKey][]Cell{}, 0
	for _, l := range levels {
		cells, err := g.cells(l)
		if err != nil {
			return nil, err
		}
		targets := g.limit(l.Limit)
		if l.Trials > maxItems/len(targets)/len(cells) {
			return nil, errTooMany
		}
		for trial := 1; trial <= l.Trials; trial++ {
			for _, t := range targets {
				key := drawKey{t, trial, l.Seed}
				before, after := blocks[key], cells
				if before != nil {
					after = inOrder(slices.Concat(before, cells))
				}
				blocks[key], total = after, total+len(after)-len(before)
			}
		}
		if total > maxItems {
			return nil, errTooMany
		}
	}
	keys := make([]drawKey, 0, len(blocks))
	for key := range blocks {
		keys = append(keys, key)
	}
	slices.SortFunc(keys, func(a, b drawKey) int {
		return cmp.Or(cmp.Compare(a.seed, b.seed), a.trial-b.trial, a.target.rank-b.target.rank)
	})
	items := make([]Item, 0, total)
	for _, key := range keys {
		for _, cell := range blocks[key] {
			items = append(items, Item{cell, key.target.Name, key.trial, key.seed})
		}
	}
	return items, nil
}

func (g *Grid) limit(n int) []*tool {
	switch n {
	case 0:
		return g.targets[:len(g.families)]
	case AllTargets:
		return g.targets
	}
	return g.targets[:min(n, len(g.targets))]
}

// cells validates l and crosses its levels.
func (g *Grid) cells(l Levels) ([]Cell, error) {
	if err := cmp.Or(l.check(), g.supports(l)); err != nil {
		return nil, err
	}
	var cells []Cell
	for _, count := range l.Counts {
		densities := g.densities(count, l.Densities)
		if len(densities) == 0 {
			return nil, g.noCell(count, l)
		}
		tiers := l.Similarities
		if count == 1 {
			tiers = []string{""}
		}
		for _, density := range densities {
			for _, tier := range tiers {
				for _, description := range l.Descriptions {
					for _, cue := range l.Cues {
						cells = append(cells, Cell{count, tier, cue, density, description})
					}
				}
			}
		}
	}
	return inOrder(cells), nil
}

// inOrder sorts cells and drops repeats. The cue comes last because it alone
// leaves the tool list as it is.
func inOrder(cells []Cell) []Cell {
	by := func(levels []string, a, b string) int { return slices.Index(levels, a) - slices.Index(levels, b) }
	slices.SortFunc(cells, func(a, b Cell) int {
		return cmp.Or(a.Count-b.Count, by(Densities, a.Density, b.Density), by(Similarities, a.Similarity, b.Similarity),
			by(Descriptions, a.Description, b.Description), by(Cues, a.Cue, b.Cue))
	})
	return slices.Compact(cells)
}

// densities returns those of the chosen densities that have a list of count tools.
func (g *Grid) densities(count int, chosen []string) []string {
	if count == 1 {
		return []string{"sparse"}
	}
	var possible []string
	if core <= count && count <= g.maxSparse {
		possible = append(possible, "sparse")
	}
	if core < count && count <= g.maxCrowded {
		possible = append(possible, "crowded")
	}
	return slices.DeleteFunc(possible, func(density string) bool { return !slices.Contains(chosen, density) })
}

func (g *Grid) noCell(count int, l Levels) error {
	var fitting []string
	for _, n := range l.Counts {
		if len(g.densities(n, l.Densities)) > 0 {
			fitting = append(fitting, fmt.Sprint(n))
		}
	}
	mend := "pass --counts " + cmp.Or(strings.Join(fitting, ","), "within those limits")
	if len(g.densities(count, Densities)) > 0 {
		mend += ", or keep it with --fillers sparse,crowded"
	}
	return fmt.Errorf("--counts %d gives no cell with --fillers %s: 1 is the control, and on this catalog "+
		"sparse lists hold %d to %d tools and crowded lists %d to %d; %s",
		count, strings.Join(l.Densities, ","), core, g.maxSparse, core+1, g.maxCrowded, mend)
}

func (l Levels) check() error {
	switch {
	case len(l.Counts) == 0:
		return errors.New("--counts is empty, so the sweep has no items; give some, such as --counts 1,4,8")
	case l.Limit < AllTargets:
		return fmt.Errorf("--limit %d: give a number of targets, 0 for one per family, or all", l.Limit)
	case l.Trials < 1:
		return fmt.Errorf("--trials %d: a sweep needs at least 1", l.Trials)
	}
	return cmp.Or(
		checkAxis("--similarity", l.Similarities, Similarities),
		checkAxis("--cues", l.Cues, Cues),
		checkAxis("--fillers", l.Densities, Densities),
		checkAxis("--descriptions", l.Descriptions, Descriptions),
	)
}

func checkAxis(flag string, chosen, known []string) error {
	if len(chosen) == 0 {
		return fmt.Errorf("%s is empty, so the sweep has no items; choose from %s", flag, strings.Join(known, ", "))
	}
	for _, level := range chosen {
		if !slices.Contains(known, level) {
			return fmt.Errorf("%s has no level %q; choose from %s", flag, level, strings.Join(known, ", "))
		}
	}
	return nil
}

// supports checks that the catalog has the optional fields that l needs.
func (g *Grid) supports(l Levels) error {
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
