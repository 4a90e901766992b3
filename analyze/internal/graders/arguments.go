package graders

import (
	"fmt"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tooltape/tooltape/analyze/internal/arguments"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

type toolSchema struct {
	tool   string
	schema *jsonschema.Schema
}

func compileArguments(e suite.Expect) ([]toolSchema, error) {
	var schemas []toolSchema
	for _, tool := range slices.Sorted(maps.Keys(e.Arguments)) {
		schema, err := suite.CompileSchema(e.Arguments[tool])
		if err != nil {
			return nil, fmt.Errorf("arguments of %s: %w", tool, err)
		}
		schemas = append(schemas, toolSchema{tool, schema})
	}
	return schemas, nil
}

// arguments holds when some call of the tool meets the schema.
func (g *Set) arguments(s toolSchema, t Trace) string {
	reason := "never called " + excerpt(s.tool)
	for _, c := range slices.Backward(g.callsOf(s.tool, t)) {
		problem := arguments.Problem(s.schema, c.Arguments)
		if problem == "" {
			return ""
		}
		reason = excerpt(c.Name) + ": " + excerpt(problem)
	}
	return reason
}
