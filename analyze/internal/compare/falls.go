package compare

import (
	"cmp"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/tally"
)

// This file has what package blame needs from a comparison of two suites.

// A Side describes one of the recordings.
type Side struct {
	Label string
	// Suite has the expectations and checks by which the recording was graded.
	Suite *suite.Suite
	// Models are the models that answered.
	Models []string
}

// Sides returns the base and the second recording.
func (c *Comparison) Sides() (base, other Side) {
	side := func(col *column) Side { return Side{col.label, col.suite, col.answeringModels} }
	return side(c.base()), side(c.columns[1])
}

// A Fall is a case, in one mode, that passes less often than in the base.
type Fall struct {
	Base, Other tally.Count
	// Rows are its rows in the second recording.
	Rows []*suitereport.Row
	// Tools are those that it expects, or that the model picked on either side.
	Tools []string
}

// Falls returns the cases that fell, starting with the largest fall.
func (c *Comparison) Falls() (falls []Fall) {
	other := c.columns[1]
	for _, p := range c.pairs(other, suite.MetricPass) {
		f := Fall{Base: p.base.counts[suite.MetricPass], Other: p.other.counts[suite.MetricPass], Rows: p.other.rows}
		if f.Other.Rate() < f.Base.Rate() {
			f.Tools = slices.Concat(toolsOf(p.base), toolsOf(p.other))
			falls = append(falls, f)
		}
	}
	slices.SortStableFunc(falls, func(a, b Fall) int {
		return cmp.Compare(a.Other.Rate()-a.Base.Rate(), b.Other.Rate()-b.Base.Rate())
	})
	return falls
}

// SettingChanges lists the settings in which the second recording differs from the base.
func (c *Comparison) SettingChanges() []changes.Change {
	return lists.Filter(c.columns[1].changes, func(change changes.Change) bool { return change.Subject.Part == changes.Setting })
}

// Warnings returns the warnings that the comparison's own report would show.
func (c *Comparison) Warnings() []string { return slices.Clone(c.warnings) }

// GateFailuresWithout returns the reasons why the gate fails if some cases are
// left out of the test. A row of theirs that has no answer still fails it.
func (c *Comparison) GateFailuresWithout(caseIDs []string) []string {
	other := *c.columns[1]
	other.units = lists.Filter(other.units, func(u *unit) bool { return !slices.Contains(caseIDs, u.caseID) })
	rest := *c
	rest.columns, rest.verdicts, rest.clusters = []*column{c.base(), &other}, nil, map[string]int{}
	rest.judge()
	return c.gateFailuresGiven(rest.verdicts, false)
}
