package graders

import "slices"

// must holds when each of the names is called.
func (g *Set) must(names []string, t Trace) string {
	if missed := g.uncalled(names, t); len(missed) > 0 {
		return "never called " + list(missed, "or")
	}
	return ""
}

// anyOf holds when at least one of the names is called.
func (g *Set) anyOf(names []string, t Trace) string {
	if len(names) > 0 && len(g.uncalled(names, t)) == len(names) {
		return "never called " + list(names, "or")
	}
	return ""
}

func (g *Set) uncalled(names []string, t Trace) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return len(g.callsOf(name, t)) > 0 })
}
