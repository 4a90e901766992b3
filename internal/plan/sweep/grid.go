// Package sweep decides which items a sweep has, and the tool list and query
// of each item.
//
// [Axes] is the table of what a sweep can vary. [New] indexes a catalog,
// [Grid.Items] lists the items for the chosen [Levels], and [Grid.Layout],
// [Grid.Tools] and [Grid.History] give the content of each item's request.
//
// An item's request must never change, because a recording made by any release
// must replay in every later one. Which tools it offers depends only on its
// cell, the seed, the trial and the tools' names (see draw.go).
//
// A catalog may be private, so no error from this package quotes one.
package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/tooltape/tooltape/catalog"
)

// neighbours is how many tools in a list are chosen by their similarity to the
// target. The remaining tools are fillers.
const neighbours = 3

// minList is the length of a list with the target, its neighbours and no fillers.
const minList = 1 + neighbours

// A Grid builds the items of a sweep from one catalog. It is safe for
// concurrent use.
type Grid struct {
	domains  []*domain
	families []*family
	targets  []*tool // every tool; a limit of n takes the first n
	byName   map[string]*tool

	// The longest sparse and crowded lists that can be built for every target.
	maxSparse, maxCrowded int

	mu    sync.Mutex
	draws map[drawKey]*draw
}

// keyed holds the number by which a tool, family or domain is shuffled. A
// tool's key is the hash of its name. A family or domain takes the smallest key
// among its tools, so renaming its id or reordering the file changes no draw.
type keyed struct{ key uint64 }

func (k keyed) shuffleKey() uint64 { return k.key }

type domain struct {
	keyed
	families []*family
}

type family struct {
	keyed
	domain *domain
	terse  string // the short description that its tools share
	tools  []*tool
}

type tool struct {
	keyed
	catalog.Variant
	family *family
	rank   int // its index in Grid.targets

	// The full schema and the types-only schema, each built on first use.
	schema, bareSchema func() []byte
}

// New indexes c. The caller must not change c afterwards.
func New(c *catalog.Catalog) *Grid {
	g := &Grid{byName: map[string]*tool{}, draws: map[drawKey]*draw{}}
	for _, source := range c.Domains {
		d := &domain{keyed: keyed{math.MaxUint64}}
		for _, f := range source.Families {
			g.addFamily(d, f)
		}
		g.domains = append(g.domains, d)
	}
	g.orderTargets()
	g.findLongestLists()
	return g
}

func (g *Grid) addFamily(d *domain, source catalog.Family) {
	f := &family{keyed: keyed{math.MaxUint64}, domain: d, terse: source.DescriptionTerse}
	for _, v := range source.Variants {
		t := &tool{keyed: keyed{hash(v.Name)}, Variant: v, family: f}
		t.schema = sync.OnceValue(func() []byte { return schemaOf(v) })
		t.bareSchema = sync.OnceValue(func() []byte { return bareSchemaOf(t.schema()) })
		f.tools = append(f.tools, t)
		f.key = min(f.key, t.key)
		g.byName[v.Name] = t
	}
	d.families = append(d.families, f)
	d.key = min(d.key, f.key)
	g.families = append(g.families, f)
}

// orderTargets orders the tools so that a small limit still covers the catalog.
// One tool from each domain comes first, then one from each remaining family,
// then each family's second tool, and so on. The order ignores the seed, so
// runs with different seeds have the same targets.
func (g *Grid) orderTargets() {
	sortKeys := map[*tool][]int{}
	for domainIndex, d := range shuffled(g.domains, 0) {
		for familyIndex, f := range shuffled(d.families, 0) {
			for toolIndex, t := range shuffled(f.tools, 0) {
				g.targets = append(g.targets, t)
				sortKeys[t] = []int{toolIndex, familyIndex, domainIndex}
			}
		}
	}
	slices.SortFunc(g.targets, func(a, b *tool) int { return slices.Compare(sortKeys[a], sortKeys[b]) })
	for i, t := range g.targets {
		t.rank = i
	}
}

// findLongestLists works out how long a list can be. Fillers come from families
// outside the target's domain, apart from the three that supply its distinct
// neighbours. Every cell must work for every target, so this assumes the worst
// case: the domain that leaves the fewest fillers, and the three largest families.
func (g *Grid) findLongestLists() {
	largestFirst := slices.SortedFunc(slices.Values(g.families), func(a, b *family) int {
		return cmp.Compare(len(b.tools), len(a.tools))
	})
	g.maxSparse, g.maxCrowded = math.MaxInt, math.MaxInt
	for _, d := range g.domains {
		outsideFamilies, fillerTools := 0, 0
		for _, f := range largestFirst {
			if f.domain == d {
				continue
			}
			outsideFamilies++
			if outsideFamilies > neighbours {
				fillerTools += len(f.tools)
			}
		}
		g.maxSparse = min(g.maxSparse, minList+outsideFamilies-neighbours)
		g.maxCrowded = min(g.maxCrowded, minList+fillerTools)
	}
}

// valid reports whether the catalog has the shape that [catalog.Load] requires.
// A catalog read from a damaged manifest may not.
func (g *Grid) valid() bool {
	namesAreUnique := len(g.byName) == len(g.targets)
	hasSmallDomain := slices.ContainsFunc(g.domains, func(d *domain) bool { return len(d.families) < minList })
	hasSmallFamily := slices.ContainsFunc(g.families, func(f *family) bool { return len(f.tools) < minList })
	return len(g.domains) > 1 && namesAreUnique && !hasSmallDomain && !hasSmallFamily
}

// Alias returns the name to show for a tool of a private catalog. For example,
// "target-7" is the seventh target in every sweep of that catalog. A name that
// is not in the catalog becomes "unknown-tool".
func (g *Grid) Alias(name string) string {
	t, ok := g.byName[name]
	if !ok {
		return "unknown-tool"
	}
	return fmt.Sprintf("target-%d", t.rank+1)
}
