package sweep

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/tfidf"
)

// Checks show whether a sweep's axes are what they claim. Each figure is a mean
// TF-IDF cosine, from 0 to 1, of the catalog's clean text. None holds text.
type Checks struct {
	// Similarity should fall from near to distinct.
	Similarity []TierCheck `json:"similarity"`
	// Nearest should stay level within a tier: more tools should not bring a
	// closer look-alike.
	Nearest []NearestCheck `json:"nearest"`
	// Fillers should be far higher on crowded lists than on sparse ones.
	Fillers []FillerCheck `json:"fillers"`
	// Cues should favour the target for the literal cue, and less for the implied.
	Cues []CueCheck `json:"cues"`
}

// A TierCheck is the cosine of the target and its neighbours in one tier.
type TierCheck struct {
	Similarity string  `json:"similarity"`
	Cosine     float64 `json:"cosine"`
}

// A NearestCheck is the cosine of the target and the closest other tool in a
// sparse list.
type NearestCheck struct {
	Similarity string  `json:"similarity"`
	Count      int     `json:"count"`
	Cosine     float64 `json:"cosine"`
}

// A FillerCheck is the cosine of each filler and the closest other filler in a
// density's largest list.
type FillerCheck struct {
	Density string  `json:"fillers"`
	Count   int     `json:"count"`
	Cosine  float64 `json:"cosine"`
}

// A CueCheck is the cosine of a query and its target, and of the query and the
// closest of the target's siblings.
type CueCheck struct {
	Cue     string  `json:"cue"`
	Target  float64 `json:"target"`
	Sibling float64 `json:"sibling"`
}

// Checks measures the lists and queries of items, counting each once.
func (g *Grid) Checks(items []Item) Checks {
	m := g.newMeter()
	lists, queries := map[Item]bool{}, map[Item]bool{}
	largest, counts := map[string]int{}, map[int]bool{}
	for _, it := range items {
		largest[it.Density], counts[it.Count] = max(largest[it.Density], it.Count), true
	}
	for _, it := range items {
		if query := (Item{Cell: Cell{Cue: it.Cue}, Target: it.Target}); once(queries, query) {
			m.query(g.byName[it.Target], it.Cue)
		}
		if it.Cue, it.Description = "", ""; it.Count == 1 || !once(lists, it) {
			continue
		}
		d := g.draw(it)
		if tier := (Item{Cell{Similarity: it.Similarity}, it.Target, it.Trial, it.Seed}); once(lists, tier) {
			for _, neighbour := range d.tiers[it.Similarity] {
				m.add(figure{"tier", it.Similarity, 0}, tfidf.Dot(m.of(d.target), m.of(neighbour)))
			}
		}
		if it.Density == "sparse" {
			list, _ := d.list(it.Cell)
			m.add(figure{"nearest", it.Similarity, it.Count}, m.closest(m.of(d.target), list, d.target))
		}
		// The tiers share their fillers, and a filler needs another to be close to.
		if it.Similarity = ""; it.Count == largest[it.Density] && it.Count-core > 1 && once(lists, it) {
			m.fillers(d.fillers(it.Count-core, it.Density), figure{"fillers", it.Density, it.Count})
		}
	}

	c := Checks{[]TierCheck{}, []NearestCheck{}, []FillerCheck{}, []CueCheck{}}
	for _, tier := range Similarities {
		if cosine, ok := m.mean(figure{"tier", tier, 0}); ok {
			c.Similarity = append(c.Similarity, TierCheck{tier, cosine})
		}
		for _, count := range slices.Sorted(maps.Keys(counts)) {
			if cosine, ok := m.mean(figure{"nearest", tier, count}); ok {
				c.Nearest = append(c.Nearest, NearestCheck{tier, count, cosine})
			}
		}
	}
	for _, density := range Densities {
		if cosine, ok := m.mean(figure{"fillers", density, largest[density]}); ok {
			c.Fillers = append(c.Fillers, FillerCheck{density, largest[density], cosine})
		}
	}
	for _, cue := range Cues {
		if target, ok := m.mean(figure{"target", cue, 0}); ok {
			sibling, _ := m.mean(figure{"sibling", cue, 0})
			c.Cues = append(c.Cues, CueCheck{cue, target, sibling})
		}
	}
	return c
}

func once(seen map[Item]bool, key Item) bool {
	first := !seen[key]
	seen[key] = true
	return first
}

// A figure names one of the means in [Checks].
type figure struct {
	what, level string
	count       int
}

// A meter gathers the cosines behind each figure.
type meter struct {
	space   *tfidf.Space
	samples map[figure][]float64
}

func (g *Grid) newMeter() meter {
	tools := make([]catalog.Tool, len(g.targets))
	for i, t := range g.targets {
		tools[i] = t.offered("clean")
	}
	return meter{tfidf.Fit(tools), map[figure][]float64{}}
}

func (m meter) of(t *tool) tfidf.Vector { return m.space.Tools[t.rank] }

func (m meter) add(f figure, cosine float64) { m.samples[f] = append(m.samples[f], cosine) }

func (m meter) mean(f figure) (float64, bool) {
	return math.Round(stat.Mean(m.samples[f], nil)*1e4) / 1e4, len(m.samples[f]) > 0
}

func (m meter) closest(v tfidf.Vector, tools []*tool, except *tool) float64 {
	best := 0.0
	for _, t := range tools {
		if t != except {
			best = max(best, tfidf.Dot(v, m.of(t)))
		}
	}
	return best
}

func (m meter) query(t *tool, cue string) {
	v := m.space.Vector(t.query(cue))
	m.add(figure{"target", cue, 0}, tfidf.Dot(v, m.of(t)))
	m.add(figure{"sibling", cue, 0}, m.closest(v, t.family.tools, t))
}

// maxFillerSamples keeps the one check that is quadratic in the list's length
// quick on sweeps of many trials. It is met after some hundreds of lists.
const maxFillerSamples = 20_000

func (m meter) fillers(fillers []*tool, f figure) {
	if len(m.samples[f]) >= maxFillerSamples {
		return
	}
	vectors := make([]tfidf.Vector, len(fillers))
	for i, t := range fillers {
		vectors[i] = m.of(t)
	}
	closest := make([]float64, len(fillers))
	for pair := range tfidf.Pairs(vectors) {
		closest[pair.A], closest[pair.B] = max(closest[pair.A], pair.Cosine), max(closest[pair.B], pair.Cosine)
	}
	m.samples[f] = append(m.samples[f], closest...)
}
