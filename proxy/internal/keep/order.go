package keep

import (
	"cmp"
	"slices"

	"github.com/tooltape/tooltape/internal/tape"
)

// An Ask is one request that a run made.
type Ask struct {
	ID tape.RequestID
	// Added is the exchange that the run recorded for the request, if any.
	Added *tape.Entry
}

// tags are the case and rep of a request. Untagged traffic counts as one case.
type tags struct{ caseID, rep string }

func tagsOf(e *tape.Entry) tags { return tags{e.Summary.Case, e.Summary.Rep} }

// A place is where an exchange goes in the cassette.
type place struct {
	// before is the index of the old exchange that this one precedes or is.
	before int
	// group and ask are indexes in [Run.Asks]. They order the new exchanges that go
	// before the same old one: first by group, which keeps a case together.
	group, ask int
}

func (a place) compare(b place) int {
	return cmp.Or(a.before-b.before, a.group-b.group, a.ask-b.ask)
}

// sortEntries puts the exchanges that a run keeps in their order in the cassette.
// Every retry must already follow the failure that it supersedes.
func sortEntries(entries []*tape.Entry, old *tape.Tape, run Run) {
	switch {
	case run.Order != nil:
		slices.SortStableFunc(entries, func(a, b *tape.Entry) int {
			return cmp.Compare(run.Order(a.Summary.Case, a.Summary.Rep), run.Order(b.Summary.Case, b.Summary.Rep))
		})
	case len(run.Asks) > 0:
		places := placesOf(old, run)
		slices.SortStableFunc(entries, func(a, b *tape.Entry) int {
			return places[firstAttempt(a)].compare(places[firstAttempt(b)])
		})
	}
}

// firstAttempt returns the failure with which e's retries began, or else e.
func firstAttempt(e *tape.Entry) *tape.Entry {
	for e.Supersedes != nil {
		e = e.Supersedes
	}
	return e
}

// placesOf gives a place to every old and new exchange.
//
// Saved exchanges keep their order. New ones are in the order of their requests, and
// go where their case had got to in the cassette, so a conversation that is recorded
// again keeps its place. They never go before an exchange of their case that the run
// used earlier, because that may be their previous turn or an equal request.
func placesOf(old *tape.Tape, run Run) map[*tape.Entry]place {
	answers := answersTo(old, run)
	start, after := openings(old, run, answers)
	end, never := len(old.Entries), len(run.Asks)

	places := map[*tape.Entry]place{}
	next := map[tags]place{} // where a case's next new exchange goes
	for i, e := range answers {
		if e == nil {
			continue
		}
		e = firstAttempt(e)
		t := tagsOf(e)
		p, seen := next[t]
		if !seen {
			p = place{before: end, group: i}
			if index, isOld := start[t]; isOld {
				p.before = index
			}
		}
		if t == (tags{}) { // untagged requests are not kept together
			p.group = i
		}
		p.ask = i
		if index, isSaved := after[e]; isSaved {
			p.before = max(p.before, index)
		} else if _, isRetry := places[e]; !isRetry {
			places[e] = p
		}
		next[t] = p
	}
	for i, e := range slices.Concat(old.Entries, run.Added) {
		if i < end && !old.Unsaved[e] {
			places[e] = place{i, never, never}
		} else if _, wasAsked := places[e]; !wasAsked { // a killed run left it
			places[e] = place{end, never, never}
		}
	}
	return places
}

// openings says before which old exchange a new one may go: at the start of each saved
// case, and after each saved exchange. A run that replaces nothing passes over the
// exchanges that it did not use, so that new versions follow the old ones.
func openings(old *tape.Tape, run Run, answers []*tape.Entry) (start map[tags]int, after map[*tape.Entry]int) {
	used := map[*tape.Entry]bool{}
	for _, e := range answers {
		if e != nil {
			used[firstAttempt(e)] = true
		}
	}
	start, after = map[tags]int{}, map[*tape.Entry]int{}
	for i, e := range slices.Backward(old.Entries) {
		if old.Unsaved[e] {
			continue
		}
		t := tagsOf(e)
		after[e] = max(start[t], i+1)
		start[t] = after[e]
		// A superseded failure must stay next to its retry, which follows it.
		if used[e] || run.Fresh || run.Prune || e.Summary.Superseded && after[e] == i+1 {
			start[t] = i
		}
	}
	return start, after
}

// answersTo returns the exchange that answered each of the run's requests, or nil.
func answersTo(old *tape.Tape, run Run) []*tape.Entry {
	groups := Answers(old, run.Policy)
	asked := map[tape.RequestID]int{}
	answers := make([]*tape.Entry, len(run.Asks))
	for i, ask := range run.Asks {
		answers[i] = ask.Added
		if recorded := groups[ask.ID].Answers; ask.Added == nil && asked[ask.ID] < len(recorded) {
			answers[i] = recorded[asked[ask.ID]]
		}
		asked[ask.ID]++
	}
	return answers
}
