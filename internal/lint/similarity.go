package lint

import (
	"cmp"
	"math"
	"slices"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/plan/tfidf"
)

// A Scale holds the mean similarity of a catalog's tools in each tier. Similarity is
// the cosine of two tools' TF-IDF vectors. Near tools are in the same family, related
// tools are in the same domain, and distinct tools are in different domains.
type Scale struct {
	Near     float64 `json:"near"`
	Related  float64 `json:"related"`
	Distinct float64 `json:"distinct"`
}

// tier returns the tier whose mean is closest to cosine.
func (s Scale) tier(cosine float64) string {
	switch {
	case cosine >= (s.Near+s.Related)/2:
		return "near"
	case cosine >= (s.Related+s.Distinct)/2:
		return "related"
	}
	return "distinct"
}

func toolsOf(c *catalog.Catalog) []catalog.Tool {
	g := sweep.New(c)
	var tools []catalog.Tool
	for _, d := range c.Domains {
		for _, f := range d.Families {
			for _, v := range f.Variants {
				tools = append(tools, g.Tool(v.Name))
			}
		}
	}
	return tools
}

// tierMeans returns each tool's mean similarity to the rest of its family, to the
// rest of its domain, and to the other domains. It takes dot products with the sum
// of each group's vectors, which avoids comparing every pair of tools.
func tierMeans(c *catalog.Catalog) map[string]Scale {
	all := tfidf.Fit(toolsOf(c)).Tools
	means := make(map[string]Scale, len(all))
	allSum, rest := tfidf.Sum(all), all
	for _, d := range c.Domains {
		size := 0
		for _, f := range d.Families {
			size += len(f.Variants)
		}
		domainSum := tfidf.Sum(rest[:size])
		for _, f := range d.Families {
			family := rest[:len(f.Variants)]
			familySum := tfidf.Sum(family)
			for i, v := range family {
				inFamily, inDomain := tfidf.Dot(v, familySum), tfidf.Dot(v, domainSum)
				means[f.Variants[i].Name] = Scale{
					Near:     round((inFamily-tfidf.Dot(v, v))/float64(len(family)-1), 9),
					Related:  round((inDomain-inFamily)/float64(size-len(family)), 9),
					Distinct: round((tfidf.Dot(v, allSum)-inDomain)/float64(len(all)-size), 9),
				}
			}
			rest = rest[len(family):]
		}
	}
	return means
}

// round rounds the absolute value of x. The last bits of a sum differ between
// processors, and without rounding they would decide ties.
func round(x float64, places int) float64 {
	return math.Round(math.Abs(x)*math.Pow10(places)) / math.Pow10(places)
}

func scaleOf(c *catalog.Catalog) *Scale {
	var sum Scale
	means := tierMeans(c)
	for _, m := range means {
		sum = Scale{sum.Near + m.Near, sum.Related + m.Related, sum.Distinct + m.Distinct}
	}
	n := float64(len(means))
	return &Scale{round(sum.Near/n, 3), round(sum.Related/n, 3), round(sum.Distinct/n, 3)}
}

// A Pair is two tools and how similar their text is.
type Pair struct {
	Tools  [2]string `json:"tools"`
	Cosine float64   `json:"cosine"`
	Tier   string    `json:"tier"`
	// Confused counts the times that a model picked one of the two in place of the other.
	Confused int `json:"confused,omitempty"`
}

const (
	maxPairs    = 10   // applies separately to the most similar pairs and the most confused pairs
	maxCompared = 5000 // the most tools to compare, since the work is quadratic
)

// findSimilarPairs fills in r.Pairs with the most similar pairs of tools that were
// offered together, and with the pairs that a model confused most often.
func (r *Report) findSimilarPairs(tools []catalog.Tool, offeredTogether func(a, b string) bool) {
	if len(tools) > maxCompared {
		r.note("Pairs are compared only among %d tools or fewer.", maxCompared)
		return
	}
	r.Scale = scaleOf(catalog.Builtin())
	confused, mostConfused := map[[2]string]int{}, map[[2]string]bool{}
	for i, c := range r.Confusions {
		names := [2]string{min(c.Expected, c.Picked), max(c.Expected, c.Picked)}
		confused[names] += c.Count
		mostConfused[names] = mostConfused[names] || i < maxPairs
	}
	byCosine := func(a, b Pair) int {
		return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), slices.Compare(a.Tools[:], b.Tools[:]))
	}
	var closest []Pair
	for p := range tfidf.Pairs(tfidf.Fit(tools).Tools) {
		a, b := tools[p.A].Name, tools[p.B].Name
		pair := Pair{Tools: [2]string{min(a, b), max(a, b)}, Cosine: round(p.Cosine, 3)}
		pair.Tier, pair.Confused = r.Scale.tier(pair.Cosine), confused[pair.Tools]
		if mostConfused[pair.Tools] {
			r.Pairs = append(r.Pairs, pair)
		}
		rank, _ := slices.BinarySearchFunc(closest, pair, byCosine)
		if rank < maxPairs && pair.Cosine > 0 && offeredTogether(a, b) {
			closest = slices.Insert(closest, rank, pair)
			closest = closest[:min(len(closest), maxPairs)]
		}
	}
	r.Pairs = append(r.Pairs, closest...)
	slices.SortFunc(r.Pairs, byCosine)
	r.Pairs = slices.Compact(r.Pairs)
}
