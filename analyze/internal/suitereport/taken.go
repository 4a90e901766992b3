package suitereport

import (
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/graders"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A taking says that some rows of a case failed by calling a foreign tool.
type taking struct {
	// Tool is the name that the model was given.
	Tool        string `json:"tool"`
	Server      string `json:"server"`
	Description string `json:"description"`
	Case        string `json:"case"`
	Rows        int    `json:"rows"`
	// Counts are the numbers of tools at which it happened.
	Counts []int `json:"counts"`
	// Expected are the tools that the case should have gone to.
	Expected []catalog.Tool `json:"expected"`
	// Alone counts the case's passes without a crowd. A case that fails there too
	// will not be fixed by avoiding the foreign tool.
	Alone stats.Count `json:"alone"`

	prompt string
}

// takings lists which foreign tool took which case, starting with the most rows.
func (run *Run) takings() []taking {
	taken := lists.Filter(run.Rows, func(r *Row) bool { return run.taker(r) != "" })
	toolAndCase := func(r *Row) [2]string { return [2]string{run.taker(r), r.Case.ID} }
	takings := lists.Map(lists.GroupBy(taken, toolAndCase), func(rows []*Row) taking {
		name, c := run.taker(rows[0]), rows[0].Case
		foreign := run.Suite.Foreign(name)
		controls := lists.Filter(run.Rows, func(r *Row) bool { return r.Case == c && !r.inCrowd() })
		return taking{
			Tool: name, Server: foreign.Server, Description: foreign.Description, Case: c.ID, Rows: len(rows),
			Counts:   lists.SortedSet(lists.Map(rows, func(r *Row) int { return run.Plan.Suite.Size(r.Count) })),
			Expected: run.describeTools(run.expectedTools(c)),
			Alone:    Count(controls, suite.MetricPass),
			prompt:   c.Prompt,
		}
	})
	slices.SortStableFunc(takings, func(a, b taking) int { return b.Rows - a.Rows })
	return takings
}

// taker returns the foreign tool that took a row, or "" if none did. That is the
// first one called in a failed row, if the row began with it or left out an
// expected call. Wrong arguments for the right tool are not a foreign tool's doing.
func (run *Run) taker(r *Row) string {
	if r.Status != Fail || !r.inCrowd() {
		return ""
	}
	leftOutCall := slices.ContainsFunc(r.Failures, func(f graders.Failure) bool {
		return slices.Contains([]string{"must", "any_of", "sequence"}, f.Grader)
	})
	for i, call := range r.Trace.Calls {
		wasOffered := r.Steps[call.Turn-1].Tools.Has(call.Name)
		if run.Suite.Foreign(call.Name) != nil && wasOffered && (i == 0 || leftOutCall) {
			return call.Name
		}
	}
	return ""
}

// describeTools returns the names and descriptions of some of the suite's tools.
func (run *Run) describeTools(names []string) []catalog.Tool {
	tools := lists.Filter(run.Suite.AllTools(), func(t catalog.Tool) bool { return slices.Contains(names, t.Name) })
	return lists.Map(tools, func(t catalog.Tool) catalog.Tool { return catalog.Tool{Name: t.Name, Description: t.Description} })
}
