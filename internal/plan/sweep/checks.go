package sweep

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/tfidf"
)

// Checks let a reader confirm that each axis varies what it is meant to vary.
// Each figure is a mean TF-IDF cosine, from 0 to 1, measured on the full
// descriptions. Checks hold no catalog text, so a private catalog can show them.
type Checks struct {
	// Similarity should fall from near to distinct.
	Similarity []SimilarityCheck `json:"similarity"`
	// Nearest should not rise with the count. If it does, longer lists also
	// contain closer look-alikes, and the two effects are mixed.
	Nearest []NearestCheck `json:"nearest"`
	// Fillers should be far higher on crowded lists than on sparse ones.
	Fillers []FillerCheck `json:"fillers"`
	// Cues should show a query closer to its target than to a sibling, and by
	// more for the literal cue than for the implied one.
	Cues []CueCheck `json:"cues"`
}

// A SimilarityCheck says how alike the target and its neighbours are.
type SimilarityCheck struct {
	Similarity string  `json:"similarity"`
	Cosine     float64 `json:"cosine"`
}

// A NearestCheck says how alike the target and the closest other tool in a
// sparse list are.
type NearestCheck struct {
	Similarity string  `json:"similarity"`
	Count      int     `json:"count"`
	Cosine     float64 `json:"cosine"`
}

// A FillerCheck says how alike a filler and the closest other filler are, in
// the longest list of one density.
type FillerCheck struct {
	Density string  `json:"fillers"`
	Count   int     `json:"count"`
	Cosine  float64 `json:"cosine"`
}

// A CueCheck says how alike a query and its target are, and how alike the query
// and the closest sibling (another tool of the target's family) are.
type CueCheck struct {
	Cue     string  `json:"cue"`
	Target  float64 `json:"target"`
	Sibling float64 `json:"sibling"`
}

// Checks measures the tool lists and queries of items. A list or query that
// several items share counts once.
func (g *Grid) Checks(items []Item) Checks {
	tools := make([]catalog.Tool, len(g.targets))
	for i, t := range g.targets {
		tools[i] = t.offered("clean")
	}
	s := sampler{grid: g, space: tfidf.Fit(tools)}
	c := Checks{[]SimilarityCheck{}, []NearestCheck{}, []FillerCheck{}, []CueCheck{}}

	// The control has no other tools, so it counts only in the check of cues.
	var lists, sparseLists, longestLists []Item
	longest := map[string]int{}
	for _, it := range distinct(items, Count, Similarity, Density) {
		if it.Count > 1 {
			lists = append(lists, it)
			longest[it.Density] = max(longest[it.Density], it.Count)
		}
	}
	for _, it := range lists {
		if it.Density == "sparse" {
			sparseLists = append(sparseLists, it)
		}
		hasTwoFillers := it.Count-minList >= 2
		if hasTwoFillers && it.Count == longest[it.Density] {
			longestLists = append(longestLists, it)
		}
	}

	for _, m := range means(lists, s.targetToNeighbours, Similarity) {
		c.Similarity = append(c.Similarity, SimilarityCheck{m.Similarity, m.cosine})
	}
	for _, m := range means(sparseLists, s.targetToNearest, Similarity, Count) {
		c.Nearest = append(c.Nearest, NearestCheck{m.Similarity, m.Count, m.cosine})
	}
	for _, m := range means(longestLists, s.fillersToNearest, Density, Count) {
		c.Fillers = append(c.Fillers, FillerCheck{m.Density, m.Count, m.cosine})
	}
	queries := distinctQueries(items)
	siblings := means(queries, s.queryToSibling, Cue)
	for i, m := range means(queries, s.queryToTarget, Cue) {
		c.Cues = append(c.Cues, CueCheck{m.Cue, m.cosine, siblings[i].cosine})
	}
	return c
}

// distinct clears every axis of items except the given ones, and returns the
// results without duplicates.
func distinct(items []Item, axes ...*Axis) (unique []Item) {
	seen := map[Item]bool{}
	for i, it := range items {
		it.Cell = items[i].Only(axes...)
		if !seen[it] {
			seen[it] = true
			unique = append(unique, it)
		}
	}
	return unique
}

// distinctQueries returns one item for each target and cue. The trial and the
// seed do not change a query.
func distinctQueries(items []Item) []Item {
	queries := distinct(items, Cue)
	for i := range queries {
		queries[i].Trial, queries[i].Seed = 0, 0
	}
	return distinct(queries, Cue)
}

// A mean is the mean cosine at one level of some axes.
type mean struct {
	Cell
	cosine float64
}

// means groups items by their levels of axes, and returns the mean of each
// group's samples. addSamples appends one item's cosines to those of its group.
func means(items []Item, addSamples func([]float64, Item) []float64, axes ...*Axis) (result []mean) {
	samples := map[Cell][]float64{}
	for _, it := range distinct(items, axes...) {
		samples[it.Cell] = addSamples(samples[it.Cell], it)
	}
	for _, cell := range SortCells(slices.Collect(maps.Keys(samples)), axes) {
		rounded := math.Round(stat.Mean(samples[cell], nil)*1e4) / 1e4
		result = append(result, mean{cell, rounded})
	}
	return result
}

// A sampler measures the cosines that [Checks] are the means of.
type sampler struct {
	grid  *Grid
	space *tfidf.Space
}

func (s sampler) vector(t *tool) tfidf.Vector { return s.space.Tools[t.rank] }

// highestCosine returns the highest cosine between v and any of tools but one.
func (s sampler) highestCosine(v tfidf.Vector, tools []*tool, except *tool) (highest float64) {
	for _, t := range tools {
		if t != except {
			highest = max(highest, tfidf.Dot(v, s.vector(t)))
		}
	}
	return highest
}

func (s sampler) targetToNeighbours(samples []float64, it Item) []float64 {
	d := s.grid.draw(it)
	for _, neighbour := range d.neighbours[it.Similarity] {
		samples = append(samples, tfidf.Dot(s.vector(d.target), s.vector(neighbour)))
	}
	return samples
}

func (s sampler) targetToNearest(samples []float64, it Item) []float64 {
	d := s.grid.draw(it)
	tools, _ := d.list(Cell{Count: it.Count, Similarity: it.Similarity, Density: "sparse"})
	return append(samples, s.highestCosine(s.vector(d.target), tools, d.target))
}

func (s sampler) queryToTarget(samples []float64, it Item) []float64 {
	target := s.grid.byName[it.Target]
	return append(samples, tfidf.Dot(s.space.Vector(target.query(it.Cue)), s.vector(target)))
}

func (s sampler) queryToSibling(samples []float64, it Item) []float64 {
	target := s.grid.byName[it.Target]
	return append(samples, s.highestCosine(s.space.Vector(target.query(it.Cue)), target.family.tools, target))
}

// maxFillerSamples is where fillersToNearest stops, after a few hundred lists.
// It compares every pair of fillers, which would be slow over many trials.
const maxFillerSamples = 20_000

func (s sampler) fillersToNearest(samples []float64, it Item) []float64 {
	if len(samples) >= maxFillerSamples {
		return samples
	}
	var vectors []tfidf.Vector
	for _, t := range s.grid.draw(it).fillers(it.Count-minList, it.Density) {
		vectors = append(vectors, s.vector(t))
	}
	highest := make([]float64, len(vectors))
	for pair := range tfidf.Pairs(vectors) {
		highest[pair.A] = max(highest[pair.A], pair.Cosine)
		highest[pair.B] = max(highest[pair.B], pair.Cosine)
	}
	return append(samples, highest...)
}
