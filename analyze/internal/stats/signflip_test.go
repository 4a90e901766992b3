package stats

import (
	"math"
	"slices"
	"testing"
)

func TestSignFlipCountsEveryChoiceOfSigns(t *testing.T) {
	for _, c := range []struct {
		differences []float64
		want        float64
	}{
		{nil, 1},
		{[]float64{0, 0}, 1},
		{[]float64{5}, 1},
		{[]float64{2, -2}, 1},
		{[]float64{1, 2, 3}, 2.0 / 8},
		{[]float64{-1, -2, -3, 0}, 2.0 / 8},
		{[]float64{3, 2, -1}, 4.0 / 8},
		{[]float64{1.0 / 3, 1.0 / 3, -2.0 / 3, 5}, 10.0 / 16}, // a tie, but for rounding
		{append(slices.Repeat([]float64{1}, 15), 0, 0), 2.0 / (1 << 15)},
	} {
		if got := SignFlip(c.differences); got != roundP(c.want) {
			t.Errorf("SignFlip(%v) = %g, want %g", c.differences, got, c.want)
		}
	}
}

func TestSignFlipEstimatesPastTwentyClusters(t *testing.T) {
	// With equal sizes this is the sign test: 60 of 100 has p = 0.0569.
	differences := slices.Concat(slices.Repeat([]float64{1}, 60), slices.Repeat([]float64{-1}, 40))
	if got := SignFlip(differences); math.Abs(got-0.0569) > 0.007 {
		t.Errorf("got %g, want about 0.0569", got)
	}
	if got := SignFlip(differences[:60]); got <= 0 || got > 0.0001 {
		t.Errorf("got %g for 60 of 60, want the smallest value that the draws can show", got)
	}
}
