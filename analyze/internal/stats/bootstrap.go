// Package stats computes confidence intervals for rates and tests whether a rate changed.
//
// An eval has few clusters (cases, or families of targets), the trials within a cluster are
// correlated, and rates are often near 100%. The usual intervals are far too
// narrow in those conditions. A [Bootstrap] gives intervals that remain valid,
// and [Judge] and [SignFlip] run exact tests.
// Results are identical on every run and platform.
//
// An "arm" is one set of trials that is compared with another, such as one
// recording, or one level of a sweep.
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

// An Estimate is a value with its 95% interval, rounded to six decimals.
type Estimate struct{ Value, Low, High float64 }

// An Effect is an estimated difference or slope. To test one, use [SignFlip].
type Effect struct {
	Estimate
	// Clusters is how many clusters have trials, in the arm that has fewest.
	Clusters int
}

const (
	draws = 10_000
	// maxRows limits the weight matrix to 40 MB, however many clusters there are.
	maxRows = 512
)

// A Bootstrap is a mid-p Bayesian bootstrap over a fixed list of clusters. Each
// of its draws gives every cluster a random weight and recomputes the rate.
//
// Create one per report. Its methods take one [Count] per cluster, in order of
// cluster id, and return nil if an arm has no trials.
type Bootstrap struct {
	clusters int
	// weights is a matrix with a column for each draw. Its first row belongs to
	// the imaginary cluster (see contrast), and the other rows to the real clusters.
	weights []float64
	total   []float64 // the sum of the real clusters' weights in each draw
}

// NewBootstrap draws the random weights for the given number of clusters, from a fixed seed.
func NewBootstrap(clusters int) *Bootstrap {
	b := &Bootstrap{
		clusters: clusters,
		weights:  make([]float64, (1+min(clusters, maxRows+1))*draws),
		total:    make([]float64, draws),
	}
	source := rand.NewPCG(0x746f6f6c, 0x74617065)
	for i := range b.weights {
		// The weights are exponentially distributed and scaled to whole numbers.
		// Sums of whole numbers are exact, so every machine gets the same result.
		uniform := float64(source.Uint64()>>11|1) / (1 << 53)
		b.weights[i] = math.Ceil(-math.Log(uniform) * (1 << 16))
	}
	for k := range clusters {
		floats.Add(b.total, b.row(k))
	}
	return b
}

// row returns a cluster's weight in each draw.
//
// Clusters beyond maxRows reuse the rows at an offset, which keeps the weights
// within one draw independent. The offsets are squares modulo a prime: they are
// unevenly spaced, so no two draws end up with the same weights.
func (b *Bootstrap) row(cluster int) []float64 {
	reuse := cluster / maxRows
	return b.weights[(1+cluster%maxRows)*draws+reuse*reuse%9973:][:draws]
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

// PairedDifference estimates the other arm's rate minus the base's. Each stratum
// gets the same weight in both arms: the smaller of its two numbers of trials.
// Simply pooling the counts would show a false difference whenever one arm ran
// an easy case more often than the other did.
func (b *Bootstrap) PairedDifference(strata []Stratum) *Effect {
	// Reweighted counts must stay whole numbers so that their sums are exact. If any
	// need reweighting, multiply them all by a number that 1 to 16 all divide.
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

// Slope estimates, by least squares, how much the rate changes when the size
// doubles. It needs at least two different sizes, and one arm for each size.
func (b *Bootstrap) Slope(sizes []int, arms [][]Count) *Effect {
	if len(sizes) < 2 {
		return nil
	}
	return b.contrast(SlopeCoefficients(sizes), arms)
}

// SlopeCoefficients returns what to multiply the rate at each size by, so that
// the products add up to the least-squares change per doubling.
func SlopeCoefficients(sizes []int) []float64 {
	x := make([]float64, len(sizes))
	for i, size := range sizes {
		x[i] = math.Log2(float64(size))
	}
	floats.AddConst(-stat.Mean(x, nil), x)
	floats.Scale(1/floats.Dot(x, x), x)
	return x
}

// contrast estimates the sum of each arm's rate times its coefficient.
//
// It adds one imaginary cluster of average size, so that the interval has some
// width even when every real trial succeeded. In half of the draws that cluster
// pushes the sum up: it succeeds in the arms with a positive coefficient and
// fails in the others. In the other half it pushes the sum down.
func (b *Bootstrap) contrast(coefficients []float64, arms [][]Count) *Effect {
	value, sample := 0.0, make([]float64, draws)
	successes, trials := make([]float64, draws), make([]float64, draws)
	clusters := b.clusters
	for i, arm := range arms {
		sum, nonEmpty := tally.Sum(arm), 0
		if sum.N == 0 {
			return nil
		}
		armSuccesses, armTrials := make([]int, len(arm)), make([]int, len(arm))
		for k, c := range arm {
			armSuccesses[k], armTrials[k] = c.K, c.N
			nonEmpty += min(c.N, 1)
		}
		clusters = min(clusters, nonEmpty)
		// The float64 conversions around products stop the compiler from using fused
		// multiply-add, which rounds differently and exists only on some machines.
		coefficient, averageSize := coefficients[i], float64(sum.N)/float64(nonEmpty)
		value += float64(coefficient * sum.Rate())
		b.weightedSums(successes, armSuccesses)
		b.weightedSums(trials, armTrials)
		for d := range sample {
			imaginary := float64(b.weights[d] * averageSize)
			if (d%2 == 1) == (coefficient > 0) {
				successes[d] += imaginary
			}
			sample[d] += float64(coefficient * (successes[d] / (trials[d] + imaginary)))
		}
	}
	// The interval leaves out 1/40, or 2.5%, of the draws at each end.
	low, high := quickselect(sample, draws/40-1), quickselect(sample, draws-draws/40)
	return &Effect{Estimate{Round(value), Round(min(low, value)), Round(max(high, value))}, clusters}
}

// weightedSums sets sums[d] to the total of the counts under the weights of draw d.
// For speed, it first assumes that every cluster has the median count, as most
// do, and then corrects for the others.
func (b *Bootstrap) weightedSums(sums []float64, counts []int) {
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

// quickselect returns the value that would be at index n if values were sorted.
// It is faster than sorting, and it reorders values.
func quickselect(values []float64, n int) float64 {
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

// Round rounds to six decimals, the precision of every fraction in a report.
func Round(x float64) float64 {
	x = math.Round(x*1e6) / 1e6
	if x == 0 {
		return 0 // Avoid -0, which would appear in JSON with its sign.
	}
	return x
}
