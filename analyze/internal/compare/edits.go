package compare

import (
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// editsNear returns the changes in col that concern one of its units: those to
// the case itself, and those to a tool that it expects or that the model picked
// in either recording. They are where to look first, and not proof of a cause.
func (c *Comparison) editsNear(col *column, u *unit) (edits []changes.Subject) {
	tools := slices.Concat(toolsOf(c.base().byKey[u.key]), toolsOf(u))
	for _, change := range col.changes {
		subject := change.Subject
		if subject.Part == changes.Setting || subject.Case != "" && subject.Case != u.caseID {
			continue
		}
		// A stub or an appended text may name several tools, or a glob.
		patterns := strings.Split(subject.Name, ", ")
		namesTool := slices.ContainsFunc(tools, func(tool string) bool { return col.suite.MatchAny(patterns, tool) })
		if namesTool || subject.Case != "" {
			edits = append(edits, subject)
		}
	}
	return edits
}

// toolsOf returns the tools that a unit's case expects and those that its rows called.
func toolsOf(u *unit) []string {
	if len(u.rows) == 0 {
		return nil
	}
	tools := slices.Clone(u.rows[0].Expected)
	for _, row := range u.rows {
		tools = append(tools, row.Trace.Names()...)
	}
	return lists.SortedSet(tools)
}
