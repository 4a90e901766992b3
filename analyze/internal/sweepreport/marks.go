package sweepreport

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// familyDifferences adds up the contrast over the pairs of each family.
//
// It takes only the pairs in which every item counts towards the rate. If one arm
// calls a tool far less often than the other, the difference between their whole
// rates is skewed, and a sign-flip test on it raises too many false alarms.
func (a *analysis) familyDifferences(rate Rate, c contrast, arms [][]*Item) []float64 {
	coefficients := []float64{1, -1}
	if c.slope {
		coefficients = stats.SlopeCoefficients(c.sizes())
	}
	differences := make([]float64, a.families)
	for i, first := range arms[0] {
		leftOut := slices.ContainsFunc(arms, func(arm []*Item) bool {
			counted, _ := rate.Of(arm[i])
			return !counted
		})
		if leftOut {
			continue
		}
		for level, arm := range arms {
			if _, success := rate.Of(arm[i]); success {
				differences[first.familyIndex] += coefficients[level]
			}
		}
	}
	return differences
}

// test gives an estimated effect its p-value, from one difference for each family.
func (e *effect) test(differences []float64) {
	e.P = new(stats.SignFlip(differences))
	e.testAgrees = floats.Sum(differences)*e.estimate.Value > 0
}

// mark marks the effects of one table that are unlikely to be chance. The estimate
// also covers items that the test leaves out, so the two can point opposite ways.
// Such an effect gets no mark, which would vouch for the wrong direction.
func mark(effects []*effect) {
	pValues := lists.Map(effects, func(e *effect) *float64 { return e.P })
	for i, significant := range stats.Marks(pValues) {
		effects[i].Marked = significant && effects[i].testAgrees
	}
}
