package graders

import "slices"

// must passes a row that calls every one of these tools, in any order.
type must []string

func (tools must) grade(r *row) (reason string, applies bool) {
	uncalled := slices.DeleteFunc(slices.Clone(tools), r.called)
	if len(uncalled) > 0 {
		return "never called " + list(uncalled, "or"), true
	}
	return "", len(tools) > 0
}
