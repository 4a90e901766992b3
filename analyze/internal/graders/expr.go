package graders

import (
	"encoding/json"
	"fmt"

	"github.com/tooltape/tooltape/internal/plan/suite"
)

// expr holds when the expression is true.
func expr(e *suite.Expr, env suite.Env) string {
	if e == nil {
		return ""
	}
	if holds, err := e.Eval(env); err != nil {
		return cannotEvaluate(e, err)
	} else if !holds {
		return excerpt(e.String()) + " is false"
	}
	return ""
}

func cannotEvaluate(e *suite.Expr, err error) string {
	return fmt.Sprintf("cannot evaluate %s: %s", excerpt(e.String()), excerpt(err.Error()))
}

func environment(c *suite.Case, mode suite.Mode, t Trace) suite.Env {
	env := suite.Env{
		Text:  t.Text,
		Usage: suite.EnvUsage{Input: t.Usage.Prompt, Cached: t.Usage.Cached, Output: t.Usage.Completion},
		ID:    c.ID, Category: c.Category, Mode: string(mode),
	}
	for _, call := range t.Calls {
		var arguments map[string]any
		_ = json.Unmarshal([]byte(call.Arguments), &arguments) // nil unless they are an object
		env.Calls = append(env.Calls, suite.EnvCall{Name: call.Name, Arguments: arguments, Turn: call.Turn})
		env.Results = append(env.Results, call.Result)
	}
	return env
}
