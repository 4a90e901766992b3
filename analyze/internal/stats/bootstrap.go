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

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// A Count is K successes in N trials.
type Count struct{ K, N int }

// Add counts one more trial.
func (c *Count) Add(success bool) {
	c.N++
	if success {
		c.K++
	}
}

// Sum adds counts up.
func Sum(counts []Count) (sum Count) {
	for _, c := range counts {
		sum.K += c.K
		sum.N += c.N
	}
	return sum
}

func (c Count) rate() float64 { return float64(c.K) / float64(c.N) }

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
	weights  *mat.Dense // a row for each cluster, a column for each draw
	prior    []float64  // the weight in each draw of one imagined cluster more
}

// NewBootstrap draws the weights for this many clusters.
func NewBootstrap(clusters int) *Bootstrap {
	return newBootstrap(clusters, rand.NewPCG(0x746f6f6c, 0x74617065))
}

func newBootstrap(clusters int, source *rand.PCG) *Bootstrap {
	rows := min(max(clusters, 1), maxRows)
	weights := make([]float64, (1+rows)*draws)
	for i := range weights {
		// Exp(1), scaled to whole numbers: their sums are then exact, in
		// whatever order and with whatever instructions a machine adds them.
		uniform := float64(source.Uint64()>>11|1) / (1 << 53)
		weights[i] = math.Ceil(-math.Log(uniform) * (1 << 16))
	}
	return &Bootstrap{clusters, mat.NewDense(rows, draws, weights[draws:]), weights[:draws]}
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
	for i, arm := range arms {
		sum, filled := Sum(arm), 0
		if sum.N == 0 {
			return nil
		}
		for _, c := range arm {
			filled += min(c.N, 1)
		}
		// The conversions keep a compiler from fusing a product into a sum.
		coefficient, size := coefficients[i], float64(sum.N)/float64(filled)
		value += float64(coefficient * sum.rate())
		successes, trials := b.weigh(arm)
		for d := range sample {
			imagined := float64(b.prior[d] * size)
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

// weigh returns an arm's weighted successes and trials in each draw.
func (b *Bootstrap) weigh(arm []Count) (successes, trials []float64) {
	if len(arm) != b.clusters {
		panic("stats: an arm needs a count for each cluster")
	}
	rows, _ := b.weights.Dims()
	sums := mat.NewDense(2, draws, nil)
	var product mat.Dense
	for layer := 0; layer*rows < len(arm); layer++ {
		counts := mat.NewDense(2, rows, nil)
		for k, c := range arm[layer*rows : min(len(arm), (layer+1)*rows)] {
			counts.Set(0, k, float64(c.K))
			counts.Set(1, k, float64(c.N))
		}
		if layer == 0 {
			sums.Mul(counts, b.weights)
			continue
		}
		// Clusters past the last row use the rows again with the draws rotated,
		// so the weights within a draw stay independent. Squares modulo a prime
		// space the rotations unevenly, so no two draws are nearly alike.
		product.Mul(counts, b.weights)
		shift := layer * layer % 9973
		for i := range 2 {
			sum, part := sums.RawRowView(i), product.RawRowView(i)
			floats.Add(sum[shift:], part[:draws-shift])
			floats.Add(sum[:shift], part[draws-shift:])
		}
	}
	return sums.RawRowView(0), sums.RawRowView(1)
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
