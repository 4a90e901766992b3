package blame

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/inquiry"
	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/parallel"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// Work returns the inquiry as the runner takes it.
func (q *Inquiry) Work() plan.Inquiry {
	return plan.Inquiry{
		Plan:     plan.Plan{Settings: q.other.plan.Settings, Fingerprint: q.id, Blame: &plan.Blame{Base: q.base.hash, Other: q.other.hash}},
		Upstream: q.other.manifest.Upstreams[0].URL,
		Sealed:   q.base.manifest.Sealed || q.other.manifest.Sealed,
		Pursue: func(play plan.Player) {
			// A row that cannot be graded ends its case. Report meets the same error, and returns it.
			_, _ = q.hold(func(trials []plan.Trial) [][]*conversation.Step { return lists.Map(play(trials), stepsOf) })
		},
	}
}

// stepsOf reads the exchanges of one row.
func stepsOf(exchanges []*cassettes.Exchange) []*conversation.Step {
	// Reading fails only if the stream of exchanges does, and these are in memory.
	log, _ := conversation.Read(&cassettes.Recording{Exchanges: parallel.Values(exchanges)})
	return log.Steps
}

// A record is one suspect's part of an inquiry.
type record struct {
	suspect
	inquiry.Finding
	// versions has the versions that it ran in, and fresh has their rows. Both are by name.
	versions map[string]inquiry.Version
	fresh    map[string][]*suitereport.Row
}

// hold runs the procedure. stepsFor returns what there is of each trial's conversation.
func (q *Inquiry) hold(stepsFor func([]plan.Trial) [][]*conversation.Step) (records []*record, err error) {
	for _, s := range q.suspects {
		records = append(records, &record{suspect: s, versions: map[string]inquiry.Version{}, fresh: map[string][]*suitereport.Row{}})
	}
	// The procedure never asks for one version of a suspect twice in one call.
	ask := func(trials []inquiry.Trial) []inquiry.Outcome {
		planned := lists.Map(trials, func(t inquiry.Trial) plan.Trial { return q.nextTrial(records[t.Suspect], t.Version) })
		outcomes := make([]inquiry.Outcome, len(trials))
		for i, steps := range stepsFor(planned) {
			row, gradeErr := q.grade(planned[i], trials[i].Version, steps)
			if gradeErr != nil {
				err = gradeErr
				continue
			}
			outcomes[i] = outcomeOf[row.Status]
			r, name := records[trials[i].Suspect], q.nameOf(trials[i].Version)
			r.versions[name], r.fresh[name] = trials[i].Version, append(r.fresh[name], row)
		}
		return outcomes
	}
	suspects := lists.Map(q.suspects, func(s suspect) inquiry.Suspect { return s.Suspect })
	for i, finding := range inquiry.Run(suspects, ask) {
		records[i].Finding = finding
	}
	return records, err
}

// outcomeOf gives every other status the zero value, which is Unanswered.
var outcomeOf = map[suitereport.Status]inquiry.Outcome{suitereport.Pass: inquiry.Passed, suitereport.Fail: inquiry.Failed}

// nextTrial plans a suspect's next row of a version.
func (q *Inquiry) nextTrial(r *record, v inquiry.Version) plan.Trial {
	p := q.base.plan
	if !v.Base {
		p = q.patch.Revert(v.Reverted)
	}
	name := q.nameOf(v)
	row := r.Row.Row
	row.Case, row.Rep = p.Suite.ByID()[r.Case.ID], len(r.fresh[name])+1
	// Since the tag has the inquiry's id, no row of an earlier inquiry can answer for it.
	return plan.Trial{Plan: p, Row: row, RepTag: fmt.Sprintf("%.8s-%s-%d", q.id, name, row.Rep)}
}

// nameOf returns the name that a version has in the tags of its rows.
func (q *Inquiry) nameOf(v inquiry.Version) string {
	switch {
	case v.Base:
		return "base"
	case len(v.Reverted) == 0:
		return "other"
	}
	titles := lists.Map(v.Reverted, func(edit int) string { return q.patch.Edits[edit].Title() })
	slices.Sort(titles)
	return fmt.Sprintf("reverted-%.4x", sha256.Sum256(fmt.Appendf(nil, "%q", titles)))
}
