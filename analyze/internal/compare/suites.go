package compare

import (
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

var suiteKind = kind{"suite", "case", "row", [2]string{"Category", "Mode"}, suite.MetricPass}

func (c *Comparison) readSuites(recordings []*cassettes.Recording, plans []*plan.Plan, o Options) error {
	sources := make([]*suitereport.Source, len(recordings))
	for i, r := range recordings {
		if plans[i] == nil && o.Suite == "" {
			return fmt.Errorf("%s was not recorded by eval or sweep, so nothing says which calls are right; add --suite FILE", r.Name)
		}
		var err error
		if sources[i], err = suitereport.Read(r, plans[i]); err != nil {
			return err
		}
	}
	rules, err := rulesOf(sources, o.Suite)
	if err != nil {
		return err
	}
	c.kind, c.shown, c.judged = suiteKind, rules.Metrics(), []string{suite.MetricPass}

	runs := make([]*suitereport.Run, len(sources))
	for i, src := range sources {
		f, label := rules.fit(i, src), c.columns[i].label
		if runs[i], err = src.Grade(f.Suite); err != nil {
			return err
		}
		if len(f.own) > 0 {
			c.warn("The suite names tools that %s does not have, as after a rename, so %[1]s is graded as it was recorded in: %s.", label, plain.ShortList(f.own))
		}
		if leftOut := f.leftOut; len(leftOut) > 0 {
			c.warn("%s has %s whose id or prompt is not in the suite, left out here: %s.", label, plain.Count(len(leftOut), "case"), plain.ShortList(leftOut))
		} else if warning := runs[i].Unplaced.Warning(len(src.Log.Conversations)); warning != "" {
			c.warn("In %s, %s", label, warning)
		}
		c.fill(c.columns[i], runs[i])
		c.columns[i].changes = suiteChanges(runs[0], runs[i])
	}
	rules.excuseBase(c.columns[0], runs[0])

	// A case that only the base has is on its way out, so its gaps do not matter.
	c.columns[0].gaps = suitereport.Gaps(slices.DeleteFunc(slices.Clone(runs[0].Rows), func(r *suitereport.Row) bool {
		return !c.columns[0].has(r) || !slices.ContainsFunc(c.columns[1:], func(other *column) bool { return other.has(r) })
	}))
	for i, other := range c.columns[1:] {
		other.gaps = suitereport.Gaps(slices.DeleteFunc(slices.Clone(runs[i+1].Rows), func(r *suitereport.Row) bool { return !other.has(r) }))
	}
	return nil
}

func key(r *suitereport.Row) string { return r.CaseTag() + "\n" + r.Case.Prompt }

func (c *column) has(r *suitereport.Row) bool { return c.byKey[key(r)] != nil }

func (c *Comparison) fill(col *column, run *suitereport.Run) {
	baseModes := map[string]suite.Mode{}
	for _, u := range slices.Backward(c.columns[0].units) {
		baseModes[u.cluster] = suite.Mode(u.groups[1])
	}
	for _, rows := range run.Cases() {
		first := rows[0]
		if run.Plan == nil && first.Status == suitereport.Missing {
			// Another harness has no plan, so the base says what it should have run.
			mode, ok := baseModes[first.Case.ID]
			if !ok {
				continue
			}
			first.Mode = mode
		}
		u := &unit{
			key: key(first), cluster: first.Case.ID, name: first.Label(), groups: [2]string{suitereport.Category(first), string(first.Mode)},
			counts: map[string]stats.Count{}, reasons: map[string]string{},
		}
		for _, metric := range c.shown {
			u.counts[metric] = suitereport.Count(rows, metric)
			for _, row := range slices.Backward(rows) {
				if held, applies := row.Metrics[metric]; applies && !held {
					u.reasons[metric] = row.ReasonFor(metric)
				}
			}
		}
		col.add(u)
	}
	col.origin, col.settings = originOfSteps(run.Steps()), settingsOf(run.Plan)
	var price *plan.Price
	if run.Plan != nil {
		price = run.Plan.Settings.Price
	}
	col.usage = conversation.Usage(run.Log.Steps, price)
	col.transcripts = func() (entries []render.Transcript) {
		for _, row := range suitereport.FailuresFirst(run.Rows) {
			t := row.Transcript()
			t.Title, t.Facets = row.Label(), t.Facets[:2]
			entries = append(entries, t)
		}
		return entries
	}
}

func suiteChanges(base, other *suitereport.Run) []changes.Change {
	if base.Plan != nil && other.Plan != nil {
		return changes.Suites(&base.Plan.Suite.Suite, &other.Plan.Suite.Suite)
	}
	return changes.Suites(asSent(base), asSent(other))
}

// asSent is what can be told of a suite from its requests: the tools, and the
// system prompt of the first case.
func asSent(run *suitereport.Run) *suite.Suite {
	steps := run.Steps()
	s := &suite.Suite{Tools: suitereport.Offered(steps)}
	if len(steps) > 0 {
		s.System = map[suite.Mode]string{suite.Eager: steps[0].System, suite.Deferred: steps[0].System}
	}
	return s
}
