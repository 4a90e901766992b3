package graders

import "slices"

// anyOf passes a row that calls at least one of these tools.
type anyOf []string

func (tools anyOf) grade(r *row) (reason string, applies bool) {
	if len(tools) > 0 && !slices.ContainsFunc(tools, r.called) {
		return "never called " + list(tools, "or"), true
	}
	return "", len(tools) > 0
}
