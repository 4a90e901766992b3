package inquiry

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/text/tally"
)

// These tests run the real procedure against simulated models. With -v they
// print the figures that the manual gives.
const (
	runs         = 1500
	editsPerRun  = 16
	recordedReps = 3
)

// A world is a simulated suite and model. A third of its cases are flaky.
type world struct {
	random *rand.Rand
	// rates has each case's pass rate in the base.
	rates []float64
	// guilty are two edits, chosen at random, for a scenario to use.
	guilty []int
	scenario
}

// A scenario returns the pass rate of a case, given which edits are present.
// recorded is true for the rows of the base's first recording.
type scenario func(w *world, c int, present func(edit int) bool, recorded bool) float64

func newWorld(seed, cases int, s scenario) *world {
	w := &world{random: rand.New(rand.NewPCG(uint64(seed), 12)), scenario: s}
	for c := range cases {
		rate := 0.95
		if c%3 == 2 {
			rate = 0.2 + 0.6*w.random.Float64()
		}
		w.rates = append(w.rates, rate)
	}
	w.guilty = w.random.Perm(editsPerRun)[:2]
	return w
}

func (w *world) row(c int, v Version, recorded bool) bool {
	present := func(edit int) bool { return !v.Base && !slices.Contains(v.Reverted, edit) }
	return w.random.Float64() < w.scenario(w, c, present, recorded)
}

// A result is what compare and blame made of a world.
type result struct {
	findings         map[int]Finding // by case
	rows             int
	compareGateFails bool
}

func (w *world) investigate() result {
	var (
		suspects []Suspect
		cases    []int
		strata   []stats.Stratum
	)
	for c := range w.rates {
		// The likely edits are drawn at random, so they give the search no help.
		s := Suspect{Edits: slices.Sorted(slices.Values(w.random.Perm(editsPerRun))), Likely: w.random.Perm(editsPerRun)[:2]}
		for range recordedReps {
			s.Base.Add(w.row(c, Version{Base: true}, true))
			s.Other.Add(w.row(c, Version{}, false))
		}
		strata = append(strata, stats.Stratum{Base: s.Base, Other: s.Other})
		if s.Other.K < s.Base.K {
			suspects, cases = append(suspects, s), append(cases, c)
		}
	}
	r := result{findings: map[int]Finding{}, compareGateFails: stats.Judge(strata)[0].Verdict == stats.Regressed}
	findings := Run(suspects, func(trials []Trial) (outcomes []Outcome) {
		for _, trial := range trials {
			outcomes = append(outcomes, outcomeOf(w.row(cases[trial.Suspect], trial.Version, false)))
			r.rows++
		}
		return outcomes
	})
	for i, f := range findings {
		r.findings[cases[i]] = f
	}
	return r
}

func outcomeOf(passed bool) Outcome {
	if passed {
		return Passed
	}
	return Failed
}

func (r result) gateFails() bool {
	for _, f := range r.findings {
		if f.Verdict != Cleared {
			return true
		}
	}
	return r.compareGateFails
}

func reportsDrift(_ *world, r result) bool {
	for _, f := range r.findings {
		if f.Drifted {
			return true
		}
	}
	return false
}

// names reports whether exactly these edits are named as the causes of a case.
func (r result) names(c int, edits ...int) bool {
	var named []int
	for _, cause := range r.findings[c].Causes {
		named = append(named, cause.Edits...)
	}
	return len(named) == len(edits) && len(without(named, edits)) == 0
}

// namesOtherThan reports whether any case is blamed on an edit that is not one of these.
func (r result) namesOtherThan(edits ...int) bool {
	for _, f := range r.findings {
		for _, cause := range f.Causes {
			if len(without(cause.Edits, edits)) > 0 {
				return true
			}
		}
	}
	return false
}

// A study is a scenario that has been run many times.
type study struct {
	*testing.T
	worlds  []*world
	results []result
}

func simulate(t *testing.T, cases int, s scenario) study {
	st := study{T: t}
	for seed := range runs {
		w := newWorld(seed, cases, s)
		st.worlds, st.results = append(st.worlds, w), append(st.results, w.investigate())
	}
	return st
}

// share checks in what share of the runs something happened.
func (s study) share(what string, least, most float64, happened func(*world, result) bool) float64 {
	s.Helper()
	var count tally.Count
	for i, r := range s.results {
		count.Add(happened(s.worlds[i], r))
	}
	s.Logf("%s: %.1f%%", what, 100*count.Rate())
	if count.Rate() < least || count.Rate() > most {
		s.Errorf("%s in %d of %d runs, want a share from %g to %g", what, count.K, count.N, least, most)
	}
	return count.Rate()
}

func (s study) meanRowsAtMost(most float64) {
	s.Helper()
	total := 0
	for _, r := range s.results {
		total += r.rows
	}
	mean := float64(total) / runs
	s.Logf("rows: %.1f on average", mean)
	if mean > most {
		s.Errorf("an inquiry takes %.1f rows on average, want at most %g", mean, most)
	}
}

// firstCaseFalls returns a scenario in which case 0 falls to a rate whenever broken says so.
func firstCaseFalls(to float64, broken func(first, second bool) bool) scenario {
	return func(w *world, c int, present func(int) bool, _ bool) float64 {
		if c == 0 && broken(present(w.guilty[0]), present(w.guilty[1])) {
			return to
		}
		return w.rates[c]
	}
}

func byFirstEdit(first, _ bool) bool { return first }

func noChange(w *world, c int, _ func(int) bool, _ bool) float64 { return w.rates[c] }

func confirmed(_ *world, r result) bool        { return r.findings[0].Verdict == Confirmed }
func namesFirstEdit(w *world, r result) bool   { return r.names(0, w.guilty[0]) }
func namesBothEdits(w *world, r result) bool   { return r.names(0, w.guilty...) }
func namesAnotherEdit(w *world, r result) bool { return r.namesOtherThan(w.guilty[0]) }
func namesAThirdEdit(w *world, r result) bool  { return r.namesOtherThan(w.guilty...) }
func namesAnyEdit(_ *world, r result) bool     { return r.namesOtherThan() }
func gateFails(_ *world, r result) bool        { return r.gateFails() }
func compareGateFails(_ *world, r result) bool { return r.compareGateFails }

func TestOneEditBreaksOneCase(t *testing.T) {
	s := simulate(t, 19, firstCaseFalls(0.05, byFirstEdit))
	s.share("confirmed", 0.95, 1, confirmed)
	s.share("the edit is named", 0.93, 1, namesFirstEdit)
	s.share("a wrong edit is named", 0, 0.01, namesAnotherEdit)
	s.share("compare's gate fails", 0, 0.25, compareGateFails)
	s.meanRowsAtMost(60)
}

func TestOneEditWeakensOneCase(t *testing.T) {
	s := simulate(t, 19, firstCaseFalls(0.3, byFirstEdit))
	s.share("confirmed", 0.75, 1, confirmed)
	s.share("the edit is named", 0.5, 1, namesFirstEdit)
	s.share("a wrong edit is named", 0, 0.01, namesAnotherEdit)
	s.meanRowsAtMost(100)
}

func TestNoChangeIn19Cases(t *testing.T) {
	s := simulate(t, 19, noChange)
	s.share("the gate fails", 0, 0.05, gateFails)
	s.share("an edit is named", 0, 0.01, namesAnyEdit)
	s.share("a drift is reported", 0, 0.05, reportsDrift)
	s.meanRowsAtMost(20)
}

// Every suspect needs a pair of rows, so the cost grows with the suite.
func TestNoChangeIn100Cases(t *testing.T) {
	s := simulate(t, 100, noChange)
	s.share("the gate fails", 0, 0.05, gateFails)
	s.share("an edit is named", 0, 0.01, namesAnyEdit)
	s.meanRowsAtMost(20 * 100 / 19)
}

func TestEveryCaseSlips(t *testing.T) {
	s := simulate(t, 19, func(w *world, c int, present func(int) bool, _ bool) float64 {
		if present(w.guilty[0]) {
			return w.rates[c] - 0.15
		}
		return w.rates[c]
	})
	ofCompare := s.share("compare's gate fails", 0.2, 1, compareGateFails)
	s.share("the gate fails", ofCompare, 1, gateFails)
}

func TestTwoEditsAreNeededTogether(t *testing.T) {
	s := simulate(t, 19, firstCaseFalls(0.05, func(first, second bool) bool { return first && second }))
	s.share("both are named", 0.9, 1, func(w *world, r result) bool {
		return namesBothEdits(w, r) && len(r.findings[0].Causes) == 2
	})
	s.share("a wrong edit is named", 0, 0.01, namesAThirdEdit)
	s.meanRowsAtMost(100)
}

func TestEitherOfTwoEditsIsEnough(t *testing.T) {
	s := simulate(t, 19, firstCaseFalls(0.05, func(first, second bool) bool { return first || second }))
	s.share("both are named", 0.9, 1, func(w *world, r result) bool {
		return namesBothEdits(w, r) && len(r.findings[0].Causes) == 1
	})
	s.share("a wrong edit is named", 0, 0.01, namesAThirdEdit)
	s.meanRowsAtMost(180)
}

func TestTwoEditsBreakTwoCases(t *testing.T) {
	s := simulate(t, 19, func(w *world, c int, present func(int) bool, _ bool) float64 {
		if c < 2 && present(w.guilty[c]) {
			return 0.05
		}
		return w.rates[c]
	})
	s.share("each is named for its case", 0.9, 1, func(w *world, r result) bool {
		return r.names(0, w.guilty[0]) && r.names(1, w.guilty[1])
	})
	s.share("a wrong edit is named", 0, 0.01, namesAThirdEdit)
	s.meanRowsAtMost(100)
}

func TestTheProviderDrifted(t *testing.T) {
	s := simulate(t, 19, func(w *world, c int, _ func(int) bool, recorded bool) float64 {
		if c == 0 && !recorded {
			return 0.05
		}
		return w.rates[c]
	})
	s.share("an edit is named", 0, 0.01, namesAnyEdit)
	s.share("the drift is noticed", 0.8, 1, func(_ *world, r result) bool { return r.findings[0].Drifted })
}

// brokenCase is a suspect that went from always passing to never.
var brokenCase = Suspect{Base: tally.Count{K: 3, N: 3}, Other: tally.Count{N: 3}, Edits: []int{0, 1, 2, 3}}

// answering returns an Ask that gives every trial its outcome by a rule.
func answering(outcome func(Trial) Outcome) Ask {
	return func(trials []Trial) (outcomes []Outcome) {
		for _, trial := range trials {
			outcomes = append(outcomes, outcome(trial))
		}
		return outcomes
	}
}

func TestTheCauseIsNotInTheEdits(t *testing.T) {
	f := Run([]Suspect{brokenCase}, answering(func(trial Trial) Outcome { return outcomeOf(trial.Base) }))[0]
	if f.Verdict != Confirmed || !f.NotInEdits || f.Causes != nil {
		t.Errorf("got %+v", f)
	}
}

func TestRowsRunOutAtAnyPoint(t *testing.T) {
	run := func(budget int) Finding {
		return Run([]Suspect{brokenCase}, answering(func(trial Trial) Outcome {
			budget--
			if budget < 0 {
				return Unanswered
			}
			return outcomeOf(trial.Base || slices.Contains(trial.Reverted, 2))
		}))[0]
	}
	whole := run(MaxRows)
	want := []Cause{{Edits: []int{2}, With: tally.Count{N: 4}, Without: tally.Count{K: 4, N: 4}}}
	if !reflect.DeepEqual(whole.Causes, want) || whole.CutShort {
		t.Fatalf("got %+v", whole)
	}
	for budget := range whole.Rows {
		f := run(budget)
		confirmedInTime := budget >= 2*whole.Base.N
		if !f.CutShort || f.Rows != budget || f.NotInEdits || (f.Verdict == Unsettled) == confirmedInTime {
			t.Errorf("with %d rows: got %+v", budget, f)
		}
		if f.Causes != nil && !reflect.DeepEqual(f.Causes, want) {
			t.Errorf("with %d rows: got the causes %+v", budget, f.Causes)
		}
	}
}

func TestNoCaseGetsMoreThanItsRows(t *testing.T) {
	// Each of many edits is enough to break the case, so none can be dropped.
	s := brokenCase
	s.Edits = rand.New(rand.NewPCG(1, 1)).Perm(200)
	slices.Sort(s.Edits)
	f := Run([]Suspect{s}, answering(func(trial Trial) Outcome {
		return outcomeOf(trial.Base || len(trial.Reverted) == len(s.Edits))
	}))[0]
	if f.Rows != MaxRows || f.Causes != nil || f.CutShort {
		t.Errorf("got %+v", f)
	}
}

// The guarantee rests on this: when the first version is no better, a pair cannot be expected to gain.
func TestABetOnNoDifferenceCannotExpectToGain(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 10_000 {
		first, second := tally.Count{K: random.IntN(11), N: 10}, tally.Count{K: random.IntN(6), N: 5}
		secondRate := random.Float64()
		firstRate := secondRate * min(1, 2*random.Float64())
		mean := 0.0
		for _, a := range []bool{false, true} {
			for _, b := range []bool{false, true} {
				mean += chance(a, firstRate) * chance(b, secondRate) * payoff(first, second, a, b)
			}
		}
		if mean > 1+1e-12 {
			t.Fatalf("after %v and %v, at rates %g and %g, the mean payoff is %g", first, second, firstRate, secondRate, mean)
		}
	}
}
