package suitereport

import "slices"

// Confusions counts, by expected and picked tool, the rows that called a wrong
// tool first in place of the ones under first or, without it, under must and
// any_of. A row counts for each tool that would have been right.
func (run *Run) Confusions() map[[2]string]int {
	counts := map[[2]string]int{}
	tools := run.Suite.ToolNames()
	for _, row := range run.Rows {
		if row.Status != Fail || len(row.Trace.Calls) == 0 {
			continue
		}
		expect, picked := row.Case.Expect, row.Trace.Calls[0].Name
		right, instead := expect.First, []string{picked}
		if len(right) == 0 {
			right, instead = slices.Concat(expect.Must, expect.AnyOf), row.Trace.Names()
		}
		if slices.ContainsFunc(instead, func(tool string) bool { return run.Suite.MatchAny(right, tool) }) {
			continue
		}
		for _, tool := range tools {
			if run.Suite.MatchAny(right, tool) {
				counts[[2]string{tool, picked}]++
			}
		}
	}
	return counts
}
