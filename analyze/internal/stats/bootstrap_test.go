package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// arm returns n clusters of three trials, of which the first failed never pass.
func arm(n, failed int) []Count {
	counts := slices.Repeat([]Count{{K: 3, N: 3}}, n)
	for i := range failed {
		counts[i].K = 0
	}
	return counts
}

func TestReferenceIntervals(t *testing.T) {
	b17, b68 := NewBootstrap(17), NewBootstrap(68)
	sparse := append(slices.Repeat([]Count{{K: 1, N: 1}}, 5), make([]Count, 63)...)
	for name, c := range map[string]struct {
		got       Estimate
		low, high float64
	}{
		"all pass, 17":       {*b17.Rate(arm(17, 0)), 0.838, 1},
		"all pass, 68":       {*b68.Rate(arm(68, 0)), 0.957, 1},
		"no difference, 17":  {b17.Difference(arm(17, 0), arm(17, 0)).Estimate, -0.162, 0.162},
		"no difference, 68":  {b68.Difference(arm(68, 0), arm(68, 0)).Estimate, -0.043, 0.043},
		"five break, 17":     {b17.Difference(arm(17, 0), arm(17, 5)).Estimate, 0.028, 0.531},
		"five break, 68":     {b68.Difference(arm(68, 0), arm(68, 5)).Estimate, 0.007, 0.153},
		"63 empty, five 1/1": {*b68.Rate(sparse), 0.55, 1},
	} {
		if math.Abs(c.got.Low-c.low) > 0.01 || math.Abs(c.got.High-c.high) > 0.01 {
			t.Errorf("%s: got %+v, want %g to %g", name, c.got, c.low, c.high)
		}
	}
}

func TestResultsArePinned(t *testing.T) {
	want := Effect{Estimate{0.294118, 0.027932, 0.53438}, 17}
	if got := *NewBootstrap(17).Difference(arm(17, 0), arm(17, 5)); got != want {
		t.Errorf("got %#v: every published report would change", got)
	}
}

func TestNoTrialsGiveNoEstimate(t *testing.T) {
	b, empty := NewBootstrap(3), make([]Count, 3)
	if b.Rate(empty) != nil || b.Difference(arm(3, 0), empty) != nil || b.Slope([]int{4, 8}, [][]Count{empty, arm(3, 0)}) != nil ||
		b.Slope([]int{4}, [][]Count{arm(3, 0)}) != nil || NewBootstrap(0).Rate(nil) != nil {
		t.Error("an estimate came from nothing")
	}
}

func TestSlope(t *testing.T) {
	b := NewBootstrap(40)
	slope := b.Slope([]int{4, 8, 16, 32}, [][]Count{arm(40, 0), arm(40, 4), arm(40, 8), arm(40, 12)})
	if slope.Value != -0.1 || slope.High >= 0 {
		t.Errorf("a tenth lost at each doubling gave %+v", slope)
	}
	if two, difference := b.Slope([]int{8, 16}, [][]Count{arm(40, 9), arm(40, 2)}), b.Difference(arm(40, 2), arm(40, 9)); *two != *difference {
		t.Errorf("over one doubling the slope is %+v but the difference is %+v", two, difference)
	}
}

// With this many clusters the normal approximation is as good as exact.
func TestMoreClustersThanRowsOfWeights(t *testing.T) {
	const n = 6 * maxRows
	e := NewBootstrap(n).Rate(arm(n, n/4))
	margin := 1.96 * math.Sqrt(0.75*0.25/n)
	if math.Abs(e.Low-(0.75-margin)) > margin/10 || math.Abs(e.High-(0.75+margin)) > margin/10 {
		t.Errorf("got %+v, want 0.75 ± %.4f", e, margin)
	}
}

func TestNth(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		values, spread := make([]float64, 1+r.IntN(60)), 1+r.IntN(40)
		for i := range values {
			values[i] = float64(r.IntN(spread))
		}
		n, sorted := r.IntN(len(values)), slices.Sorted(slices.Values(values))
		if got := quickselect(values, n); got != sorted[n] {
			t.Fatalf("element %d of %v is not %g", n, sorted, got)
		}
	}
}

func TestHolm(t *testing.T) {
	if got, want := holm([]float64{0.04, 0.01, 0.03, 0.005, 0.9}), []float64{0.09, 0.04, 0.09, 0.025, 0.9}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, want := Marks([]*float64{nil, new(0.025), nil, new(0.06)}), []bool{false, true, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
