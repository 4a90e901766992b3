package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"
)

// A Stratum holds trials that differ only in their arm: the reps of one case
// and mode, or one item of a sweep.
type Stratum struct {
	Base, Other Count
	Cluster     int
}

// A Verdict is what the gate makes of a change.
type Verdict string

// The verdicts, of the other arm against the base.
const (
	Regressed    Verdict = "regressed"
	Improved     Verdict = "improved"
	Inconclusive Verdict = "inconclusive"
)

const (
	// Level is the one-sided probability at or below which there is a verdict.
	Level = 0.025
	// negligible probabilities are dropped from a distribution's tails, which
	// keeps its width near the square root of the number of strata.
	negligible = 1e-32
	// leastP is the smallest tail that stays accurate in spite of that.
	leastP = 1e-15
)

// A Judgement is the result of an exact permutation test.
type Judgement struct {
	Verdict Verdict
	// P is the tail in the direction observed, and Adjusted is P after Holm's
	// correction, which the verdict goes by.
	P, Adjusted float64
	// SmallestDrop is the fewest of the other arm's Trials whose failure could
	// have given a verdict, had everything else passed; 0 if no number could.
	SmallestDrop, Trials int
}

// Judge tests each list of strata, and corrects for their being tested
// together. Strata with no trials in one arm say nothing and are left out.
func Judge(tests ...[]Stratum) []Judgement {
	judgements, p := make([]Judgement, len(tests)), make([]float64, len(tests))
	for i, strata := range tests {
		strata = slices.DeleteFunc(slices.Clone(strata), func(s Stratum) bool { return s.Base.N == 0 || s.Other.N == 0 })
		j := &judgements[i]
		j.P, j.Verdict = permute(strata)
		j.SmallestDrop = smallestDrop(strata, Level/float64(len(tests)))
		for _, s := range strata {
			j.Trials += s.Other.N
		}
		p[i] = j.P
	}
	for i, adjusted := range holm(p) {
		if judgements[i].Adjusted = adjusted; adjusted > Level {
			judgements[i].Verdict = Inconclusive
		}
	}
	return judgements
}

// permute returns the way in which the other arm's passes differ from chance,
// and the probability of a difference at least as large that way.
func permute(strata []Stratum) (float64, Verdict) {
	passes, expected := 0, 0.0
	for _, s := range strata {
		passes += s.Other.K
		expected += float64((s.Base.K+s.Other.K)*s.Other.N) / float64(s.Base.N+s.Other.N)
	}
	d := chance(strata)
	at := passes - d.least
	side, verdict := d.p[:min(max(at+1, 0), len(d.p))], Regressed
	if float64(passes) > expected {
		side, verdict = d.p[min(max(at, 0), len(d.p)):], Improved
	}
	return significant(min(max(floats.Sum(side), leastP), 1)), verdict
}

// A distribution gives the probabilities of least, least+1 and so on.
type distribution struct {
	least int
	p     []float64
}

// chance returns the distribution of the other arm's passes when each
// stratum's passes fall among its trials at random.
func chance(strata []Stratum) distribution {
	switch len(strata) {
	case 0:
		return distribution{0, []float64{1}}
	case 1:
		return hypergeometric(strata[0])
	}
	a, b := chance(strata[:len(strata)/2]), chance(strata[len(strata)/2:])
	sum := make([]float64, len(a.p)+len(b.p)-1)
	for i, p := range a.p {
		floats.AddScaled(sum[i:i+len(b.p)], p, b.p)
	}
	return trimmed(a.least+b.least, sum)
}

// hypergeometric works outwards from the likeliest value, so that nothing overflows.
func hypergeometric(s Stratum) distribution {
	passes, base, other := s.Base.K+s.Other.K, s.Base.N, s.Other.N
	least, most := max(0, passes-base), min(passes, other)
	step := func(k int) float64 { // P(k+1) / P(k)
		return float64((passes-k)*(other-k)) / float64((k+1)*(base-passes+k+1))
	}
	mode := min(max((passes+1)*(other+1)/(base+other+2), least), most)
	p := make([]float64, most-least+1)
	p[mode-least] = 1
	for k := mode; k < most; k++ {
		p[k+1-least] = p[k-least] * step(k)
	}
	for k := mode; k > least; k-- {
		p[k-1-least] = p[k-least] / step(k-1)
	}
	floats.Scale(1/floats.Sum(p), p)
	return trimmed(least, p)
}

func trimmed(least int, p []float64) distribution {
	for p[0] < negligible {
		least, p = least+1, p[1:]
	}
	for p[len(p)-1] < negligible {
		p = p[:len(p)-1]
	}
	return distribution{least, p}
}

// smallestDrop starts from two arms that always pass, and fails the other's
// trials until the test would notice. Failures in one stratum tell more than
// scattered ones, so it empties whole strata, the most telling first.
func smallestDrop(strata []Stratum, level float64) int {
	type size struct{ base, other int }
	counts := map[size]int{}
	var sizes []size
	for _, s := range strata {
		key := size{s.Base.N, s.Other.N}
		if counts[key]++; counts[key] == 1 {
			sizes = append(sizes, key)
		}
	}
	evidence := func(s size) float64 {
		return math.Round(1e9 * combin.LogGeneralizedBinomial(float64(s.base+s.other), float64(s.other)) / float64(s.other))
	}
	slices.SortStableFunc(sizes, func(a, b size) int { return cmp.Compare(evidence(b), evidence(a)) })
	p, drop := 1.0, 0
	for _, s := range sizes {
		for range counts[s] {
			for left := s.other; left > 0; left-- {
				p *= float64(left) / float64(s.base+left)
				if drop++; significant(p) <= significant(level) {
					return drop
				}
			}
		}
	}
	return 0
}
