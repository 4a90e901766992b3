package session

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A row is a case and a rep. Its exchanges are graded as one conversation, so a merge
// must not mix two recordings of it: their calls together could pass where each failed.
type row struct{ caseID, rep string }

func (r row) String() string {
	if r.rep == "" {
		return r.caseID
	}
	return r.caseID + " rep " + r.rep
}

// A version is what one source recorded for a row.
type version struct {
	row    row
	source int
	// answers holds the fingerprints of each request's exchanges, in order.
	answers map[tape.RequestID][]xxh3.Uint128
	// turns counts the exchanges that got an answer.
	turns int
	// failed and awaitsTools describe the last exchange.
	failed, awaitsTools bool
}

// A conflict is a row of which two sources have different versions.
type conflict struct{ winner, loser *version }

// A referee chooses between the versions of a row.
type referee struct {
	plan  *plan.Plan // nil for plain traffic
	rules match.Rules
}

// findConflicts returns the versions of rows that a merge must leave out.
func findConflicts(parts []*cassettes.Recording, merged cassettes.Manifest) (conflicts []conflict, err error) {
	if len(parts) == 1 {
		return nil, nil
	}
	var r referee
	if r.plan, err = plan.Of(merged); err != nil {
		return nil, err
	}
	if r.rules, err = match.NewRules(merged.Ignore, merged.Mask); err != nil {
		return nil, err
	}
	var all []*version
	for source, part := range parts {
		versions, err := r.versionsIn(part, source)
		if err != nil {
			return nil, err
		}
		all = append(all, versions...)
	}
	for _, versions := range lists.GroupBy(all, func(v *version) row { return v.row }) {
		conflicts = append(conflicts, r.settle(versions)...)
	}
	return conflicts, nil
}

// versionsIn returns a source's version of each row. Untagged traffic belongs to no row.
func (r referee) versionsIn(part *cassettes.Recording, source int) (versions []*version, _ error) {
	byRow := map[row]*version{}
	for e, err := range part.Exchanges {
		if err != nil {
			return nil, err
		}
		if e.Case == "" {
			continue
		}
		id := row{e.Case, e.Rep}
		v := byRow[id]
		if v == nil {
			v = &version{row: id, source: source, answers: map[tape.RequestID][]xxh3.Uint128{}}
			byRow[id], versions = v, append(versions, v)
		}
		if e.Superseded {
			continue
		}
		request := tape.RequestID{Upstream: e.Upstream}
		request.Key, _ = r.rules.Key(tape.ForMatching(e.Request))
		v.answers[request] = append(v.answers[request], fingerprint(e))
		outcome := modelcall.Classify(e)
		v.failed, v.awaitsTools = !outcome.Answered(), len(outcome.Turn.Calls) > 0
		if outcome.Answered() {
			v.turns++
		}
	}
	return versions, nil
}

// settle goes through a row's versions from best to worst, and drops each one that
// clashes with a better one. The earlier source wins a tie. Grades play no part,
// since keeping the better grade would flatter the model.
func (r referee) settle(versions []*version) (conflicts []conflict) {
	slices.SortStableFunc(versions, func(a, b *version) int { return r.progress(b) - r.progress(a) })
	var kept []*version
	for _, v := range versions {
		// A plan has one conversation for each row. A program may have several.
		i := slices.IndexFunc(kept, func(better *version) bool { return r.plan != nil || better.disagreesWith(v) })
		if i < 0 {
			kept = append(kept, v)
		} else {
			conflicts = append(conflicts, conflict{winner: kept[i], loser: v})
		}
	}
	return conflicts
}

// progress says how far a conversation got. All finished ones are equal.
func (r referee) progress(v *version) int {
	const finished = 1 << 30
	hasTurnsLeft := r.plan != nil && r.plan.Suite != nil && v.turns < r.plan.Suite.MaxTurns
	if v.failed || v.awaitsTools && hasTurnsLeft {
		return v.turns
	}
	return finished
}

// disagreesWith reports whether two versions give different answers to one request.
func (v *version) disagreesWith(other *version) bool {
	for request, ours := range v.answers {
		theirs := other.answers[request]
		shared := min(len(ours), len(theirs))
		if !slices.Equal(ours[:shared], theirs[:shared]) {
			return true
		}
	}
	return false
}

// describeConflicts returns a line for each pair of sources, which says who won
// which rows. It skips a loser that is only the beginning of the winner.
func describeConflicts(conflicts []conflict, parts []*cassettes.Recording, sealed bool) (lines []string) {
	losesAnswers := func(c conflict) bool { return c.winner.disagreesWith(c.loser) || !c.winner.asksAllOf(c.loser) }
	sources := func(c conflict) [2]int { return [2]int{c.winner.source, c.loser.source} }
	for _, group := range lists.GroupBy(lists.Filter(conflicts, losesAnswers), sources) {
		winner, loser := parts[group[0].winner.source], parts[group[0].loser.source]
		line := fmt.Sprintf("kept the whole conversation from %s, and not from %s, for %s that both recorded", winner.Name, loser.Name, plain.Count(len(group), "row"))
		if !sealed {
			line += ": " + plain.ShortList(lists.Map(group, func(c conflict) string { return c.winner.row.String() }))
		}
		lines = append(lines, line)
	}
	return lines
}

// asksAllOf reports whether v makes each of other's requests, at least as often.
func (v *version) asksAllOf(other *version) bool {
	for request, theirs := range other.answers {
		if len(v.answers[request]) < len(theirs) {
			return false
		}
	}
	return true
}
