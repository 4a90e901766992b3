package graders

import "fmt"

// first passes a row whose first call is to one of these tools.
type first []string

func (tools first) grade(r *row) (reason string, applies bool) {
	switch {
	case len(tools) == 0:
		return "", false
	case len(r.Calls) == 0:
		return "called no tool; expected " + list(tools, "or"), true
	case !r.suite.MatchAny(tools, r.Calls[0].Name):
		return fmt.Sprintf("began with %s; expected %s", excerpt(r.Calls[0].Name), list(tools, "or")), true
	}
	return "", true
}
