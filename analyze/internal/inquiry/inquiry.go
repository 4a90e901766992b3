// Package inquiry decides whether the cases that fell between two recordings
// really got worse, and which edit is the cause.
//
// [Run] first confirms or clears each suspect with fresh pairs of rows
// (confirm.go, bet.go). For each confirmed case it then reverts some of the
// edits until one stands out, and proves that one with more pairs (search.go).
// If no single edit can be proved, it looks for a set of them (sets.go).
//
// The package knows nothing of suites or providers. It asks for rows through an
// [Ask] function, and what it asks next depends only on the outcomes so far. So
// the same code runs live, replays from a cassette, and runs in simulations.
//
// Any change to which rows are asked for makes recorded inquiries incomplete.
package inquiry

import (
	"slices"

	"github.com/tooltape/tooltape/internal/text/tally"
)

// MaxRows is the most fresh rows that one case can get.
const MaxRows = 300

// A Suspect is a case, in one mode, whose pass rate fell.
type Suspect struct {
	// Base and Other count its passes in the two recordings.
	Base, Other tally.Count
	// Edits numbers the edits that can affect the case, in ascending order.
	// Likely are those of them that touch a tool which it expects or picked.
	Edits, Likely []int
}

// A Version is what the model is given: the base's plan, or the other
// recording's plan with some edits reverted. The zero value is the other's plan.
type Version struct {
	Base     bool
	Reverted []int // in ascending order
}

// A Trial asks for one fresh row of a suspect.
type Trial struct {
	Suspect int // an index into the suspects
	Version
}

// An Outcome is how a trial ended.
type Outcome int

// The outcomes. After an unanswered trial, its suspect gets no more.
const (
	Unanswered Outcome = iota
	Failed
	Passed
)

// Ask returns the outcome of each trial. The trials may run in parallel.
type Ask func([]Trial) []Outcome

// A Verdict says what became of a suspect.
type Verdict string

// The verdicts.
const (
	Confirmed Verdict = "confirmed" // fresh rows show that the case got worse
	Cleared   Verdict = "cleared"   // the fall did not hold up
	Unsettled Verdict = "unsettled" // the rows ran out before either
)

// A Finding is all that the inquiry learned about a suspect.
type Finding struct {
	Verdict Verdict
	// Base and Other count the passes in the fresh pairs that led to the verdict.
	Base, Other tally.Count
	// Drifted is true if the base's fresh rows fail although its recorded rows passed.
	Drifted bool

	// Causes are the proved causes of a confirmed case. If there are several,
	// the case breaks only when all of them are present.
	Causes []Cause
	// NotInEdits is true if the case still fails with every edit reverted.
	NotInEdits bool

	// Rows counts the fresh rows that were answered.
	Rows int
	// CutShort is true if the inquiry wanted a row of this case and got no answer.
	CutShort bool
}

// A Cause is a set of edits whose reverting was proved to help a case. If it
// has several edits, each of them is enough to break the case.
type Cause struct {
	Edits []int
	// With and Without count the passes in the fresh pairs of the proof.
	With, Without tally.Count
}

// Run holds an inquiry, and returns a finding for each suspect. Suspects whose
// cause is likely to be found quickly should come first, because an edit that
// broke one case is tried early for the next.
func Run(suspects []Suspect, ask Ask) []Finding {
	files := make([]*caseFile, len(suspects))
	for i, s := range suspects {
		files[i] = &caseFile{Suspect: s, index: i, ask: ask, base: s.Base, other: s.Other}
	}
	confirm(files, ask)

	var convicted []int
	findings := make([]Finding, len(files))
	for i, f := range files {
		if f.finding.Verdict == Confirmed {
			f.findCauses(convicted)
		}
		for _, cause := range f.finding.Causes {
			convicted = append(convicted, cause.Edits...)
		}
		findings[i] = f.finding
	}
	return findings
}

// A caseFile holds what is known about one suspect so far.
type caseFile struct {
	Suspect
	index int
	ask   Ask
	// base and other count all the rows of each side, recorded and fresh.
	base, other tally.Count
	// proofs counts the attempts to prove a cause.
	proofs  int
	finding Finding
}

// try runs one row of each version, and reports which of them passed. It
// returns false if the case can get no more rows.
func (f *caseFile) try(versions ...Version) (passed []bool, ok bool) {
	if f.finding.CutShort || f.finding.Rows+len(versions) > MaxRows {
		return nil, false
	}
	return f.note(f.ask(f.trials(versions...)))
}

func (f *caseFile) trials(versions ...Version) (trials []Trial) {
	for _, v := range versions {
		trials = append(trials, Trial{Suspect: f.index, Version: v})
	}
	return trials
}

// note counts the rows that were answered. It returns false unless all were.
func (f *caseFile) note(outcomes []Outcome) (passed []bool, ok bool) {
	for _, outcome := range outcomes {
		passed = append(passed, outcome == Passed)
		if outcome != Unanswered {
			f.finding.Rows++
		}
	}
	f.finding.CutShort = slices.Contains(outcomes, Unanswered)
	return passed, !f.finding.CutShort
}

// without returns the edits that are not among the excluded ones.
func without(edits, excluded []int) []int {
	return slices.DeleteFunc(slices.Clone(edits), func(edit int) bool { return slices.Contains(excluded, edit) })
}
