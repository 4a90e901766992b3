package suitereport

import (
	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/graders"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// addPlannedRows adds every row that the plan lists. The runner tags each
// request with its case and rep, so the tags say which row a step belongs to.
func (run *Run) addPlannedRows() {
	type tags struct{ caseTag, repTag string }
	byTags := map[tags]conversation.Conversation{}
	for _, step := range run.Log.Steps {
		if step.Retried {
			continue
		}
		key := tags{step.Case, step.Rep}
		steps := byTags[key]
		// A failed request does not count if the row has a later attempt.
		if len(steps) > 0 && steps.Last().Turn.Failure() != "" {
			steps = steps[:len(steps)-1]
		}
		byTags[key] = append(steps, step)
	}
	maxTurns := run.Plan.Suite.MaxTurns
	for _, planned := range run.Suite.Rows(run.Plan.Suite.Selections...) {
		steps := byTags[tags{planned.CaseTag(), planned.RepTag()}]
		if maxTurns > 0 {
			steps = steps[:min(len(steps), maxTurns)]
		}
		row := &Row{Row: planned, Steps: steps, Trace: graders.TraceOf(steps)}
		switch {
		case len(steps) == 0:
			row.Status, row.Problem = Missing, "not recorded"
		case len(steps) < maxTurns && run.Plan.Settings.Answerable(steps.Last().Turn).GoesOn():
			row.Status, row.Problem = Missing, "the recording stops after "+plain.Count(len(steps), "turn")
		}
		run.Rows = append(run.Rows, row)
	}
}
