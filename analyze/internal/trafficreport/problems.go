package trafficreport

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/arguments"
	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A finding is one thing that went wrong, and how often it did.
type finding struct {
	Tool   string `json:"tool,omitempty"`
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	// Exchange is the index of the first request in which it happened, as
	// "tooltape show" numbers it.
	Exchange int `json:"exchange"`
}

// String returns "tool: reason", or the reason alone if no tool is involved.
func (f finding) String() string { return strings.TrimPrefix(f.Tool+": "+f.Reason, ": ") }

type findings []finding

// findProblems finds the requests that failed, the calls to tools that were not
// offered, and the arguments that violate their tool's schema.
func (s *summary) findProblems() {
	var checker arguments.Checker
	for _, step := range s.log.Steps {
		if !answered(step) {
			s.addProblem(&s.Errors, step, "", cmp.Or(step.Failure(), "superseded by a later answer"))
			continue
		}
		if step.Turn.Rejected {
			s.addProblem(&s.Errors, step, "", "the provider rejected the model's call: "+step.Turn.Error)
		}
		for _, call := range step.Turn.Calls {
			tool := step.Tools.Find(call.Name)
			switch {
			case tool == nil:
				s.addProblem(&s.NotOffered, step, call.Name, "not offered in that request")
			case len(tool.Parameters) > 0:
				if problem := checker.Problem(tool.Parameters, call.Arguments); problem != "" {
					s.addProblem(&s.BadArguments, step, call.Name, problem)
				}
			}
		}
	}
	s.Errors, s.NotOffered, s.BadArguments = s.Errors.merged(), s.NotOffered.merged(), s.BadArguments.merged()
}

// addProblem adds a finding to a list, and to the problems of its step.
func (s *summary) addProblem(list *findings, step *conversation.Step, tool, reason string) {
	f := finding{Tool: tool, Reason: plain.Excerpt(reason, 200), Exchange: step.Index}
	*list = append(*list, f)
	s.problems[step] = append(s.problems[step], f.String())
}

// merged counts the findings that have the same tool and reason as one, and
// puts the most frequent first.
func (fs findings) merged() findings {
	merged := findings{}
	for _, alike := range lists.GroupBy(fs, func(f finding) [2]string { return [2]string{f.Tool, f.Reason} }) {
		alike[0].Count = len(alike)
		merged = append(merged, alike[0])
	}
	slices.SortStableFunc(merged, func(a, b finding) int { return b.Count - a.Count })
	return merged
}
