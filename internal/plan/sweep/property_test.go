package sweep_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/plan/sweep/sweeptest"
)

// A synthetic tool's name gives its domain and family.
func domainOf(name string) string { return strings.Split(name, "_")[0] }
func familyOf(name string) string { return strings.Split(name, "_")[1] }

func countBy(names []string, key func(string) string) map[string]int {
	counts := map[string]int{}
	for _, name := range names {
		counts[key(name)]++
	}
	return counts
}

// limits works out the longest lists without the grid's help.
func limits(c *catalog.Catalog) (sparse, crowded int) {
	sparse, crowded = 1000, 1000
	for _, own := range c.Domains {
		var sizes []int
		for _, d := range c.Domains {
			for _, f := range d.Families {
				if d.ID != own.ID {
					sizes = append(sizes, len(f.Variants))
				}
			}
		}
		slices.Sort(sizes)
		tools := 4
		for _, size := range sizes[:len(sizes)-3] {
			tools += size
		}
		sparse, crowded = min(sparse, len(sizes)+1), min(crowded, tools)
	}
	return sparse, crowded
}

// forCatalogs runs check on random catalogs, with levels that reach the limits.
func forCatalogs(t *testing.T, check func(t *testing.T, c *catalog.Catalog, l sweep.Levels)) {
	for seed := range uint64(12) {
		c := sweeptest.Random(seed)
		sparse, crowded := limits(c)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			check(t, c, with(func(l *sweep.Levels) {
				l.Counts, l.Densities = []int{1, 4, 5, sparse, sparse + 1, crowded}, sweep.Densities
				l.Limit, l.Trials, l.Seed = 6, 2, int64(seed)
			}))
		})
	}
}

func parts(l sweep.Layout) (neighbours, fillers []string) {
	for i, name := range l.Names {
		if slices.Contains(l.Neighbours, i) {
			neighbours = append(neighbours, name)
		} else if i != l.Target {
			fillers = append(fillers, name)
		}
	}
	return neighbours, fillers
}

func TestListsAreWhatTheirCellsSay(t *testing.T) {
	forCatalogs(t, func(t *testing.T, c *catalog.Catalog, l sweep.Levels) {
		g, size := sweep.New(c), map[string]int{}
		for _, d := range c.Domains {
			for _, f := range d.Families {
				size[f.ID] = len(f.Variants)
			}
		}
		targets, tags := map[sweep.Cell][]string{}, map[string]bool{}
		list := items(t, g, l)
		for _, it := range list {
			targets[it.Cell], tags[it.Case()+" "+it.Rep()] = append(targets[it.Cell], it.Target), true
			layout := g.Layout(it)
			if len(countBy(layout.Names, strings.Clone)) != it.Count || layout.Names[layout.Target] != it.Target {
				t.Fatalf("%+v: %+v", it, layout)
			}
			neighbours, fillers := parts(layout)
			families := countBy(neighbours, familyOf)
			got := [3]int{len(families), families[familyOf(it.Target)], countBy(neighbours, domainOf)[domainOf(it.Target)]}
			if got != map[string][3]int{"near": {1, 3, 3}, "related": {3, 0, 3}, "distinct": {3, 0, 0}}[it.Similarity] {
				t.Fatalf("%+v has the neighbours %v", it, neighbours)
			}
			partial := 0
			for family, n := range countBy(fillers, familyOf) {
				if n < size[family] {
					partial++
				}
				if families[family] > 0 || it.Density == "sparse" && n > 1 || it.Density == "crowded" && partial > 1 {
					t.Fatalf("%+v has the fillers %v", it, fillers)
				}
			}
			if countBy(fillers, domainOf)[domainOf(it.Target)] > 0 {
				t.Fatalf("%+v has fillers from its own domain", it)
			}
		}
		for cell, names := range targets {
			if !slices.Equal(names, targets[list[0].Cell]) {
				t.Errorf("%+v has other targets", cell)
			}
		}
		if len(tags) != len(list) {
			t.Error("items share tags")
		}
		sparse, crowded := limits(c)
		for density, count := range map[string]int{"sparse": sparse + 1, "crowded": crowded + 1} {
			l.Counts, l.Densities = []int{count}, []string{density}
			if _, err := g.Items(l); err == nil {
				t.Errorf("a %s list of %d was allowed", density, count)
			}
		}
	})
}

func TestContrastsArePaired(t *testing.T) {
	forCatalogs(t, func(t *testing.T, c *catalog.Catalog, l sweep.Levels) {
		g := sweep.New(c)
		l.Limit = 3
		list := items(t, g, l)
		for block := range slices.Chunk(list, len(list)/l.Limit/l.Trials) {
			layouts := make([]sweep.Layout, len(block))
			for i, it := range block {
				layouts[i] = g.Layout(it)
			}
			for i, a := range block {
				for j, b := range block[i+1:] {
					if why := unpaired(a, b, layouts[i], layouts[i+1+j]); why != "" {
						t.Fatalf("%s:\n%+v\n%+v", why, a, b)
					}
				}
			}
		}
	})
}

// unpaired compares two items of one target and trial, a before b in plan order.
func unpaired(a, b sweep.Item, la, lb sweep.Layout) string {
	if a.Count == 1 {
		return ""
	}
	na, fa := parts(la)
	nb, fb := parts(lb)
	within := func(few, many map[string]int) bool {
		return !slices.ContainsFunc(slices.Collect(maps.Keys(few)), func(k string) bool { return many[k] == 0 })
	}
	slices.Sort(na)
	slices.Sort(nb)
	switch {
	case a.Target != b.Target || a.Trial != b.Trial:
		return "a target's items are not together"
	case la.Target*b.Count >= (lb.Target+1)*a.Count || lb.Target*a.Count >= (la.Target+1)*b.Count:
		return "the target's relative position moved"
	case a.Similarity == b.Similarity && !slices.Equal(na, nb):
		return "the neighbours changed"
	case a.Count == b.Count && !slices.Equal(la.Neighbours, lb.Neighbours):
		return "the neighbours' slots moved"
	case a.Count == b.Count && a.Density == b.Density && !slices.Equal(fa, fb):
		return "the fillers changed with the tier or cue"
	case a.Density == b.Density && !within(countBy(fa, strings.Clone), countBy(fb, strings.Clone)):
		return "the longer list lost a filler"
	case a.Count == b.Count && !within(countBy(fb, familyOf), countBy(fa, familyOf)):
		return "the densities take families in different orders"
	}
	return ""
}

func TestNothingElseMovesADraw(t *testing.T) {
	forCatalogs(t, func(t *testing.T, c *catalog.Catalog, wide sweep.Levels) {
		narrow := wide
		narrow.Counts, narrow.Similarities, narrow.Limit, narrow.Trials = wide.Counts[2:], []string{"related"}, 4, 1
		g := sweep.New(c)
		all := items(t, g, wide)
		if !slices.Equal(all, items(t, g, narrow, wide)) {
			t.Error("the wider sweep lacks items of the narrower")
		}

		// Turn the file upside down, and rewrite all but the tools' names.
		slices.Reverse(c.Domains)
		for _, d := range c.Domains {
			slices.Reverse(d.Families)
			for i, f := range d.Families {
				d.Families[i].ID += "x"
				slices.Reverse(f.Variants)
				for j := range f.Variants {
					f.Variants[j].Description += "x"
					f.Variants[j].Query += "x"
				}
			}
		}
		edited := sweep.New(c)
		if !slices.Equal(all, items(t, edited, wide)) {
			t.Error("the edit changed the items")
		}
		redrawn := false
		for _, it := range all {
			before, after := g.Layout(it), edited.Layout(it)
			if after.Query = strings.TrimSuffix(after.Query, "x"); !reflect.DeepEqual(before, after) {
				t.Fatalf("the edit changed %+v", it)
			}
			it.Trial++
			redrawn = redrawn || !slices.Equal(before.Names, g.Layout(it).Names)
		}
		if !redrawn {
			t.Error("another trial has the same lists")
		}
	})
}

func TestLimitSpreads(t *testing.T) {
	forCatalogs(t, func(t *testing.T, c *catalog.Catalog, l sweep.Levels) {
		g := sweep.New(c)
		targets := func(limit int) (names []string) {
			l.Counts, l.Cues, l.Trials, l.Limit = []int{1}, []string{"literal"}, 1, limit
			for _, it := range items(t, g, l) {
				names = append(names, it.Target)
			}
			return names
		}
		all, perFamily, perDomain := targets(sweep.AllTargets), targets(0), targets(len(c.Domains))
		if len(countBy(perDomain, domainOf)) != len(c.Domains) ||
			len(countBy(perFamily, familyOf)) != len(perFamily) || len(perFamily) != len(countBy(all, familyOf)) {
			t.Errorf("the targets do not spread: %v", all)
		}
		if !slices.Equal(perFamily, all[:len(perFamily)]) || g.Alias(all[6]) != "target-7" {
			t.Error("the targets are not in one order")
		}
	})
}
