package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

var suiteKind = kind{
	name: "suite", caseNoun: "case", trialNoun: "row", clusterPlural: "cases",
	groupings:   [2]string{"Category", "Mode"},
	pairedBy:    suite.MetricPass,
	pairingRule: "rows are paired by case id, mode and prompt",
}

// readSuites grades every recording by the same rules and fills in its column.
func (c *Comparison) readSuites(recordings []*cassettes.Recording, plans []*plan.Plan) error {
	sources := make([]*suitereport.Source, len(recordings))
	for i, r := range recordings {
		if plans[i] == nil && c.options.Suite == "" {
			err := fmt.Errorf("%s was not recorded by eval or sweep, so it needs a suite to say which calls are right", r.Name)
			return exitcode.WithHint(err, "add --suite FILE")
		}
		src, err := suitereport.Read(r, plans[i])
		if err != nil {
			return err
		}
		sources[i] = src
	}
	rules, err := loadRules(sources, c.options.Suite)
	if err != nil {
		return err
	}
	c.kind, c.metrics, c.judged = suiteKind, rules.Metrics(), []string{suite.MetricPass}
	c.facets = suitereport.Facets()

	runs := make([]*suitereport.Run, len(sources))
	for i, src := range sources {
		grading, label := rules.suiteFor(i, src), c.columns[i].label
		runs[i], err = src.Grade(grading.Suite)
		if err != nil {
			return err
		}
		if len(grading.asRecorded) > 0 {
			c.warn("The suite names tools that %s does not have, as after a rename, so %[1]s is graded as it was recorded in: %s.", label, plain.ShortList(grading.asRecorded))
		}
		// A looser expectation hides a fall, so the reader must know of any change.
		if i == 0 && len(grading.regraded) > 0 {
			c.warn("Expectations changed since %s was recorded, and only the new ones count: %s.", label, plain.ShortList(grading.regraded))
		}
		if leftOut := grading.leftOut; len(leftOut) > 0 {
			c.warn("%s has %s whose id or prompt is not in the suite, left out here: %s.", label, plain.Count(len(leftOut), "case"), plain.ShortList(leftOut))
		} else if warning := runs[i].Unplaced.Warning(len(src.Log.Conversations)); warning != "" {
			c.warn("In %s, %s", label, warning)
		}
		c.addRun(c.columns[i], runs[i])
		if err := c.checkSameCrowd(c.columns[i]); err != nil {
			return err
		}
		c.columns[i].changes = suiteChanges(runs[0], runs[i])
	}
	rules.noteMissingTools(c.base(), runs[0])

	for i, col := range c.columns {
		needed := func(r *suitereport.Row) bool { return c.needsAnswer(col, r) }
		ungraded := suitereport.Gaps(lists.Filter(runs[i].Rows, needed))
		cases := rules.Cases
		if c.options.Suite == "" {
			cases = plans[i].Suite.Cases
		}
		col.gaps = strings.Join(lists.NonEmpty(ungraded, c.skippedCases(col, cases)), " and ")
	}
	c.canBlame = !slices.Contains(plans, nil)
	return nil
}

// skippedCases describes the cases of col's suite that the base answered and col
// did not run, or did not run in the same mode and at the same count.
// It returns "" if there are none.
// Without it, leaving a broken case out of a run would get it through the gate.
func (c *Comparison) skippedCases(col *column, cases []suite.Case) string {
	inSuite := map[string]bool{}
	for _, suiteCase := range cases {
		inSuite[suiteCase.ID] = true
	}
	ran := map[string]bool{} // by name, so that a reworded case counts
	for _, u := range col.units {
		ran[u.name] = true
	}
	skipped := lists.Filter(c.base().units, func(u *unit) bool {
		answered := u.counts[suite.MetricPass].N > 0
		return answered && inSuite[u.caseID] && !ran[u.name]
	})
	return plain.CountIfAny(countCases(skipped), "case", "no answer for %s that %s answered (%s)", c.base().label, plain.ShortList(namesOf(skipped)))
}

// needsAnswer reports whether the gate should fail if a row of col has no grade.
// A case that only the base has is being removed from the suite, so it needs none.
func (c *Comparison) needsAnswer(col *column, r *suitereport.Row) bool {
	return col.hasRow(r) && slices.ContainsFunc(c.columns[1:], func(other *column) bool { return other.hasRow(r) })
}

// rowKey returns the key of a row's unit. It includes the prompt, so a case
// whose prompt was reworded is not paired.
func rowKey(r *suitereport.Row) string { return r.CaseTag() + "\n" + r.Case.Prompt }

func (c *column) hasRow(r *suitereport.Row) bool { return c.byKey[rowKey(r)] != nil }

// addRun fills in a column from a graded run, with one unit for each case and mode.
func (c *Comparison) addRun(col *column, run *suitereport.Run) {
	baseModes := map[string]suite.Mode{}
	// Going backwards leaves each case with the first mode that the base ran it in.
	for _, u := range slices.Backward(c.base().units) {
		baseModes[u.caseID] = suite.Mode(u.groups[1])
	}
	for _, rows := range run.Cases() {
		first := rows[0]
		if run.Plan == nil && first.Status == suitereport.Missing {
			// A recording from another harness has no plan. A case counts as missing
			// from it only if the base ran that case.
			mode, ok := baseModes[first.Case.ID]
			if !ok {
				continue
			}
			first.Mode = mode
		}
		u := &unit{
			key: rowKey(first), caseID: first.Case.ID, cluster: first.Case.ID, name: first.Label(), rows: rows,
			groups: [2]string{suitereport.Category(first), string(first.Mode)},
			counts: map[string]stats.Count{}, reasons: map[string]string{},
		}
		for _, metric := range c.metrics {
			u.counts[metric] = suitereport.Count(rows, metric)
			// Going backwards leaves the reason of the first failure.
			for _, row := range slices.Backward(rows) {
				if passed, applies := row.Metrics[metric]; applies && !passed {
					u.reasons[metric] = row.ReasonFor(metric)
				}
			}
		}
		col.add(u)
	}
	col.suite = run.Suite
	col.origin, col.settings = originOfSteps(run.Steps()), settingsOf(run.Plan)
	var price *plan.Price
	if run.Plan != nil {
		price = run.Plan.Settings.Price
	}
	col.usage = conversation.Usage(run.Log.Steps, plan.OnePrice(price))
	col.transcripts = func() (entries []render.Transcript) {
		for _, row := range suitereport.FailuresFirst(run.Rows) {
			t := row.Transcript()
			t.Title = row.Label()
			entries = append(entries, t)
		}
		return entries
	}
}

func suiteChanges(base, other *suitereport.Run) []changes.Change {
	if base.Plan != nil && other.Plan != nil {
		return changes.Suites(&base.Plan.Suite.Suite, &other.Plan.Suite.Suite)
	}
	return changes.Suites(suiteFromRequests(base), suiteFromRequests(other))
}

// suiteFromRequests rebuilds the parts of a suite that its requests reveal: the
// tools, and the system prompt of the first case.
func suiteFromRequests(run *suitereport.Run) *suite.Suite {
	steps := run.Steps()
	s := &suite.Suite{Tools: suitereport.Offered(steps)}
	if len(steps) > 0 {
		s.System = map[suite.Mode]string{suite.Eager: steps[0].System, suite.Deferred: steps[0].System}
	}
	return s
}
