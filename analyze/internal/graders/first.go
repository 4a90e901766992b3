package graders

import "fmt"

// first holds when the first call is one of the names.
func (g *Set) first(names []string, t Trace) string {
	switch {
	case len(t.Calls) == 0:
		return fmt.Sprintf("called no tool; expected %s", list(names, "or"))
	case !g.suite.MatchAny(names, t.Calls[0].Name):
		return fmt.Sprintf("began with %s; expected %s", excerpt(t.Calls[0].Name), list(names, "or"))
	}
	return ""
}
