package suitereport

import "slices"

// Confusions counts the failed rows that called a wrong tool. Each key is an
// expected tool and the tool that the model called first. If several tools
// would have been right, the row counts once for each of them.
func (run *Run) Confusions() map[[2]string]int {
	counts := map[[2]string]int{}
	tools := run.Suite.ToolNames()
	for _, row := range run.Rows {
		called := row.Trace.Names()
		if row.Status != Fail || len(called) == 0 {
			continue
		}
		// If the case sets "first", only the first call can be the right one.
		// Otherwise any call can be.
		expected, candidates := row.Case.Expect.First, called[:1]
		if len(expected) == 0 {
			expected, candidates = slices.Concat(row.Case.Expect.Must, row.Case.Expect.Sequence, row.Case.Expect.AnyOf), called
		}
		if slices.ContainsFunc(candidates, func(tool string) bool { return run.Suite.MatchAny(expected, tool) }) {
			continue
		}
		for _, tool := range tools {
			if run.Suite.MatchAny(expected, tool) {
				counts[[2]string{tool, called[0]}]++
			}
		}
	}
	return counts
}
