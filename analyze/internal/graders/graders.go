// Package graders judges one conversation by a case's expect and a suite's checks.
//
// [TraceOf] reduces a conversation to what the model did. [New] prepares a
// suite's graders, and [Set.Grade] applies them to a trace. The resulting
// [Grade] holds plain values, from which every metric, report and comparison is
// made.
//
// To add a grader, write a file with a type that implements the grader
// interface, and add a line for it to gradersOf. Declare its key in
// [suite.Expect] and in docs/suite.schema.json.
package graders

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tooltape/tooltape/internal/plan/suite"
)

// A grader judges one thing about a row.
type grader interface {
	// grade returns a one-line reason if the row fails, and "" if it passes.
	// If the grader does not apply to the row, the row neither passes nor fails.
	grade(r *row) (reason string, applies bool)
}

// An entry is a grader and the way that its results are reported.
type entry struct {
	grader
	// name is what reports call the grader. It is the grader's key in the suite.
	name string
	// metric, if set, is a metric that counts this grader's results alone.
	metric string
	// optional means that a row can fail this grader and still pass.
	optional bool
}

// gradersOf lists the built-in graders of a case, in the order in which their
// failures are reported.
func gradersOf(s *suite.Suite, c *suite.Case) ([]entry, error) {
	entries := []entry{
		{name: "needs_tools", grader: needsTools(s.MissingNeeds(c))},
		{name: "malformed_call", grader: malformedCall{}},
		{name: "first", grader: first(c.Expect.First), metric: suite.MetricFirstOK},
		{name: "must", grader: must(c.Expect.Must)},
		{name: "sequence", grader: sequence(c.Expect.Sequence)},
		{name: "any_of", grader: anyOf(c.Expect.AnyOf)},
		{name: "must_not", grader: mustNot(c.Expect.MustNot), metric: suite.MetricNoForbidden},
	}
	for _, tool := range slices.Sorted(maps.Keys(c.Expect.Arguments)) {
		schema, err := suite.CompileSchema(c.Expect.Arguments[tool])
		if err != nil {
			return nil, fmt.Errorf("case %s: arguments of %s: %w", c.ID, tool, err)
		}
		entries = append(entries, entry{name: "arguments", grader: argumentSchema{tool, schema}})
	}
	return entries, nil
}

// A Set holds the graders of every case of a suite.
type Set struct {
	suite  *suite.Suite
	byCase map[string][]entry
}

// New prepares the graders of s. It fails only if s is damaged, since a suite
// that was loaded from a file has already been validated.
func New(s *suite.Suite) (*Set, error) {
	checks, err := checksOf(s)
	if err != nil {
		return nil, err
	}
	set := &Set{suite: s, byCase: map[string][]entry{}}
	for _, c := range s.Cases {
		builtIn, err := gradersOf(s, &c)
		if err != nil {
			return nil, err
		}
		set.byCase[c.ID] = append(builtIn, checks...)
	}
	return set, nil
}

// A Grade is the result of all of a case's graders for one trace.
type Grade struct {
	// Metrics says whether the row passed each metric that applies to it.
	Metrics map[string]bool
	// Failures lists the required failures, then the optional ones.
	Failures []Failure
	// Forbidden names the tools under must_not that were called.
	Forbidden []string
}

// A Failure says why a row failed one grader.
type Failure struct {
	// Grader is a key of expect, the name of a check, needs_tools or malformed_call.
	Grader string `json:"grader"`
	Reason string `json:"reason"`
	// Required means that this failure makes the row fail.
	Required bool `json:"required"`
	// Metric names the grader's own metric, if it has one.
	Metric string `json:"-"`
}

// String returns "grader: reason".
func (f Failure) String() string { return f.Grader + ": " + f.Reason }

// Grade judges a trace of case c, which must be one of the suite's cases.
func (set *Set) Grade(c *suite.Case, mode suite.Mode, t Trace) Grade {
	r := &row{Trace: t, suite: set.suite, env: environment(c, mode, t)}
	metrics := map[string]bool{}
	var required, optional []Failure
	for _, e := range set.byCase[c.ID] {
		reason, applies := e.grade(r)
		if applies && e.metric != "" {
			metrics[e.metric] = reason == ""
		}
		failure := Failure{Grader: e.name, Reason: reason, Required: !e.optional, Metric: e.metric}
		switch {
		case !applies || reason == "":
		case e.optional:
			optional = append(optional, failure)
		default:
			required = append(required, failure)
		}
	}
	metrics[suite.MetricPass] = len(required) == 0
	return Grade{
		Metrics:   metrics,
		Failures:  append(required, optional...),
		Forbidden: mustNot(c.Expect.MustNot).called(r),
	}
}
