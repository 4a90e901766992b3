package stats

import (
	"cmp"
	"slices"
	"strconv"
)

// holm adjusts probabilities for being tested together. Comparing each result
// with a level keeps the chance of any false finding below that level.
func holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted, floor := make([]float64, len(p)), 0.0
	for rank, i := range order {
		floor = max(floor, min(1, p[i]*float64(len(p)-rank)))
		adjusted[i] = significant(floor)
	}
	return adjusted
}

// Marks says which of a table's effects survive Holm's correction at 5%. An
// effect that could not be estimated is no test, and is never marked.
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
			marks[i], adjusted = adjusted[0] <= 0.05, adjusted[1:]
		}
	}
	return marks
}

// significant rounds a probability to nine digits, so that one that is exactly
// at a threshold does not fall to either side by the last bit.
func significant(p float64) float64 {
	p, _ = strconv.ParseFloat(strconv.FormatFloat(p, 'e', 8, 64), 64)
	return p
}
