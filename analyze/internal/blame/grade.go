package blame

import (
	"cmp"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/inquiry"
	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

// grade judges a trial's conversation as if it were an eval of that one row.
func (q *Inquiry) grade(t plan.Trial, v inquiry.Version, steps []*conversation.Step) (*suitereport.Row, error) {
	id := t.Row.Case.ID
	rules, newNames := q.rulesFor(id, v)
	selection := suite.Selection{Modes: []suite.Mode{t.Row.Mode}, Reps: 1, Cases: []string{id}, Counts: []suite.Count{t.Row.Count}}
	oneRow := *t.Plan
	oneRow.Suite = &plan.Suite{Selections: []suite.Selection{selection}, MaxTurns: t.Plan.Suite.MaxTurns, Suite: rules}

	log := new(conversation.Log)
	recorded := map[*conversation.Step]*conversation.Step{}
	for _, step := range steps {
		graded := *step
		graded.Case, graded.Rep = t.Row.CaseTag(), "1"
		graded.Turn.Calls = slices.Clone(step.Turn.Calls)
		for i, call := range step.Turn.Calls {
			graded.Turn.Calls[i].Name = cmp.Or(newNames[call.Name], call.Name)
		}
		log.Steps, recorded[&graded] = append(log.Steps, &graded), step
	}
	run, err := (&suitereport.Source{Name: q.other.Label, Plan: &oneRow, Log: log}).Grade(rules)
	if err != nil {
		return nil, err
	}
	// The report shows the conversation as it was, with the names that the model used.
	row := run.Rows[0]
	row.Rep = t.Row.Rep
	for i, step := range row.Steps {
		row.Steps[i] = recorded[step]
	}
	return row, nil
}

// rulesFor returns a suite that has one case of a version, with the expectations
// and checks that compare would grade it by.
//
// If the version undoes a rename, the expectations still use the tool's new name.
// The suite then keeps that name too, and newNames says how to read the model's calls.
func (q *Inquiry) rulesFor(id string, v inquiry.Version) (rules suite.Suite, newNames map[string]string) {
	baseCase, otherCase := q.base.Suite.ByID()[id], q.other.Suite.ByID()[id]
	if v.Base {
		rules = *q.base.Suite
		rules.Cases = []suite.Case{*baseCase}
		return rules, nil
	}
	newNames = map[string]string{}
	var reverted []int
	for _, i := range v.Reverted {
		edit, expected := q.patch.Edits[i], otherCase.Expect.Names()
		expectsOldName := changes.SpellsOut(q.other.Suite, expected, edit.Before) && !changes.SpellsOut(q.other.Suite, expected, edit.After)
		if edit.Kind == changes.Renamed && !expectsOldName {
			newNames[edit.Before] = edit.After
		} else {
			reverted = append(reverted, i)
		}
	}
	rules = q.patch.Revert(reverted).Suite.Suite
	c := *rules.ByID()[id]
	c.Expect, c.NeedsTools = otherCase.Expect, otherCase.NeedsTools
	rules.Checks, rules.NeedsTools = q.other.Suite.Checks, q.other.Suite.NeedsTools
	// This version may lack a tool that was added, and that the case now expects.
	// The case is then graded by what the base expected of it.
	if len(rules.MissingExpected(otherCase)) > 0 && len(rules.MissingExpected(baseCase)) == 0 {
		c.Expect, c.NeedsTools = baseCase.Expect, baseCase.NeedsTools
	}
	rules.Cases = []suite.Case{c}
	return rules, newNames
}
