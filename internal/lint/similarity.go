package lint

import (
	"cmp"
	"math"
	"slices"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/plan/tfidf"
)

// A Scale is the mean TF-IDF cosine of tools in each tier of a catalog.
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

// tierMeans returns each tool's mean cosine with its siblings, with the rest of
// its domain, and with the other domains.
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

// round hides the last bits of a sum, which differ between processors and
// would decide ties.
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

// A Pair is two tools and how alike they read.
type Pair struct {
	Tools  [2]string `json:"tools"`
	Cosine float64   `json:"cosine"`
	Tier   string    `json:"tier"`
	// Confused counts the times that either was picked for the other.
	Confused int `json:"confused,omitempty"`
}

const (
	closestPairs = 10   // shown for their cosine, and as many again for being confused
	maxCompared  = 5000 // tools; comparing them all is quadratic
)

// compare fills in the closest pairs of the tools that are offered together,
// and the pairs of the first of r.Confusions.
func (r *Report) compare(tools []catalog.Tool, together func(a, b string) bool) {
	if len(tools) > maxCompared {
		r.note("Pairs are compared only among %d tools or fewer.", maxCompared)
		return
	}
	r.Scale = scaleOf(catalog.Builtin())
	confused, shown := map[[2]string]int{}, map[[2]string]bool{}
	for i, c := range r.Confusions {
		names := [2]string{min(c.Expected, c.Picked), max(c.Expected, c.Picked)}
		confused[names], shown[names] = confused[names]+c.Count, shown[names] || i < closestPairs
	}
	byCosine := func(a, b Pair) int {
		return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), slices.Compare(a.Tools[:], b.Tools[:]))
	}
	var closest []Pair
	for p := range tfidf.Pairs(tfidf.Fit(tools).Tools) {
		a, b := tools[p.A].Name, tools[p.B].Name
		pair := Pair{Tools: [2]string{min(a, b), max(a, b)}, Cosine: round(p.Cosine, 3)}
		pair.Tier, pair.Confused = r.Scale.tier(pair.Cosine), confused[pair.Tools]
		if shown[pair.Tools] {
			r.Pairs = append(r.Pairs, pair)
		}
		if at, _ := slices.BinarySearchFunc(closest, pair, byCosine); at < closestPairs && pair.Cosine > 0 && together(a, b) {
			closest = slices.Insert(closest, at, pair)
			closest = closest[:min(len(closest), closestPairs)]
		}
	}
	r.Pairs = append(r.Pairs, closest...)
	slices.SortFunc(r.Pairs, byCosine)
	r.Pairs = slices.Compact(r.Pairs)
}
