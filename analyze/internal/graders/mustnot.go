package graders

import "slices"

// forbidden returns the tools called that the names stand for, sorted.
func (g *Set) forbidden(names []string, t Trace) []string {
	tools := slices.DeleteFunc(t.Names(), func(tool string) bool { return !g.suite.MatchAny(names, tool) })
	slices.Sort(tools)
	return slices.Compact(tools)
}

// mustNot holds when no forbidden tool is called.
func mustNot(forbidden []string) string {
	if len(forbidden) > 0 {
		return "called " + excerpt(list(forbidden, "and"))
	}
	return ""
}
