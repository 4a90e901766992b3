// Package graders judges one conversation against a case's expect and a
// suite's checks. Each kind of grader has a file of its own, and gives a
// one-line reason when it fails.
package graders

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A Grade is what the graders made of a trace.
type Grade struct {
	// Metrics says whether each metric held. One that does not apply is absent.
	Metrics map[string]bool
	// Failures has those that make pass fail first.
	Failures []Failure
	// Forbidden names the tools under must_not that were called.
	Forbidden []string
}

// A Failure is a grader that did not hold.
type Failure struct {
	// Grader is a key of expect, the name of a check, needs_tools or malformed_call.
	Grader string `json:"grader"`
	Reason string `json:"reason"`
	// Required means that the failure is one of pass.
	Required bool `json:"required"`
}

// String returns grader: reason.
func (f Failure) String() string { return f.Grader + ": " + f.Reason }

// A Set is the graders of a suite, compiled.
type Set struct {
	suite   *suite.Suite
	checks  []*suite.CompiledCheck
	schemas map[string][]toolSchema // by case
	lacks   map[string][]string     // by case
	ref     *regexp.Regexp
}

// New compiles the graders of s.
func New(s *suite.Suite) (*Set, error) {
	g := &Set{suite: s, schemas: map[string][]toolSchema{}, lacks: map[string][]string{}, ref: s.RefPattern()}
	for _, check := range s.Checks {
		compiled, err := check.Compile()
		if err != nil {
			return nil, err
		}
		g.checks = append(g.checks, compiled)
	}
	for _, c := range s.Cases {
		schemas, err := compileArguments(c.Expect)
		if err != nil {
			return nil, fmt.Errorf("case %s: %w", c.ID, err)
		}
		g.schemas[c.ID], g.lacks[c.ID] = schemas, s.MissingNeeds(&c)
	}
	return g, nil
}

// Grade judges a row of case c, which must be one of the suite's.
func (g *Set) Grade(c *suite.Case, mode suite.Mode, t Trace) Grade {
	grade := Grade{Metrics: map[string]bool{}, Forbidden: g.forbidden(c.Expect.MustNot, t)}
	var optional []Failure
	judge := func(grader, reason string, required bool) bool {
		if failure := (Failure{grader, reason, required}); reason != "" && required {
			grade.Failures = append(grade.Failures, failure)
		} else if reason != "" {
			optional = append(optional, failure)
		}
		return reason == ""
	}

	if lacks := g.lacks[c.ID]; len(lacks) > 0 {
		judge("needs_tools", "the tool list has no "+list(lacks, "or"), true)
	}
	if t.Rejected != "" {
		judge("malformed_call", "the provider rejected the model's call: "+excerpt(t.Rejected), true)
	}
	if len(c.Expect.First) > 0 {
		grade.Metrics[suite.MetricFirstOK] = judge("first", g.first(c.Expect.First, t), true)
	}
	judge("must", g.must(c.Expect.Must, t), true)
	judge("any_of", g.anyOf(c.Expect.AnyOf, t), true)
	if len(c.Expect.MustNot) > 0 {
		grade.Metrics[suite.MetricNoForbidden] = judge("must_not", mustNot(grade.Forbidden), true)
	}
	for _, s := range g.schemas[c.ID] {
		judge("arguments", g.arguments(s, t), true)
	}
	env := environment(c, mode, t)
	for _, check := range g.checks {
		if reason, applies := g.check(check, t, env); applies {
			grade.Metrics[check.Name] = judge(check.Name, reason, check.Required)
		}
	}
	grade.Metrics[suite.MetricPass] = len(grade.Failures) == 0
	grade.Failures = append(grade.Failures, optional...)
	return grade
}

// check returns why c fails, if it does, and whether the row counts towards it.
func (g *Set) check(c *suite.CompiledCheck, t Trace, env suite.Env) (reason string, applies bool) {
	if c.When != nil {
		if holds, err := c.When.Eval(env); err != nil {
			return cannotEvaluate(c.When, err), true
		} else if !holds {
			return "", false
		}
	}
	applies = c.Forbid != nil || c.Require != nil || c.Expr != nil
	if c.Refs != nil && len(g.callsOf(c.Refs.Tool, t)) > 0 {
		reason, applies = g.refs(c.Refs, t), true
	}
	return cmp.Or(reason, g.forbid(c.Forbid, t), g.require(c.Require, t), expr(c.Expr, env)), applies
}

// callsOf returns the calls of the tools that a name or glob stands for.
func (g *Set) callsOf(pattern string, t Trace) []Call {
	return slices.DeleteFunc(slices.Clone(t.Calls), func(c Call) bool { return !g.suite.Match(pattern, c.Name) })
}

// list writes "a, b or c".
func list(names []string, conjunction string) string {
	return plain.Line(plain.List(names, conjunction))
}

// excerpt keeps someone else's text from taking over a reason.
func excerpt(s string) string { return plain.Excerpt(s, 120) }

// quote is for text in which every character matters.
func quote(s string) string { return strconv.Quote(plain.Clip(s, 80)) }
