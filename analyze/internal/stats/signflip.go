package stats

import (
	"math"
	"math/rand/v2"
	"slices"
)

// maxExactClusters is the most clusters for which [SignFlip] counts every choice of signs.
const maxExactClusters = 20

// SignFlip returns the two-sided p-value of a paired test. Each difference
// belongs to one cluster: its successes in one arm minus those in the other,
// over the same trials, or any other measure whose sign would be a coin toss if
// the arms did not differ.
//
// The p-value is the share of all choices of signs that put the sum at least as
// far from zero as it is. It is exact for up to 20 differences that are not
// zero, and estimated from a fixed seed for more. With none it is 1.
func SignFlip(differences []float64) float64 {
	// Whole numbers have exact sums, so every machine gets the same result.
	var sizes []int64
	var sum int64
	for _, difference := range differences {
		whole := int64(math.Round(difference * 1e9))
		if whole != 0 {
			sizes = append(sizes, max(whole, -whole))
			sum += whole
		}
	}
	slices.Sort(sizes) // The order of the clusters must not change an estimate.
	// A sum that falls short only by the rounding of its terms counts as a tie.
	threshold := max(sum, -sum) - int64(len(sizes))
	switch {
	case threshold <= 0:
		return 1
	case len(sizes) <= maxExactClusters:
		return roundP(exactTails(sizes, threshold))
	}
	return roundP(sampledTails(sizes, threshold))
}

// exactTails returns the share of all signed sums that are at least threshold
// from zero. It joins the sums of two halves, which is far quicker than listing them all.
func exactTails(sizes []int64, threshold int64) float64 {
	half := len(sizes) / 2
	left, right := signedSums(sizes[:half]), signedSums(sizes[half:])
	slices.Sort(right)
	above := 0
	for _, sum := range left {
		tooSmall, _ := slices.BinarySearch(right, threshold-sum)
		above += len(right) - tooSmall
	}
	// The sums are symmetric about zero, so the lower tail is as large as the upper.
	return float64(2*above) / float64(len(left)*len(right))
}

// signedSums returns the sum of sizes under every choice of signs.
func signedSums(sizes []int64) []int64 {
	sums := []int64{0}
	for _, size := range sizes {
		next := make([]int64, 0, 2*len(sums))
		for _, sum := range sums {
			next = append(next, sum+size, sum-size)
		}
		sums = next
	}
	return sums
}

// sampledTails estimates what exactTails counts. The observed signs count as one
// more draw, which keeps the test valid and the result above zero.
func sampledTails(sizes []int64, threshold int64) float64 {
	source := rand.NewPCG(0x7369676e, 0x666c6970)
	extreme := 1
	for range draws {
		var sum int64
		for chunk := range slices.Chunk(sizes, 64) {
			coins := source.Uint64()
			for i, size := range chunk {
				sign := 2*int64(coins>>i&1) - 1
				sum += sign * size
			}
		}
		if max(sum, -sum) >= threshold {
			extreme++
		}
	}
	return float64(extreme) / (draws + 1)
}
