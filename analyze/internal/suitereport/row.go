package suitereport

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/graders"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A Status is the outcome of a row.
type Status string

// The statuses. Only Pass and Fail are grades. Rates leave out the other rows.
const (
	Pass    Status = "pass"
	Fail    Status = "fail"
	Error   Status = "error"   // The provider gave no answer.
	Missing Status = "missing" // The conversation was not recorded, or not to its end.
	Stale   Status = "stale"   // The suite has changed what the model would be sent.
)

// A Row is one conversation of a case, and its grade.
type Row struct {
	suite.Row
	Status Status
	// Problem says why the row has no grade. It is empty if the row has one.
	Problem string

	Steps conversation.Conversation
	Trace graders.Trace
	graders.Grade
	// Flags name unusual things about a graded row. See [flags].
	Flags []string
	// Unstubbed has the tool's name for each call that had no stub.
	Unstubbed []string
	// Expected names the tools that the case wants the model to call.
	Expected []string
}

// graded reports whether the row passed or failed.
func (r *Row) graded() bool { return r.Status == Pass || r.Status == Fail }

// reasons returns a line for each grader that the row failed, or one line that
// says why it has no grade.
func (r *Row) reasons() []string {
	if !r.graded() {
		return []string{r.Problem}
	}
	return lists.Map(r.Failures, graders.Failure.String)
}

// Reason says in one line why the row failed or has no grade.
func (r *Row) Reason() string { return strings.Join(r.reasons(), "; ") }

// ReasonFor says why the row failed one metric.
func (r *Row) ReasonFor(metric string) string {
	for _, f := range r.Failures {
		if f.Metric == metric || metric == suite.MetricPass {
			return f.String()
		}
	}
	return ""
}

// Label returns the case's id, followed by the mode unless that is eager, and
// by the count if the row ran in a crowd.
func (r *Row) Label() string {
	var setting []string
	if r.Mode != suite.Eager {
		setting = append(setting, string(r.Mode))
	}
	if r.inCrowd() {
		setting = append(setting, r.Count.String())
	}
	if len(setting) == 0 {
		return r.Case.ID
	}
	return fmt.Sprintf("%s (%s)", r.Case.ID, strings.Join(setting, ", "))
}

// Name returns the label and the rep, which together identify the row in its run.
func (r *Row) Name() string { return fmt.Sprintf("%s, rep %d", r.Label(), r.Rep) }

// Category returns the row's category as reports show it.
func Category(r *Row) string { return cmp.Or(r.Case.Category, "(none)") }

func modeName(r *Row) string { return string(r.Mode) }

func caseID(r *Row) string { return r.Case.ID }
