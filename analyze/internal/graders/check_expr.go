package graders

import (
	"encoding/json"
	"fmt"

	"github.com/tooltape/tooltape/internal/plan/suite"
)

// expr passes a row for which the expression is true.
type expr struct{ *suite.Expr }

func (e expr) grade(r *row) (reason string, applies bool) {
	if e.Expr == nil {
		return "", false
	}
	isTrue, err := e.Eval(r.env)
	switch {
	case err != nil:
		return cannotEvaluate(e.Expr, err), true
	case !isTrue:
		return excerpt(e.String()) + " is false", true
	}
	return "", true
}

func cannotEvaluate(e *suite.Expr, err error) string {
	return fmt.Sprintf("cannot evaluate %s: %s", excerpt(e.String()), excerpt(err.Error()))
}

// environment returns the variables that expressions can use for one row.
func environment(c *suite.Case, mode suite.Mode, t Trace) suite.Env {
	env := suite.Env{
		ID:       c.ID,
		Category: c.Category,
		Mode:     string(mode),
		Found:    t.Found,
		Text:     t.Text,
		Usage:    suite.EnvUsage{Input: t.Usage.Prompt, Cached: t.Usage.Cached, Output: t.Usage.Completion, Unknown: t.UsageUnknown},
	}
	for _, call := range t.Calls {
		var arguments map[string]any
		_ = json.Unmarshal([]byte(call.Arguments), &arguments) // Arguments that are not a JSON object stay nil.
		env.Calls = append(env.Calls, suite.EnvCall{Name: call.Name, Arguments: arguments, Turn: call.Turn})
		env.Results = append(env.Results, call.Result)
	}
	return env
}
