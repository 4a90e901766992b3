package graders

import (
	"strconv"

	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A row is what a grader is given to judge.
type row struct {
	Trace
	// suite decides which tools a name or a glob matches.
	suite *suite.Suite
	// env holds the variables that a check's expressions can use.
	env suite.Env
}

// callsOf returns the calls of the tools that match a name or a glob.
func (r *row) callsOf(pattern string) []Call {
	return lists.Filter(r.Calls, func(c Call) bool { return r.suite.Match(pattern, c.Name) })
}

// called reports whether the model called a tool that matches a name or a glob.
func (r *row) called(pattern string) bool { return len(r.callsOf(pattern)) > 0 }

// list joins names for a reason, as in "a, b or c".
func list(names []string, conjunction string) string {
	return plain.Line(plain.List(names, conjunction))
}

// excerpt shortens text from a model or a suite, so that a reason stays one short line.
func excerpt(text string) string { return plain.Excerpt(text, 120) }

// quote shortens and quotes text in which every character matters, such as a ref.
func quote(text string) string { return strconv.Quote(plain.Clip(text, 80)) }
