package suitereport

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/graders"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

// A Status is what became of a row.
type Status string

// The statuses. Only the first two are grades.
const (
	Pass    Status = "pass"
	Fail    Status = "fail"
	Error   Status = "error"   // the provider gave no answer
	Missing Status = "missing" // the recording has none, or only the start of one
	Stale   Status = "stale"   // the suite would now put something else before the model
)

// A Row is one conversation of a case, and its grade.
type Row struct {
	suite.Row
	Status Status
	// Problem says why the row has no grade, if it has none.
	Problem string

	Steps conversation.Conversation
	Trace graders.Trace
	graders.Grade
	// Flags are the oddities of a graded row, from [flagMeanings].
	Flags []string
	// Unstubbed has the tool's name for each call that had no stub.
	Unstubbed []string
}

// graded reports whether the row passed or failed.
func (r *Row) graded() bool { return r.Status == Pass || r.Status == Fail }

// Reason says in a line why the row has no grade or what it failed.
func (r *Row) Reason() string {
	if !r.graded() {
		return r.Problem
	}
	return strings.Join(r.reasons(), "; ")
}

// ReasonFor says why the row failed a metric.
func (r *Row) ReasonFor(metric string) string {
	grader := cmp.Or(map[string]string{suite.MetricFirstOK: "first", suite.MetricNoForbidden: "must_not"}[metric], metric)
	for _, f := range r.Failures {
		if f.Grader == grader || metric == suite.MetricPass {
			return f.String()
		}
	}
	return ""
}

func (r *Row) reasons() []string {
	var reasons []string
	for _, f := range r.Failures {
		reasons = append(reasons, f.String())
	}
	return reasons
}

// Label names the row's case, and its mode unless that is the usual one.
func (r *Row) Label() string {
	if r.Mode == suite.Eager {
		return r.Case.ID
	}
	return fmt.Sprintf("%s (%s)", r.Case.ID, r.Mode)
}

// Name is the label with the rep.
func (r *Row) Name() string { return fmt.Sprintf("%s, rep %d", r.Label(), r.Rep) }
