package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/tally"
)

// A Verdict says how one recording did against the base on one metric.
type Verdict struct {
	Recording string        `json:"recording"`
	Metric    string        `json:"metric"`
	Verdict   stats.Verdict `json:"verdict"`
	// P, Adjusted and SmallestDrop are those of [stats.Judgement].
	P        float64 `json:"p"`
	Adjusted float64 `json:"p_adjusted"`
	Contrast
	SmallestDrop int `json:"smallest_drop"`
	// Broken names the cases that went from always passing to never passing.
	Broken []string `json:"broken"`
	// Moved lists the cases whose rate changed, starting with the largest drop.
	Moved []Move `json:"moved"`

	trials int // how many of the recording's trials were compared
	shared int // how many of those are copies of the base's
}

// A Contrast compares one metric between the base and another recording.
type Contrast struct {
	// Difference is the other recording's rate minus the base's, and Low and High
	// are its 95% interval. All three are nil if no pair has trials on both sides.
	Difference *float64    `json:"difference"`
	Low        *float64    `json:"low"`
	High       *float64    `json:"high"`
	Base       stats.Count `json:"base"`
	Other      stats.Count `json:"other"`

	effect *stats.Effect
}

// A Move is a case whose rate differs from its rate in the base.
type Move struct {
	Case  string      `json:"case"`
	Base  stats.Count `json:"base"`
	Other stats.Count `json:"other"`
	// Reason says why the case fails in the recording where it does worse.
	Reason string `json:"reason"`
	// Edits names the changes to the tools that the case expects, or that the model picked.
	Edits []changes.Subject `json:"edits,omitempty"`

	unit  *unit // the case's first unit in the other recording
	pairs []pair
}

// countMoved counts the cases that have a move for which keep returns true.
func countMoved(moves []Move, keep func(Move) bool) int {
	return countCases(lists.Map(lists.Filter(moves, keep), func(m Move) *unit { return m.unit }))
}

func (m Move) fell() bool { return m.change() < 0 }

func (m Move) rose() bool { return m.change() > 0 }

func (m Move) change() float64 { return m.Other.Rate() - m.Base.Rate() }

func (m Move) isBroken() bool { return m.Base.K == m.Base.N && m.Other.K == 0 }

// Verdicts returns a verdict for each recording after the base and each judged
// metric. The caller must not modify them.
func (c *Comparison) Verdicts() []Verdict { return c.verdicts }

// A pair is the same unit in the base and in another recording.
type pair struct{ base, other *unit }

// pairs returns the units of other that can be compared with the base on a metric.
func (c *Comparison) pairs(other *column, metric string) (pairs []pair) {
	pairedBy := cmp.Or(c.pairedBy, metric)
	for _, u := range other.units {
		base := c.base().byKey[u.key]
		baseCounts := base != nil && len(base.missingTools) == 0 && base.counts[pairedBy].N > 0
		if baseCounts && u.counts[pairedBy].N > 0 {
			pairs = append(pairs, pair{base, u})
		}
	}
	return pairs
}

// strata returns each pair's counts for a metric, in the form that package stats takes.
func (c *Comparison) strata(pairs []pair, metric string) []stats.Stratum {
	return lists.Map(pairs, func(p pair) stats.Stratum {
		return stats.Stratum{
			Base: p.base.counts[metric], Other: p.other.counts[metric],
			Shared: p.shared(metric), Cluster: c.clusters[p.base.cluster],
		}
	})
}

// countsByCluster adds up a metric for each cluster, on each side of the pairs.
func (c *Comparison) countsByCluster(pairs []pair, metric string) (base, other []stats.Count) {
	base, other = make([]stats.Count, len(c.clusters)), make([]stats.Count, len(c.clusters))
	for _, s := range c.strata(pairs, metric) {
		base[s.Cluster] = base[s.Cluster].Plus(s.Base)
		other[s.Cluster] = other[s.Cluster].Plus(s.Other)
	}
	return base, other
}

func (c *Comparison) contrast(pairs []pair, metric string) Contrast {
	base, other := c.countsByCluster(pairs, metric)
	contrast := Contrast{Base: tally.Sum(base), Other: tally.Sum(other)}
	if effect := c.bootstrap.PairedDifference(c.strata(pairs, metric)); effect != nil {
		contrast.Difference, contrast.Low, contrast.High = &effect.Value, &effect.Low, &effect.High
		contrast.effect = effect
	}
	return contrast
}

// judge tests each recording against the base on each judged metric. It passes
// all the tests to [stats.Judge] at once, which corrects for how many there are.
func (c *Comparison) judge() {
	c.numberClusters()
	c.bootstrap = stats.NewBootstrap(len(c.clusters))

	var tests [][]stats.Stratum
	for _, other := range c.columns[1:] {
		for _, metric := range c.judged {
			pairs := c.pairs(other, metric)
			v := Verdict{Recording: other.label, Metric: metric, Contrast: c.contrast(pairs, metric), Broken: []string{}, Moved: moves(pairs, metric)}
			for i, m := range v.Moved {
				v.Moved[i].Edits = c.editsNear(other, m.unit)
				if m.isBroken() {
					v.Broken = append(v.Broken, m.Case)
				}
			}
			strata := c.strata(pairs, metric)
			for _, s := range strata {
				v.shared += s.Shared.N
			}
			c.verdicts = append(c.verdicts, v)
			tests = append(tests, strata)
		}
	}
	for i, j := range stats.Judge(tests...) {
		v := &c.verdicts[i]
		v.Verdict, v.P, v.Adjusted = j.Verdict, j.P, j.Adjusted
		v.SmallestDrop, v.trials = j.SmallestDrop, j.Trials
	}
}

// numberClusters gives an index to each cluster that the base shares with another
// recording. It sorts them by id, so that the order of cases cannot change an interval.
func (c *Comparison) numberClusters() {
	for _, other := range c.columns[1:] {
		for _, u := range other.units {
			if c.base().has(u) {
				c.clusters[u.cluster] = 0
			}
		}
	}
	for i, id := range slices.Sorted(maps.Keys(c.clusters)) {
		c.clusters[id] = i
	}
}

// moves returns the cases whose rate changed, starting with the largest drop.
func moves(pairs []pair, metric string) []Move {
	moved := []Move{}
	for _, ofCase := range lists.GroupBy(pairs, func(p pair) string { return p.other.name }) {
		m := newMove(ofCase, metric)
		// Cross-multiplying compares the rates exactly, and skips a case with no trials on one side.
		if m.Base.K*m.Other.N != m.Other.K*m.Base.N {
			moved = append(moved, m)
		}
	}
	slices.SortStableFunc(moved, func(a, b Move) int { return cmp.Compare(a.change(), b.change()) })
	return moved
}

// newMove adds up the pairs of one case. It takes the reason from a pair whose
// counts differ, because a failure that both recordings share explains nothing.
func newMove(pairs []pair, metric string) Move {
	m := Move{Case: pairs[0].other.name, unit: pairs[0].other, pairs: pairs}
	var otherReason string
	for _, p := range pairs {
		m.Base = m.Base.Plus(p.base.counts[metric])
		m.Other = m.Other.Plus(p.other.counts[metric])
		if p.base.counts[metric] != p.other.counts[metric] {
			m.Reason = cmp.Or(m.Reason, p.base.reasons[metric])
			otherReason = cmp.Or(otherReason, p.other.reasons[metric])
		}
	}
	if m.fell() {
		m.Reason = otherReason
	}
	return m
}

// pValueText returns the p-value that decided the verdict, as in "p = 0.012".
func (v Verdict) pValueText() string {
	text := fmt.Sprintf("p = %.2g", v.Adjusted)
	if v.Adjusted < 0.0001 {
		text = "p < 0.0001"
	} else if text == fmt.Sprintf("p = %g", stats.Level) {
		// More digits show which side of the threshold the value is on.
		text = fmt.Sprintf("p = %.4g", v.Adjusted)
	}
	if v.Adjusted != v.P {
		text += " after Holm's correction"
	}
	return text
}

// looksContradictory reports whether the verdict is conclusive although the interval on the page includes zero.
func (v Verdict) looksContradictory() bool {
	shown := v.estimate()
	return v.Verdict != stats.Inconclusive && !shown.NoInterval && shown.Low <= 0 && shown.High >= 0
}
