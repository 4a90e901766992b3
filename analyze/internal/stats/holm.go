package stats

import (
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
)

// holm applies Holm's correction to p-values that are tested together. If each
// adjusted value is compared with a level, the chance of any false finding is at
// most that level.
func holm(p []float64) []float64 {
	order := make([]int, len(p))
	floats.Argsort(slices.Clone(p), order)
	adjusted, highest := make([]float64, len(p)), 0.0
	for rank, i := range order {
		highest = max(highest, min(1, p[i]*float64(len(p)-rank)))
		adjusted[i] = roundP(highest)
	}
	return adjusted
}

// MarkLevel is the significance level of a two-sided test.
const MarkLevel = 0.05

// Marks reports which two-sided p-values are significant after Holm's correction.
// A nil value is never marked, and does not count as one of the tests.
func Marks(pValues []*float64) []bool {
	var tested []float64
	for _, p := range pValues {
		if p != nil {
			tested = append(tested, *p)
		}
	}
	adjusted, marks := holm(tested), make([]bool, len(pValues))
	for i, p := range pValues {
		if p != nil {
			marks[i] = adjusted[0] <= MarkLevel
			adjusted = adjusted[1:]
		}
	}
	return marks
}

// roundP rounds a p-value to nine significant digits. Without this, a value that
// is exactly at a threshold could land on either side through rounding error.
func roundP(p float64) float64 {
	p, _ = strconv.ParseFloat(strconv.FormatFloat(p, 'e', 8, 64), 64)
	return p
}
