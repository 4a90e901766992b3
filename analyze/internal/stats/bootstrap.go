// Package stats puts error bars on rates and tests whether they fell.
//
// Evals have few clusters (cases or targets), correlated items within each,
// and rates near 100%, where the usual intervals are far too narrow. A
// [Bootstrap] gives intervals that hold there, and [Judge] an exact test.
// Results are the same on every run and platform.
package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tooltape/tooltape/internal/text/tally"
)

// A Count is K successes in N trials.
type Count = tally.Count

// Sum adds counts up.
func Sum(counts []Count) (sum Count) {
	for _, c := range counts {
		sum = sum.Plus(c)
	}
	return sum
}

// An Estimate is a value with its 95% interval, rounded to six decimals.
type Estimate struct{ Value, Low, High float64 }

// An Effect is an estimate with the two-sided tail probability of zero.
type Effect struct {
	Estimate
	P float64
}

const (
	draws = 10_000
	// maxRows keeps the weight matrix to 40 MB, however many clusters there are.
	maxRows = 512
)

// A Bootstrap is the mid-p Bayesian bootstrap over a fixed list of clusters.
// Make one for a report. Its methods take a [Count] for each cluster, sorted by
// the clusters' ids, and return nil when an arm has no trials.
type Bootstrap struct {
	clusters int
	// weights is a matrix with a column for each draw. Its first row is for one
	// imagined cluster, and the rest for the real ones.
	weights []float64
	total   []float64 // of the real clusters' rows
}

// NewBootstrap draws the weights for this many clusters.
func NewBootstrap(clusters int) *Bootstrap {
	b := &Bootstrap{clusters, make([]float64, (1+min(clusters, maxRows+1))*draws), make([]float64, draws)}
	source := rand.NewPCG(0x746f6f6c, 0x74617065)
	for i := range b.weights {
		// Exp(1), scaled to whole numbers: their sums are then exact, in
		// whatever order and with whatever instructions a machine adds them.
		uniform := float64(source.Uint64()>>11|1) / (1 << 53)
		b.weights[i] = math.Ceil(-math.Log(uniform) * (1 << 16))
	}
	for k := range clusters {
		floats.Add(b.total, b.row(k))
	}
	return b
}

// row returns a cluster's weight in each draw. Clusters past the last row use
// the rows again, shifted along, so the weights within a draw stay independent.
// Squares modulo a prime space the shifts unevenly, so no two draws are alike.
func (b *Bootstrap) row(cluster int) []float64 {
	lap := cluster / maxRows
	return b.weights[(1+cluster%maxRows)*draws+lap*lap%9973:][:draws]
}

// Rate estimates the share of trials that succeed.
func (b *Bootstrap) Rate(counts []Count) *Estimate {
	effect := b.contrast([]float64{1}, [][]Count{counts})
	if effect == nil {
		return nil
	}
	return &effect.Estimate
}

// Difference estimates the first rate minus the second, paired by cluster.
func (b *Bootstrap) Difference(first, second []Count) *Effect {
	return b.contrast([]float64{1, -1}, [][]Count{first, second})
}

// PairedDifference is [Bootstrap.Difference] with each stratum weighing the same
// in both arms: as much as the trials of the arm that has fewer. Pooling would
// show a difference between equal rates wherever the numbers of trials differ.
func (b *Bootstrap) PairedDifference(strata []Stratum) *Effect {
	// Rates become whole counts, so that sums stay exact: on a scale that most
	// numbers of trials divide, and on none if nothing needs scaling.
	scale := 1
	if slices.ContainsFunc(strata, func(s Stratum) bool { return s.Other.N != s.Base.N }) {
		scale = 720_720
	}
	first, second := make([]Count, b.clusters), make([]Count, b.clusters)
	for _, s := range strata {
		weight := scale * min(s.Other.N, s.Base.N)
		if weight == 0 {
			continue
		}
		first[s.Cluster].K += weight * s.Other.K / s.Other.N
		second[s.Cluster].K += weight * s.Base.K / s.Base.N
		first[s.Cluster].N += weight
		second[s.Cluster].N += weight
	}
	return b.Difference(first, second)
}

// Slope estimates by least squares how the rate changes when size doubles.
// It needs at least two sizes, all different, and an arm for each.
func (b *Bootstrap) Slope(sizes []int, arms [][]Count) *Effect {
	if len(sizes) < 2 {
		return nil
	}
	x := make([]float64, len(sizes))
	for i, size := range sizes {
		x[i] = math.Log2(float64(size))
	}
	floats.AddConst(-stat.Mean(x, nil), x)
	floats.Scale(1/floats.Dot(x, x), x)
	return b.contrast(x, arms)
}

// contrast estimates a weighted sum of the arms' rates. The imagined cluster
// succeeds in every other draw, in the arms that count towards the sum or in
// those that count against it, so that it pulls each bound outwards.
func (b *Bootstrap) contrast(coefficients []float64, arms [][]Count) *Effect {
	value, sample := 0.0, make([]float64, draws)
	successes, trials := make([]float64, draws), make([]float64, draws)
	for i, arm := range arms {
		sum, filled := Sum(arm), 0
		if sum.N == 0 {
			return nil
		}
		ks, ns := make([]int, len(arm)), make([]int, len(arm))
		for k, c := range arm {
			ks[k], ns[k], filled = c.K, c.N, filled+min(c.N, 1)
		}
		// The conversions keep a compiler from fusing a product into a sum.
		coefficient, size := coefficients[i], float64(sum.N)/float64(filled)
		value += float64(coefficient * sum.Rate())
		b.weigh(successes, ks)
		b.weigh(trials, ns)
		for d := range sample {
			imagined := float64(b.weights[d] * size)
			if (d%2 == 1) == (coefficient > 0) {
				successes[d] += imagined
			}
			sample[d] += float64(coefficient * (successes[d] / (trials[d] + imagined)))
		}
	}
	p := tail(sample)
	low, high := nth(sample, draws/40-1), nth(sample, draws-draws/40)
	return &Effect{Estimate{Round(value), Round(min(low, value)), Round(max(high, value))}, Round(p)}
}

// weigh sets sums to the product of counts and the weight matrix. Most clusters
// have the same count, so it starts from that and corrects for the others.
func (b *Bootstrap) weigh(sums []float64, counts []int) {
	if len(counts) != b.clusters {
		panic("stats: an arm needs a count for each cluster")
	}
	median := slices.Sorted(slices.Values(counts))[len(counts)/2]
	floats.ScaleTo(sums, float64(median), b.total)
	for k, count := range counts {
		if count != median {
			floats.AddScaled(sums, float64(count-median), b.row(k))
		}
	}
}

// tail is twice the share of draws on the rarer side of zero. It counts one
// draw more than it saw, because a finite sample cannot show a probability of 0.
func tail(sample []float64) float64 {
	below, above := 1, 1
	for _, x := range sample {
		if x <= 0 {
			below++
		}
		if x >= 0 {
			above++
		}
	}
	return min(1, 2*float64(min(below, above))/float64(len(sample)+1))
}

// nth returns what would be at index n if values were sorted, and reorders them.
func nth(values []float64, n int) float64 {
	for low, high := 0, len(values)-1; low < high; {
		pivot, i, j := values[n], low, high
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < n {
			low = i
		}
		if n < i {
			high = j
		}
	}
	return values[n]
}

// Round rounds to six decimals, as every fraction in a report is.
func Round(x float64) float64 {
	if x = math.Round(x*1e6) / 1e6; x == 0 {
		return 0 // not -0
	}
	return x
}
