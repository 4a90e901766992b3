package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/tooltape/tooltape/catalog"
)

// neighbours is how many tools of the item's tier stand beside the target.
const neighbours = 3

// core is the size of a list before its fillers.
const core = 1 + neighbours

// A Grid lays out items on one catalog. It is safe for concurrent use.
type Grid struct {
	domains  []*domain
	families []*family
	targets  []*tool // every tool, in the order of which a limit takes a prefix
	byName   map[string]*tool

	// The longest lists that every target can have.
	maxSparse, maxCrowded int

	mu    sync.Mutex
	draws map[drawKey]*draw
}

// A key stands for a tool in draws. Families and domains take the least key of
// their tools, so that neither ids nor the order of the file matter.
type keyed struct{ key uint64 }

func (k keyed) hash() uint64 { return k.key }

type domain struct {
	keyed
	families []*family
}

type family struct {
	keyed
	domain *domain
	terse  string
	tools  []*tool
}

type tool struct {
	keyed
	catalog.Variant
	family *family
	rank   int // in Grid.targets

	schema, bareSchema func() []byte
}

// New indexes c, which must not change afterwards.
func New(c *catalog.Catalog) *Grid {
	g := &Grid{byName: map[string]*tool{}, draws: map[drawKey]*draw{}}
	for _, cd := range c.Domains {
		d := &domain{keyed: keyed{math.MaxUint64}}
		for _, cf := range cd.Families {
			f := &family{keyed: keyed{math.MaxUint64}, domain: d, terse: cf.DescriptionTerse}
			for _, v := range cf.Variants {
				t := &tool{keyed: keyed{hash(v.Name)}, Variant: v, family: f}
				t.schema = sync.OnceValue(func() []byte { return schemaOf(v) })
				t.bareSchema = sync.OnceValue(func() []byte { return typesOnly(t.schema()) })
				f.tools, f.key = append(f.tools, t), min(f.key, t.key)
				g.byName[v.Name] = t
			}
			d.families, d.key = append(d.families, f), min(d.key, f.key)
		}
		g.domains, g.families = append(g.domains, d), append(g.families, d.families...)
	}
	g.orderTargets()
	g.findLimits()
	return g
}

// orderTargets puts a tool from each domain first, then one from each other
// family, then the families' second tools, and so on. The seed has no part in
// it, so runs with different seeds have the same targets.
func (g *Grid) orderTargets() {
	places := map[*tool][]int{}
	for i, d := range shuffled(g.domains, 0) {
		for j, f := range shuffled(d.families, 0) {
			for k, t := range shuffled(f.tools, 0) {
				g.targets, places[t] = append(g.targets, t), []int{k, j, i}
			}
		}
	}
	slices.SortFunc(g.targets, func(a, b *tool) int { return slices.Compare(places[a], places[b]) })
	for i, t := range g.targets {
		t.rank = i
	}
}

// findLimits takes the worst case over domains and draws, so that every cell
// can have every target.
func (g *Grid) findLimits() {
	largestFirst := slices.SortedFunc(slices.Values(g.families), func(a, b *family) int {
		return cmp.Compare(len(b.tools), len(a.tools))
	})
	g.maxSparse, g.maxCrowded = math.MaxInt, math.MaxInt
	for _, d := range g.domains {
		spare, setAside := len(g.targets), 0
		for _, f := range d.families {
			spare -= len(f.tools)
		}
		for i := 0; i < len(largestFirst) && setAside < neighbours; i++ {
			if f := largestFirst[i]; f.domain != d {
				spare, setAside = spare-len(f.tools), setAside+1
			}
		}
		g.maxSparse = min(g.maxSparse, core+len(g.families)-len(d.families)-neighbours)
		g.maxCrowded = min(g.maxCrowded, core+spare)
	}
}

// sound reports whether the catalog has the shape that [catalog.Load] demands.
// One from a damaged manifest may not.
func (g *Grid) sound() bool {
	return len(g.domains) > 1 && len(g.byName) == len(g.targets) &&
		!slices.ContainsFunc(g.domains, func(d *domain) bool { return len(d.families) < core }) &&
		!slices.ContainsFunc(g.families, func(f *family) bool { return len(f.tools) < core })
}

// Alias returns a tool's stand-in name for private catalogs: "target-7" is the
// seventh target of any sweep. A name that the catalog lacks is "unknown-tool".
func (g *Grid) Alias(name string) string {
	t, ok := g.byName[name]
	if !ok {
		return "unknown-tool"
	}
	return fmt.Sprintf("target-%d", t.rank+1)
}
