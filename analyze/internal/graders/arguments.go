package graders

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tooltape/tooltape/analyze/internal/arguments"
)

// argumentSchema passes a row in which at least one call of the tool has
// arguments that satisfy the schema.
type argumentSchema struct {
	tool   string
	schema *jsonschema.Schema
}

func (a argumentSchema) grade(r *row) (reason string, applies bool) {
	reason = "never called " + excerpt(a.tool)
	// The loop runs backward so that, if every call is wrong, the reason
	// describes the first one.
	for _, call := range slices.Backward(r.callsOf(a.tool)) {
		problem := arguments.Problem(a.schema, call.Arguments)
		if problem == "" {
			return "", true
		}
		reason = excerpt(call.Name) + ": " + excerpt(problem)
	}
	return reason, true
}
