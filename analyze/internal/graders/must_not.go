package graders

import (
	"cmp"
	"slices"

	"github.com/tooltape/tooltape/internal/text/lists"
)

// mustNot passes a row that calls none of these tools.
type mustNot []string

func (tools mustNot) grade(r *row) (reason string, applies bool) {
	if called := tools.called(r); len(called) > 0 {
		called[0] = cmp.Or(called[0], "a tool with no name") // an empty name sorts first
		return "called " + excerpt(list(called, "and")), true
	}
	return "", len(tools) > 0
}

// called returns the forbidden tools that the row called, sorted and without repeats.
// No glob matches a foreign tool, but a lone "*" says that the model should call nothing at all.
func (tools mustNot) called(r *row) []string {
	isForbidden := func(name string) bool { return slices.Contains(tools, "*") || r.suite.MatchAny(tools, name) }
	return lists.SortedSet(lists.Filter(r.Names(), isForbidden))
}
