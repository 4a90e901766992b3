package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/dialog"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/suites"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/page"
	"github.com/tooltape/tooltape/internal/plain"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/suite"
	"github.com/tooltape/tooltape/internal/textdiff"
)

var suiteKind = kind{"suite", "case", "row", [2]string{"Category", "Mode"}, suite.MetricPass}

// A prompt is a version of a case.
type prompt struct{ id, text string }

// rules are what all the columns are graded by.
type rules struct {
	suite.Suite
	cases map[prompt]suite.Case
}

func (c *Comparison) readSuites(recordings []*cassettes.Recording, plans []*plan.Plan, o Options) error {
	sources := make([]*suites.Source, len(recordings))
	for i, r := range recordings {
		if plans[i] == nil && o.Suite == "" {
			return fmt.Errorf("%s was not recorded by eval or sweep, so nothing says which calls are right; add --suite FILE", r.Name)
		}
		var err error
		if sources[i], err = suites.Read(r, plans[i]); err != nil {
			return err
		}
	}
	rules, err := rulesOf(sources, o.Suite)
	if err != nil {
		return err
	}
	c.kind, c.shown, c.judged = suiteKind, suites.MetricNames(&rules.Suite), []string{suite.MetricPass}

	runs := make([]*suites.Run, len(sources))
	for i, src := range sources {
		s, leftOut := rules.applyTo(src)
		if runs[i], err = src.Grade(s); err != nil {
			return err
		}
		if label := c.columns[i].label; len(leftOut) > 0 {
			c.warn("%s has %s whose id or prompt is not in the suite, left out here: %s.", label, plain.Count(len(leftOut), "case"), plain.Some(leftOut))
		} else if warning := runs[i].Unplaced.Warning(len(src.Log.Conversations)); warning != "" {
			c.warn("In %s, %s", label, warning)
		}
		c.fill(c.columns[i], runs[i])
		c.columns[i].changes = changes(runs[0], runs[i])
	}

	// A case that only the base has is on its way out, so its gaps do not matter.
	c.columns[0].gaps = suites.Gaps(slices.DeleteFunc(slices.Clone(runs[0].Rows), func(r *suites.Row) bool {
		return !c.columns[0].has(r) || !slices.ContainsFunc(c.columns[1:], func(other *column) bool { return other.has(r) })
	}))
	for i, other := range c.columns[1:] {
		other.gaps = suites.Gaps(slices.DeleteFunc(slices.Clone(runs[i+1].Rows), func(r *suites.Row) bool { return !other.has(r) }))
	}
	return nil
}

// rulesOf returns the suite at path or else the last recording's. A case that
// the last recording lacks is graded as the latest one that has it says.
func rulesOf(sources []*suites.Source, path string) (*rules, error) {
	var all []suite.Suite
	if path != "" {
		file, err := suites.Load(path, sources...)
		if err != nil {
			return nil, err
		}
		all = append(all, file.Suite)
	} else {
		for _, src := range sources {
			all = append(all, src.Plan.Suite.Suite)
		}
	}
	r := &rules{all[len(all)-1], map[prompt]suite.Case{}}
	for _, s := range all {
		for _, c := range s.Cases {
			r.cases[prompt{c.ID, c.Prompt}] = c
		}
	}
	return r, nil
}

// applyTo returns the suite to grade src by: what it was recorded with, but for
// expect and checks. It also returns the ids of the cases that the rules lack.
func (r *rules) applyTo(src *suites.Source) (s suite.Suite, leftOut []string) {
	if src.Plan == nil {
		return r.Suite, nil
	}
	s = src.Plan.Suite.Suite
	s.Server, s.Checks, s.NeedsTools, s.Cases = cmp.Or(r.Server, s.Server), r.Checks, r.NeedsTools, nil
	for _, c := range src.Plan.Suite.Cases {
		rule, ok := r.cases[prompt{c.ID, c.Prompt}]
		if !ok {
			leftOut = append(leftOut, c.ID)
			continue
		}
		c.Category, c.Why, c.Expect, c.NeedsTools = rule.Category, rule.Why, rule.Expect, rule.NeedsTools
		s.Cases = append(s.Cases, c)
	}
	return s, leftOut
}

func key(r *suites.Row) string { return r.CaseTag() + "\n" + r.Case.Prompt }

func (c *column) has(r *suites.Row) bool { return c.byKey[key(r)] != nil }

func (c *Comparison) fill(col *column, run *suites.Run) {
	for _, rows := range run.Cases() {
		first := rows[0]
		if run.Plan == nil && first.Status == suites.Missing {
			// Another harness has no plan, so the base says what it should have run.
			i := slices.IndexFunc(c.columns[0].units, func(u *unit) bool { return u.cluster == first.Case.ID })
			if i < 0 {
				continue
			}
			first.Mode = suite.Mode(c.columns[0].units[i].groups[1])
		}
		u := &unit{
			key: key(first), cluster: first.Case.ID, name: first.Label(), groups: [2]string{suites.Category(first), string(first.Mode)},
			counts: map[string]stats.Count{}, reasons: map[string]string{},
		}
		for _, metric := range c.shown {
			u.counts[metric] = suites.Count(rows, metric)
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
	col.usage = dialog.Usage(run.Log.Steps, price)
	col.transcripts = func() (entries []page.Transcript) {
		for _, row := range suites.FailuresFirst(run.Rows) {
			t := row.Transcript()
			t.Title, t.Facets = row.Label(), t.Facets[:2]
			entries = append(entries, t)
		}
		return entries
	}
}

func changes(base, other *suites.Run) []textdiff.Change {
	if base.Plan != nil && other.Plan != nil {
		return textdiff.Suites(&base.Plan.Suite.Suite, &other.Plan.Suite.Suite)
	}
	return textdiff.Suites(asSent(base), asSent(other))
}

// asSent is what can be told of a suite from its requests: the tools, and the
// system prompt of the first case.
func asSent(run *suites.Run) *suite.Suite {
	steps := run.Steps()
	s := &suite.Suite{Tools: suites.Offered(steps)}
	if len(steps) > 0 {
		s.System = map[suite.Mode]string{suite.Eager: steps[0].System, suite.Deferred: steps[0].System}
	}
	return s
}
