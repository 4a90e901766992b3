package suitereport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/graders"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/plan/history"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

// A regrading says how a newer suite's grades differ from the recorded suite's.
type regrading struct {
	Changes []gradeChange `json:"changes"`
	// Dropped has the ids of the recorded cases that are not in the newer suite.
	Dropped []string `json:"dropped_cases"`
}

// A gradeChange is a row for which some metric has a different result.
type gradeChange struct {
	Case   string     `json:"case"`
	Mode   suite.Mode `json:"mode"`
	Rep    int        `json:"rep"`
	Count  int        `json:"count,omitempty"` // only for a row in a crowd
	Before Status     `json:"before"`
	After  Status     `json:"after"`
	Why    string     `json:"why"`

	row *Row
}

// regrade grades a recording that has a plan by a newer version of its suite.
// A row becomes stale if the newer suite would have sent the model something else.
func (src *Source) regrade(file *suite.File) (*Run, error) {
	old, err := src.Grade(src.Plan.Suite.Suite)
	if err != nil {
		return nil, err
	}
	run, err := src.Grade(withRecordedText(file.Suite, old.Suite))
	if err != nil {
		return nil, err
	}

	oldRows := map[string]*Row{}
	for _, row := range old.Rows {
		oldRows[row.Name()] = row
	}
	run.regrading = &regrading{Changes: []gradeChange{}, Dropped: droppedCases(old, run.Suite)}
	for _, row := range run.Rows {
		oldRow := oldRows[row.Name()]
		if oldRow == nil || len(row.Steps) == 0 {
			continue
		}
		if why := whyStale(old.Suite, run.Suite, oldRow.Row, row); why != "" {
			*row = Row{Row: row.Row, Steps: row.Steps, Trace: row.Trace, Expected: row.Expected, Status: Stale, Problem: why}
		} else if why := whyChanged(oldRow, row); why != "" {
			change := gradeChange{Case: row.Case.ID, Mode: row.Mode, Rep: row.Rep, Before: oldRow.Status, After: row.Status, Why: why, row: row}
			if row.inCrowd() {
				change.Count = src.Plan.Suite.Size(row.Count)
			}
			run.regrading.Changes = append(run.regrading.Changes, change)
		}
	}
	run.addNewCases(old.Suite.ByID())
	return run, nil
}

// droppedCases returns the ids of the old run's cases that are not in the newer suite.
func droppedCases(old *Run, newer *suite.Suite) []string {
	kept := newer.ByID()
	dropped := []string{}
	for _, row := range old.Rows {
		if kept[row.Case.ID] == nil {
			dropped = append(dropped, row.Case.ID)
		}
	}
	return slices.Compact(dropped)
}

// withRecordedText fills in the parts of a suite that only a server or a command
// can supply: the server's instructions, and the text that is appended to
// results. Grading runs neither, so it copies them from the recorded suite.
func withRecordedText(s suite.Suite, recorded *suite.Suite) suite.Suite {
	s.Instructions = recorded.Instructions
	s.Append = slices.Clone(s.Append)
	unmatched := slices.Clone(recorded.Append)
	for i, entry := range s.Append {
		match := slices.IndexFunc(unmatched, func(old suite.Append) bool { return slices.Equal(old.Tools, entry.Tools) })
		switch {
		case match >= 0:
			s.Append[i].Text = cmp.Or(entry.Text, unmatched[match].Text)
			unmatched = slices.Delete(unmatched, match, match+1)
		case i < len(recorded.Append):
			// No recorded entry has these tools. Assume that this is the entry that
			// was in the same position, with its list of tools edited.
			s.Append[i].Text = cmp.Or(entry.Text, recorded.Append[i].Text)
		}
	}
	return s
}

// whyStale says what the newer suite would have sent the model differently, or
// returns "" if nothing. A changed stub matters only if the row used that stub.
func whyStale(old, newer *suite.Suite, oldRow suite.Row, row *Row) string {
	switch {
	case oldRow.Case.Prompt != row.Case.Prompt:
		return "the prompt has changed"
	case history.Text(oldRow.Case.History) != history.Text(row.Case.History):
		return "the history has changed"
	case len(changes.Tools(old.Offered(oldRow), newer.Offered(row.Row))) > 0:
		return "the host tools have changed"
	case old.SystemPrompt(oldRow) != newer.SystemPrompt(row.Row):
		return "the system prompt has changed"
	}
	for i, call := range row.Trace.Calls {
		before, _ := old.Result(oldRow.Case, call.Name, i)
		after, _ := newer.Result(row.Case, call.Name, i)
		if call.Answered && before != after {
			return fmt.Sprintf("the stub or appended text for %s has changed", call.Name)
		}
	}
	return ""
}

// whyChanged says why a row's grade changed, or returns "" if it did not.
func whyChanged(before, after *Row) string {
	if !metricChanged(before, after) {
		return ""
	}
	var reasons []string
	for _, f := range without(after.Failures, before.Failures) {
		reasons = append(reasons, "now fails "+f.String())
	}
	for _, f := range without(before.Failures, after.Failures) {
		// If the same failure remains, what changed is whether the check is required.
		remains := slices.ContainsFunc(after.Failures, func(other graders.Failure) bool { return other.String() == f.String() })
		switch {
		case remains && f.Required:
			return f.Grader + " is no longer required"
		case remains:
			return f.Grader + " is now required"
		}
		reasons = append(reasons, "no longer fails "+f.String())
	}
	return strings.Join(reasons, "; ")
}

// metricChanged reports whether a metric that applies to both rows has different results.
func metricChanged(before, after *Row) bool {
	for metric, passes := range after.Metrics {
		if passed, applied := before.Metrics[metric]; applied && passed != passes {
			return true
		}
	}
	return false
}

// without returns the failures that are not among the others.
func without(failures, others []graders.Failure) []graders.Failure {
	return slices.DeleteFunc(slices.Clone(failures), func(f graders.Failure) bool { return slices.Contains(others, f) })
}

// addNewCases adds missing rows for each case that is not among the recorded
// ones. Such a case gets the modes and reps of the most recent run.
func (run *Run) addNewCases(recorded map[string]*suite.Case) {
	selections := run.Plan.Suite.Selections
	if len(selections) == 0 {
		return
	}
	newCases := selections[len(selections)-1]
	newCases.Cases = nil
	for _, c := range run.Suite.Cases {
		if recorded[c.ID] == nil {
			newCases.Cases = append(newCases.Cases, c.ID)
		}
	}
	for _, row := range run.Suite.Rows(newCases) {
		run.Rows = append(run.Rows, &Row{Row: row, Status: Missing, Problem: "the case is newer than the recording"})
	}
	run.sortRows()
}
