package graders

import "fmt"

// sequence passes a row that calls these tools in this order, with any other
// calls in between. A tool that is listed twice must be called twice.
type sequence []string

func (tools sequence) grade(r *row) (reason string, applies bool) {
	met := 0
	for _, call := range r.Calls {
		if met < len(tools) && r.suite.Match(tools[met], call.Name) {
			met++
		}
	}
	switch met {
	case len(tools):
		return "", len(tools) > 0
	case 0:
		return "never called " + excerpt(tools[0]), true
	}
	return fmt.Sprintf("did not call %s after %s (step %d of %d)", excerpt(tools[met]), excerpt(tools[met-1]), met+1, len(tools)), true
}
