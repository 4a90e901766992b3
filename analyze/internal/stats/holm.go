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

// Marks reports which effects are significant at 5% after Holm's correction. A
// nil effect is never marked, and does not count as one of the tests.
func Marks(effects []*Effect) []bool {
	var p []float64
	for _, e := range effects {
		if e != nil {
			p = append(p, e.P)
		}
	}
	adjusted, marks := holm(p), make([]bool, len(effects))
	for i, e := range effects {
		if e != nil {
			marks[i] = adjusted[0] <= 0.05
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
