package suitereport

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/graders"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A Run is a source that has been graded by one suite.
type Run struct {
	*Source
	// Suite is the suite that graded the rows, with the source's tools in it.
	Suite *suite.Suite
	// Rows are sorted in the order of the suite's cases, then by mode, count and rep.
	Rows     []*Row
	Unplaced Unplaced
	// regrading is set if a newer suite graded the rows in place of the recorded one.
	regrading *regrading
}

// Grade makes the source's rows and grades them. If the source has a plan, only
// the cases of s that are in the plan get rows.
func (src *Source) Grade(s suite.Suite) (*Run, error) {
	s.Tools = src.Tools()
	if src.Plan == nil {
		// A request does not say which of its tools are the host's, but the suite does.
		s.Tools = slices.DeleteFunc(s.Tools, func(t catalog.Tool) bool {
			return slices.ContainsFunc(s.HostTools, func(host suite.HostTool) bool { return host.Name == t.Name })
		})
	} else {
		s.Crowd = src.Plan.Suite.Crowd
	}
	set, err := graders.New(&s)
	if err != nil {
		return nil, fmt.Errorf("the suite in %s is damaged: %w", src.Name, err)
	}
	run := &Run{Source: src, Suite: &s}
	if src.Plan != nil {
		run.addPlannedRows()
	} else if err := run.addUnplannedRows(); err != nil {
		return nil, err
	}
	run.sortRows()
	for _, rows := range run.Cases() {
		expected := run.expectedTools(rows[0].Case)
		for _, row := range rows {
			row.Expected = expected
		}
	}
	for _, row := range run.Rows {
		if row.Status != Missing {
			run.grade(row, set)
		}
	}
	return run, nil
}

// expectedTools returns the tools that a case wants the model to call, with its globs expanded.
func (run *Run) expectedTools(c *suite.Case) (tools []string) {
	expect := c.Expect
	expect.MustNot = nil
	patterns := expect.Names()
	for _, tool := range run.Suite.AllTools() {
		if run.Suite.MatchAny(patterns, tool.Name) {
			tools = append(tools, tool.Name)
		}
	}
	return tools
}

// grade sets the status of a row whose conversation was recorded to its end.
func (run *Run) grade(row *Row, set *graders.Set) {
	row.Problem = row.Steps.Last().Failure()
	if row.Problem != "" {
		row.Status = Error
		return
	}
	row.Grade = set.Grade(row.Case, row.Mode, row.Trace)
	row.Status = Fail
	if row.Metrics[suite.MetricPass] {
		row.Status = Pass
	}
	run.addFlags(row)
}

func (run *Run) sortRows() {
	position := make(map[string]int, len(run.Suite.Cases))
	for i, c := range run.Suite.Cases {
		position[c.ID] = i
	}
	slices.SortStableFunc(run.Rows, func(a, b *Row) int {
		// Modes sort in reverse alphabetical order, which puts eager before deferred.
		return cmp.Or(position[a.Case.ID]-position[b.Case.ID], cmp.Compare(b.Mode, a.Mode))
	})
}

// Cases returns the rows in groups, one for each case in each mode and at each count.
func (run *Run) Cases() [][]*Row { return lists.GroupBy(run.Rows, (*Row).CaseTag) }

// Steps returns the steps of all the rows. That leaves out retried requests, and
// traffic that belongs to no case, such as requests to a judge model.
func (run *Run) Steps() []*conversation.Step {
	var steps []*conversation.Step
	for _, row := range run.Rows {
		steps = append(steps, row.Steps...)
	}
	return steps
}

// models returns the models that the run asked for, sorted.
func (run *Run) models() []string {
	if run.Plan != nil {
		return []string{run.Plan.Settings.Model}
	}
	models := lists.Map(run.Steps(), func(step *conversation.Step) string { return step.Model })
	return lists.SortedSet(models)
}

// casesWithoutRows returns the suite's cases that have no row at all.
func (run *Run) casesWithoutRows() []*suite.Case {
	hasRows := map[string]bool{}
	for _, row := range run.Rows {
		hasRows[row.Case.ID] = true
	}
	var cases []*suite.Case
	for i, c := range run.Suite.Cases {
		if !hasRows[c.ID] {
			cases = append(cases, &run.Suite.Cases[i])
		}
	}
	return cases
}
