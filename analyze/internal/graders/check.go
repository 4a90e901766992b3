package graders

import (
	"regexp"

	"github.com/tooltape/tooltape/internal/plan/suite"
)

// A check is a metric that the suite defines under checks. It passes a row that
// passes each of the parts that it sets: refs, forbid, require and expr.
type check struct {
	*suite.CompiledCheck
	// refPattern matches the suite's refs. It is nil if the suite gives no form for them.
	refPattern *regexp.Regexp
}

// checksOf returns a grader for each of the suite's checks.
func checksOf(s *suite.Suite) ([]entry, error) {
	var entries []entry
	for _, c := range s.Checks {
		compiled, err := c.Compile()
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{name: c.Name, grader: check{compiled, s.RefPattern()}, metric: c.Name, optional: !c.Required})
	}
	return entries, nil
}

// grade gives the reason of the first part that fails. The check applies to a
// row if its "when" condition is true and at least one of its parts applies.
func (c check) grade(r *row) (reason string, applies bool) {
	if c.When != nil {
		isTrue, err := c.When.Eval(r.env)
		if err != nil {
			return cannotEvaluate(c.When, err), true
		}
		if !isTrue {
			return "", false
		}
	}
	for _, part := range []grader{refs{c.Refs, c.refPattern}, forbid{c.Forbid}, require{c.Require}, expr{c.Expr}} {
		partReason, partApplies := part.grade(r)
		if partReason != "" {
			return partReason, true
		}
		applies = applies || partApplies
	}
	return "", applies
}
