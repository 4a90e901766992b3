package inquiry

import (
	"slices"

	"github.com/tooltape/tooltape/internal/text/tally"
)

const (
	// A suspect is cleared once its fall, over all its rows, is under minFall.
	minFall = 0.3
	// The base has drifted if its pass rate is lower by driftFall in at least
	// minDriftRows fresh rows.
	driftFall    = 0.7
	minDriftRows = 3
)

// fall returns how much lower the second rate is than the first. It divides
// once, so that a fall of exactly 0.3 is not rounded to just under it.
func fall(first, second tally.Count) float64 {
	return float64(first.K*second.N-second.K*first.N) / float64(first.N*second.N)
}

// confirm gives every suspect its verdict. In each round it asks for one pair of
// rows of each suspect that is still open.
//
// Each suspect's bet starts with a share of one unit of wealth. So the chance
// that any of them is wrongly confirmed is that of a single bet.
func confirm(files []*caseFile, ask Ask) {
	wealth := shares(files)
	open := slices.Clone(files)
	for len(open) > 0 {
		var trials []Trial
		for _, f := range open {
			trials = append(trials, f.trials(Version{Base: true}, Version{})...)
		}
		outcomes := ask(trials)
		for i, f := range open {
			passed, ok := f.note(outcomes[2*i : 2*i+2])
			if !ok {
				f.finding.Verdict = Unsettled
				continue
			}
			wealth[f.index] *= payoff(f.base, f.other, passed[0], passed[1])
			f.addPair(passed[0], passed[1])
			f.finding.Verdict = f.verdict(wealth[f.index])
		}
		open = slices.DeleteFunc(open, func(f *caseFile) bool { return f.finding.Verdict != "" })
	}
}

// shares divides 1 among the suspects, in proportion to the square of each one's fall.
func shares(files []*caseFile) []float64 {
	weights := make([]float64, len(files))
	for i, f := range files {
		fell := fall(f.Base, f.Other)
		weights[i] = fell * fell
	}
	return normalized(weights)
}

// normalized scales weights, in place, so that they add up to 1.
func normalized(weights []float64) []float64 {
	// This adds in order, and not with gonum's Sum, whose last bit depends on the
	// processor. An inquiry must take the same path on every machine.
	total := 0.0
	for _, weight := range weights {
		total += weight
	}
	for i := range weights {
		weights[i] /= total
	}
	return weights
}

func (f *caseFile) addPair(basePassed, otherPassed bool) {
	f.base.Add(basePassed)
	f.other.Add(otherPassed)
	f.finding.Base.Add(basePassed)
	f.finding.Other.Add(otherPassed)
	fresh := f.finding.Base
	f.finding.Drifted = fresh.N >= minDriftRows && fall(f.Base, fresh) >= driftFall
}

// verdict returns "" if the suspect needs another pair.
func (f *caseFile) verdict(wealth float64) Verdict {
	switch {
	case wealth >= odds:
		return Confirmed
	case fall(f.base, f.other) < minFall:
		return Cleared
	case f.finding.Base.N >= maxPairs:
		return Unsettled
	}
	return ""
}
