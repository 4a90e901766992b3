package inquiry

import "github.com/tooltape/tooltape/internal/text/tally"

const (
	// odds is the wealth that settles a bet. A bet on a difference that does not
	// exist reaches it at most once in 40 times, or 2.5%, whenever it stops.
	odds = 40
	// maxPairs is the most pairs of rows that one bet takes.
	maxPairs = 30
)

// payoff returns the factor by which one pair of rows multiplies the wealth of
// a bet that the first version passes more often than the second. The counts
// are those from before the pair.
//
// If the first version is in truth no better, the factor's mean is at most 1.
// See Turner, Ly and Grünwald, "Generic E-Variables for Exact Sequential
// k-Sample Tests that allow for Optional Stopping", arXiv 2106.02693.
func payoff(first, second tally.Count, firstPassed, secondPassed bool) float64 {
	a, b := estimate(first), estimate(second)
	if a <= b {
		return 1
	}
	mean := (a + b) / 2
	ifDifferent := chance(firstPassed, a) * chance(secondPassed, b)
	ifAlike := chance(firstPassed, mean) * chance(secondPassed, mean)
	return ifDifferent / ifAlike
}

// estimate returns a pass rate that is never 0 or 1, so that no single row can
// rule anything out.
func estimate(c tally.Count) float64 { return (float64(c.K) + 0.5) / float64(c.N+1) }

// chance returns the probability of a row's outcome at a pass rate.
func chance(passed bool, rate float64) float64 {
	if passed {
		return rate
	}
	return 1 - rate
}
