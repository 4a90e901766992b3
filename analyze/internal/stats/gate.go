package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/tooltape/tooltape/internal/text/lists"
)

// A Stratum holds trials that are identical except for their arm: the reps of
// one case in one mode, or one item of a sweep.
type Stratum struct {
	Base, Other Count
	// Shared counts the trials that are in both Base and Other because one is a copy
	// of the other. They could not have differed, so the test leaves them out.
	Shared Count
	// Cluster is the index of the case or target. Only [Bootstrap.PairedDifference] uses it.
	Cluster int
}

func (s Stratum) hasBothArms() bool { return s.Base.N > 0 && s.Other.N > 0 }

func (s Stratum) withoutShared() Stratum {
	return Stratum{
		Base:  Count{K: s.Base.K - s.Shared.K, N: s.Base.N - s.Shared.N},
		Other: Count{K: s.Other.K - s.Shared.K, N: s.Other.N - s.Shared.N},
	}
}

// A Verdict says whether the other arm did worse or better than the base.
type Verdict string

// The possible verdicts.
const (
	Regressed    Verdict = "regressed"
	Improved     Verdict = "improved"
	Inconclusive Verdict = "inconclusive"
)

const (
	// Level is the significance level: a one-sided p-value at or below it is conclusive.
	Level = 0.025
	// Probabilities below negligible are dropped from a distribution's tails. Its
	// length then grows only with the square root of the number of strata.
	negligible = 1e-32
	// minP is the smallest p-value reported. Dropping the tails makes smaller ones inaccurate.
	minP = 1e-15
)

// A Judgement is the result of an exact permutation test.
type Judgement struct {
	Verdict Verdict
	// P is the one-sided p-value in the observed direction. Adjusted is P after
	// Holm's correction, and it decides the verdict.
	P, Adjusted float64
	// SmallestDrop is the fewest failures in the other arm that could be judged a
	// regression if every other trial passed. It is 0 if there are too few trials.
	SmallestDrop int
	// Trials is the number of the other arm's trials that were compared.
	Trials int
}

// Judge runs one test for each list of strata, and corrects the p-values for the
// number of tests. It ignores a stratum that has no trials in one of its arms.
func Judge(tests ...[]Stratum) []Judgement {
	judgements, p := make([]Judgement, len(tests)), make([]float64, len(tests))
	for i, strata := range tests {
		strata = lists.Filter(strata, Stratum.hasBothArms)
		j := &judgements[i]
		j.P, j.Verdict = permutationTest(lists.Map(strata, Stratum.withoutShared))
		j.SmallestDrop = smallestDrop(strata, Level/float64(len(tests)))
		for _, s := range strata {
			j.Trials += s.Other.N
		}
		p[i] = j.P
	}
	for i, adjusted := range holm(p) {
		judgements[i].Adjusted = adjusted
		if adjusted > Level {
			judgements[i].Verdict = Inconclusive
		}
	}
	return judgements
}

// permutationTest finds whether the other arm passed less or more often than chance
// predicts. It returns the one-sided p-value and that direction.
func permutationTest(strata []Stratum) (float64, Verdict) {
	strata = lists.Filter(strata, Stratum.hasBothArms)
	passes, expected := 0, 0.0
	for _, s := range strata {
		passes += s.Other.K
		expected += float64((s.Base.K+s.Other.K)*s.Other.N) / float64(s.Base.N+s.Other.N)
	}
	d := nullDistribution(strata)
	at := passes - d.least
	side, verdict := d.p[:min(max(at+1, 0), len(d.p))], Regressed
	if float64(passes) > expected {
		side, verdict = d.p[min(max(at, 0), len(d.p)):], Improved
	}
	return roundP(min(max(floats.Sum(side), minP), 1)), verdict
}

// A distribution is over whole numbers: p[i] is the probability of least+i.
type distribution struct {
	least int
	p     []float64
}

// nullDistribution returns the distribution of the other arm's total passes if the
// arms do not differ, so that each stratum's passes fall on its trials at random.
// It convolves the distributions of the two halves of the list.
func nullDistribution(strata []Stratum) distribution {
	switch len(strata) {
	case 0:
		return distribution{0, []float64{1}}
	case 1:
		return hypergeometric(strata[0])
	}
	a, b := nullDistribution(strata[:len(strata)/2]), nullDistribution(strata[len(strata)/2:])
	sum := make([]float64, len(a.p)+len(b.p)-1)
	for i, p := range a.p {
		floats.AddScaled(sum[i:i+len(b.p)], p, b.p)
	}
	return trimTails(a.least+b.least, sum)
}

// hypergeometric returns the null distribution of one stratum. It starts at the
// most likely value and works outwards by ratios, so that no number overflows.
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
	return trimTails(least, p)
}

// trimTails returns a distribution without the negligible values at each end.
func trimTails(least int, p []float64) distribution {
	for p[0] < negligible {
		least, p = least+1, p[1:]
	}
	for p[len(p)-1] < negligible {
		p = p[:len(p)-1]
	}
	return distribution{least, p}
}

// smallestDrop returns the fewest failures that could be significant at this
// level, or 0 if no number could be.
//
// It starts from two arms that always pass, and fails trials of the other arm one
// by one. Failures within one stratum are stronger evidence than scattered ones,
// so it fails whole strata, starting with those that give most evidence per trial.
func smallestDrop(strata []Stratum, level float64) int {
	bySize := lists.GroupBy(strata, func(s Stratum) [2]int { return [2]int{s.Base.N, s.Other.N} })
	// Rounding makes strata with equal evidence sort the same way on every machine.
	evidence := func(s Stratum) float64 {
		return math.Round(1e9 * combin.LogGeneralizedBinomial(float64(s.Base.N+s.Other.N), float64(s.Other.N)) / float64(s.Other.N))
	}
	slices.SortStableFunc(bySize, func(a, b []Stratum) int { return cmp.Compare(evidence(b[0]), evidence(a[0])) })
	p, drop := 1.0, 0
	for _, sameSize := range bySize {
		for _, s := range sameSize {
			for left := s.Other.N; left > 0; left-- {
				p *= float64(left) / float64(s.Base.N+left)
				drop++
				if roundP(p) <= roundP(level) {
					return drop
				}
			}
		}
	}
	return 0
}
