// Package tally has the "k of n" count behind every rate in a report. It
// imports nothing, so both the statistics and the renderers can use it.
package tally

// A Count is K successes in N trials.
type Count struct {
	K int `json:"k"`
	N int `json:"n"`
}

// Add counts one more trial.
func (c *Count) Add(success bool) {
	c.N++
	if success {
		c.K++
	}
}

// Plus returns the count of both sets of trials together.
func (c Count) Plus(other Count) Count { return Count{K: c.K + other.K, N: c.N + other.N} }

// Rate returns the fraction of trials that succeeded, or NaN if there were none.
func (c Count) Rate() float64 { return float64(c.K) / float64(c.N) }

// Sum returns the count of all the trials together.
func Sum(counts []Count) (sum Count) {
	for _, c := range counts {
		sum = sum.Plus(c)
	}
	return sum
}
