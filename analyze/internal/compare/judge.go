package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/stats"
)

// A pair is the same unit in the base and in another recording.
type pair struct{ base, other *unit }

// pairs returns the units of other that can be held against the base on a metric.
func (c *Comparison) pairs(other *column, metric string) []pair {
	by := cmp.Or(c.pairedBy, metric)
	var pairs []pair
	for _, u := range other.units {
		if base := c.columns[0].byKey[u.key]; base != nil && len(base.lacks) == 0 && base.counts[by].N > 0 && u.counts[by].N > 0 {
			pairs = append(pairs, pair{base, u})
		}
	}
	return pairs
}

// A contrast is a metric in the base and in another recording, over some pairs.
type contrast struct {
	base, other stats.Count
	// effect is other minus base, with each pair weighing the same on both
	// sides, or nil if no pair has trials on both.
	effect *stats.Effect
}

// arms sums a metric by cluster on each side of some pairs.
func (c *Comparison) arms(pairs []pair, metric string) (base, other []stats.Count) {
	base, other = make([]stats.Count, len(c.clusters)), make([]stats.Count, len(c.clusters))
	for _, p := range pairs {
		i := c.clusters[p.base.cluster]
		base[i], other[i] = plus(base[i], p.base.counts[metric]), plus(other[i], p.other.counts[metric])
	}
	return base, other
}

func (c *Comparison) contrast(pairs []pair, metric string) contrast {
	base, other := c.arms(pairs, metric)
	shares := make([]stats.Stratum, len(pairs))
	for i, p := range pairs {
		shares[i] = stats.Stratum{Cluster: c.clusters[p.base.cluster], Other: p.other.counts[metric], Base: p.base.counts[metric]}
	}
	return contrast{stats.Sum(base), stats.Sum(other), c.bootstrap.PairedDifference(shares)}
}

func plus(a, b stats.Count) stats.Count { return stats.Count{K: a.K + b.K, N: a.N + b.N} }

// A verdict is the gate's judgement of one recording on one metric.
type verdict struct {
	Metric, Other string
	stats.Judgement
	contrast
	// Moves are the worst first, and Broken has the names of those that are.
	Moves  []move
	Broken []string
}

// A move is a case whose rate differs from the base's.
type move struct {
	name        string
	base, other stats.Count
	// reason is why it fails in the recording where it does worse.
	reason string
}

func (m move) change() float64 {
	return float64(m.other.K)/float64(m.other.N) - float64(m.base.K)/float64(m.base.N)
}

func (m move) broken() bool { return m.base.K == m.base.N && m.other.K == 0 }

// judge tests every other recording on every judged metric, all as one family.
func (c *Comparison) judge() {
	c.clusters = map[string]int{}
	for _, other := range c.columns[1:] {
		for _, u := range other.units {
			if c.columns[0].byKey[u.key] != nil {
				c.clusters[u.cluster] = 0
			}
		}
	}
	for i, id := range slices.Sorted(maps.Keys(c.clusters)) {
		c.clusters[id] = i
	}
	c.bootstrap = stats.NewBootstrap(len(c.clusters))

	var tests [][]stats.Stratum
	for _, other := range c.columns[1:] {
		for _, metric := range c.judged {
			pairs := c.pairs(other, metric)
			strata := make([]stats.Stratum, len(pairs))
			for i, p := range pairs {
				strata[i] = stats.Stratum{Base: p.base.counts[metric], Other: p.other.counts[metric]}
			}
			v := &verdict{Metric: metric, Other: other.label, contrast: c.contrast(pairs, metric), Moves: moves(pairs, metric)}
			for _, m := range v.Moves {
				if m.broken() {
					v.Broken = append(v.Broken, m.name)
				}
			}
			c.verdicts, tests = append(c.verdicts, v), append(tests, strata)
		}
	}
	for i, judgement := range stats.Judge(tests...) {
		c.verdicts[i].Judgement = judgement
	}
}

func moves(pairs []pair, metric string) []move {
	var all []move
	var reasons [][2]string // of the base and the other
	place := map[string]int{}
	for _, p := range pairs {
		i, seen := place[p.other.name]
		if !seen {
			i, place[p.other.name] = len(all), len(all)
			all, reasons = append(all, move{name: p.other.name}), append(reasons, [2]string{})
		}
		base, other := p.base.counts[metric], p.other.counts[metric]
		all[i].base, all[i].other = plus(all[i].base, base), plus(all[i].other, other)
		if base != other {
			reasons[i] = [2]string{cmp.Or(reasons[i][0], p.base.reasons[metric]), cmp.Or(reasons[i][1], p.other.reasons[metric])}
		}
	}
	var moved []move
	for i, m := range all {
		if m.base.K*m.other.N == m.other.K*m.base.N { // which holds if either has no trials
			continue
		}
		if m.reason = reasons[i][0]; m.change() < 0 {
			m.reason = reasons[i][1]
		}
		moved = append(moved, m)
	}
	slices.SortStableFunc(moved, func(a, b move) int { return cmp.Compare(a.change(), b.change()) })
	return moved
}

// probability writes the p that the verdict went by.
func (v *verdict) probability() string {
	text := fmt.Sprintf("p = %.2g", v.Adjusted)
	if v.Adjusted < 0.0001 {
		text = "p < 0.0001"
	} else if text == fmt.Sprintf("p = %g", stats.Level) {
		text = fmt.Sprintf("p = %.4g", v.Adjusted) // enough to show which side of the level it is on
	}
	if v.Adjusted != v.P {
		text += " after Holm's correction"
	}
	return text
}

// outrunsInterval reports whether there is a verdict though the interval includes zero.
func (v *verdict) outrunsInterval() bool {
	return v.Verdict != stats.Inconclusive && v.effect.Low <= 0 && v.effect.High >= 0
}
