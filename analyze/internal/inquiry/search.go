package inquiry

import (
	"cmp"
	"math"
	"slices"
)

const (
	// An edit that touches the expected or the picked tool, or that broke another
	// case, starts out this many times as probable as any other.
	likelyWeight    = 4
	convictedWeight = 8
	// The search for one edit stops when it is this sure, or after maxSearchRows.
	sureEnough    = 0.99
	maxSearchRows = 60
	// maxGuesses is how many proofs one search may attempt.
	maxGuesses = 2
	// A proof is given up when its wealth is down to this.
	hopeless = 0.05
)

// findCauses looks for the edits that broke a confirmed case. The convicted
// edits are those that broke other cases.
func (f *caseFile) findCauses(convicted []int) {
	// Reverting one edit may fix the case even though that edit does no harm by
	// itself. So the search goes on until the guilty edits alone break the case.
	rest := f.Edits
	for len(rest) > 0 {
		cause, proved := f.findOne(rest, convicted)
		if !proved {
			break
		}
		f.finding.Causes = append(f.finding.Causes, cause)
		rest = without(rest, cause.Edits)
		if len(rest) == 0 || f.revert(rest) != fixed {
			return
		}
	}
	if len(f.finding.Causes) == 0 {
		f.findSet()
	}
}

// A lineup holds, for each edit, the probability that reverting it fixes a case.
type lineup struct {
	edits       []int
	probability []float64
}

func newLineup(edits, likely, convicted []int) *lineup {
	weights := make([]float64, len(edits))
	for i, edit := range edits {
		weights[i] = 1
		if slices.Contains(likely, edit) {
			weights[i] *= likelyWeight
		}
		if slices.Contains(convicted, edit) {
			weights[i] *= convictedWeight
		}
	}
	return &lineup{edits, normalized(weights)}
}

// favourite returns the most probable edit and its probability.
func (l *lineup) favourite() (edit int, probability float64) {
	probability = slices.Max(l.probability)
	return l.edits[slices.Index(l.probability, probability)], probability
}

// half returns edits whose probabilities add up to about a half. A row with
// those reverted tells the most.
func (l *lineup) half() (edits []int) {
	order := make([]int, len(l.edits))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(l.probability[b], l.probability[a]) })
	mass := 0.0
	for _, i := range order {
		closer := math.Abs(mass+l.probability[i]-0.5) < math.Abs(mass-0.5)
		if closer || len(edits) == 0 {
			edits = append(edits, l.edits[i])
			mass += l.probability[i]
		}
	}
	slices.Sort(edits)
	return edits
}

// update applies Bayes' rule for one row of f that ran with some edits reverted.
// With the cause reverted it passes as often as the base, and otherwise as the other.
func (l *lineup) update(f *caseFile, reverted []int, passed bool) {
	for i, edit := range l.edits {
		side := f.other
		if slices.Contains(reverted, edit) {
			side = f.base
		}
		l.probability[i] *= chance(passed, estimate(side))
	}
	normalized(l.probability)
}

// findOne looks for a single edit that fixes the case when reverted, and tries to prove it.
func (f *caseFile) findOne(edits, convicted []int) (cause Cause, proved bool) {
	l := newLineup(edits, f.Likely, convicted)
	rows := 0
	for range maxGuesses {
		for ; rows < maxSearchRows; rows++ {
			if _, probability := l.favourite(); probability >= sureEnough {
				break
			}
			reverted := l.half()
			passed, ok := f.try(Version{Reverted: reverted})
			if !ok {
				return Cause{}, false
			}
			l.update(f, reverted, passed[0])
		}
		edit, _ := l.favourite()
		cause, proved = f.prove([]int{edit})
		if proved {
			return cause, true
		}
		// The rows of a failed proof point the search elsewhere.
		for row := range cause.Without.N {
			l.update(f, cause.Edits, row < cause.Without.K)
		}
	}
	return Cause{}, false
}

// prove bets, on fresh pairs, that the case passes more often with the edits
// reverted. The rows that led the search to these edits are no evidence.
//
// The j-th proof of a case needs j × (j + 1) times the usual wealth. Since the
// reciprocals of these add up to 1, all of them together are as safe as one bet.
func (f *caseFile) prove(edits []int) (cause Cause, proved bool) {
	f.proofs++
	needed := float64(odds * f.proofs * (f.proofs + 1))
	cause = Cause{Edits: edits}
	wealth := 1.0
	for cause.With.N < maxPairs && hopeless < wealth && wealth < needed {
		passed, ok := f.try(Version{Reverted: edits}, Version{})
		if !ok {
			break
		}
		// The reverted version is expected to do as well as the base.
		wealth *= payoff(f.base.Plus(cause.Without), f.other, passed[0], passed[1])
		cause.Without.Add(passed[0])
		cause.With.Add(passed[1])
		f.other.Add(passed[1])
	}
	return cause, wealth >= needed
}
