// Package keep decides what a cassette holds after a recording run. It is the
// one place that knows what --fresh, --prune, --approve and --reuse keep.
//
// [Answers] says which of the old exchanges a run may answer with. [Apply] takes
// the old recording and an account of the run, and returns the new recording.
// Neither changes its arguments or touches the disk.
package keep

import (
	"bytes"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/tape"
)

// A Policy says how a run treats the old recording. The zero value keeps all of
// it and adds what the run recorded.
type Policy struct {
	// Fresh asks the provider again, and replaces the old answers with the new.
	Fresh bool
	// Prune drops the exchanges that the run did not use.
	Prune bool
	// AllCases lets Fresh and Prune drop exchanges of cases that the run never
	// saw. A sweep or an eval sets it, because its plan lists every case that
	// belongs in the cassette. --approve is Prune with AllCases.
	AllCases bool
	// Faults counts superseded failures as answers.
	Faults bool
}

// A Group is what a recording holds for one request.
type Group struct {
	// Answers are given out in order, once each.
	Answers []*tape.Entry
	// Stale are the old answers that a Fresh run does not give out.
	Stale []*tape.Entry
	// Superseded counts the failures that are skipped because a retry followed them.
	Superseded int
}

// Answers groups a recording's exchanges by request.
func Answers(t *tape.Tape, policy Policy) map[tape.RequestID]Group {
	groups := make(map[tape.RequestID]Group, len(t.Entries))
	for _, e := range t.Entries {
		group := groups[e.ID()]
		switch {
		case e.Summary.Superseded && !policy.Faults:
			group.Superseded++
		case policy.Fresh && !t.Replacements[e]:
			group.Stale = append(group.Stale, e)
		default:
			group.Answers = append(group.Answers, e)
		}
		groups[e.ID()] = group
	}
	return groups
}

// A Use is what a run did with one request.
type Use struct {
	// Asked counts the times that the run made the request.
	Asked int
	// Recalled means that the run looked the answer up without making the
	// request. A narrowed sweep does that for the rows that it leaves out.
	Recalled bool
}

// A Run is an account of one recording run.
type Run struct {
	Policy
	// Manifest is the old manifest with the run's plan, match rules and upstreams.
	Manifest cassettes.Manifest
	// Requests holds every request that the run made or recalled.
	Requests map[tape.RequestID]Use
	// Asks lists the requests that the run made, in the order in which they came.
	Asks []Ask
	// Added are the exchanges that the run paid for or copied with --reuse, in
	// the order in which they ended.
	Added []*tape.Entry
	// Succeeded is false if the run failed or was interrupted.
	Succeeded bool
	// Order, if set, gives each case and rep its position in the cassette.
	// Otherwise the cassette follows Asks.
	Order func(caseID, rep string) int
}

// A Result is the recording after a run.
type Result struct {
	Tape *tape.Tape
	// Removed counts the old recording's exchanges that Tape lacks.
	Removed int
	// Save says whether to write Tape over the cassette.
	Save bool
}

// Apply returns the recording that results from run.
func Apply(old *tape.Tape, run Run) Result {
	entries := tape.PlaceRetries(slices.Concat(old.Entries, run.Added))
	added, retried := map[*tape.Entry]bool{}, map[*tape.Entry]bool{}
	for _, e := range run.Added {
		added[e], retried[e.Supersedes] = true, true
	}
	replacing := run.Fresh || run.Prune
	var unused map[*tape.Entry]bool
	if replacing {
		unused = unusedEntries(old, run)
	}

	result := Result{Tape: &tape.Tape{Name: old.Name, Manifest: run.Manifest}}
	var kept []*tape.Entry
	hasUnsaved := false
	// The loop runs backwards because a superseded failure stays only if the
	// next exchange for the same request stays.
	nextIsKept := map[tape.RequestID]bool{}
	for _, e := range slices.Backward(entries) {
		superseded := e.Summary.Superseded || retried[e]
		keep := !unused[e] || superseded && nextIsKept[e.ID()]
		nextIsKept[e.ID()] = keep
		if keep {
			hasUnsaved = hasUnsaved || added[e] || old.Unsaved[e]
			kept = append(kept, e)
		} else if !old.Replacements[e] {
			result.Removed++
		}
	}
	slices.Reverse(kept)
	sortEntries(kept, old, run)
	for i, e := range kept {
		kept[i] = withSuperseded(e, e.Summary.Superseded || retried[e])
	}
	result.Tape.Entries = kept
	result.Tape.DropUnusedUpstreams()

	changed := hasUnsaved || result.Removed > 0 || manifestChanged(old.Manifest, result.Tape.Manifest, run)
	// Additions are saved however the run ended, since they were paid for. Only a
	// run that succeeded may replace anything, and no run may empty a cassette.
	allowed := (run.Succeeded || !replacing) && len(kept) > 0
	result.Save = changed && allowed
	return result
}

// unusedEntries returns the old exchanges that the run did not use, in the
// cases that it may change.
func unusedEntries(old *tape.Tape, run Run) map[*tape.Entry]bool {
	seenCases := map[string]bool{}
	for id, use := range run.Requests {
		seenCases[id.Case] = seenCases[id.Case] || use.Asked > 0
	}
	unused := map[*tape.Entry]bool{}
	for _, e := range old.Entries {
		unused[e] = run.AllCases || seenCases[e.Summary.Case]
	}
	for id, group := range Answers(old, run.Policy) {
		for _, e := range group.used(run.Requests[id]) {
			unused[e] = false
		}
	}
	return unused
}

// used returns the exchanges of the group that the run relied on.
func (g Group) used(use Use) []*tape.Entry {
	switch {
	case use.Asked > 0 || !use.Recalled:
		return g.Answers[:min(use.Asked, len(g.Answers))]
	case len(g.Answers) > 0:
		return g.Answers
	}
	return g.Stale // the request was only recalled, so nothing replaces these
}

// withSuperseded returns e with that mark, as a copy if e has to change.
func withSuperseded(e *tape.Entry, superseded bool) *tape.Entry {
	if e.Summary.Superseded == superseded {
		return e
	}
	marked := *e
	marked.Summary.Superseded = superseded
	return &marked
}

// manifestChanged reports whether the new manifest is worth saving even if no
// exchange changed. An upstream's new address counts only when a sweep or an
// eval accepts it, because a test server has another port in every run.
func manifestChanged(before, after cassettes.Manifest, run Run) bool {
	newPlan := !bytes.Equal(before.Plan, after.Plan)
	newRules := run.Succeeded && !tape.SameRules(before, after)
	acceptsAddress := run.AllCases && (run.Fresh || run.Prune)
	newWayIn := run.Succeeded && (before.Via != after.Via || !slices.Equal(before.Hosts, after.Hosts))
	return newPlan || newRules || newWayIn || acceptsAddress && !slices.Equal(before.Upstreams, after.Upstreams)
}
