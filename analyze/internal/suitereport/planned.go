package suitereport

import (
	"fmt"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/graders"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// planRows makes a row for each that the plan has. The runner's tags say
// exactly which steps are whose.
func (run *Run) planRows() {
	tagged := map[[2]string]conversation.Conversation{}
	for _, step := range run.Log.Steps {
		if tags := [2]string{step.Case, step.Rep}; !step.Retried {
			// Only its last attempt says whether a row is in error.
			steps := tagged[tags]
			if len(steps) > 0 && steps.Last().Turn.Failure() != "" {
				steps = steps[:len(steps)-1]
			}
			tagged[tags] = append(steps, step)
		}
	}
	limit := run.Plan.Suite.MaxTurns
	for _, planned := range run.Suite.Rows(run.Plan.Suite.Selections...) {
		steps := tagged[[2]string{planned.CaseTag(), planned.RepTag()}]
		if limit > 0 {
			steps = steps[:min(len(steps), limit)]
		}
		row := &Row{Row: planned, Steps: steps, Trace: graders.TraceOf(steps)}
		if len(steps) == 0 {
			row.Status, row.Problem = Missing, "not recorded"
		} else if len(steps) < limit && steps.Last().Turn.GoesOn() {
			row.Status, row.Problem = Missing, fmt.Sprintf("the recording stops after %s", plain.Count(len(steps), "turn"))
		}
		run.Rows = append(run.Rows, row)
	}
}
