package suitereport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/graders"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

// A Regrading is how a newer suite's grades differ from the recorded suite's.
type Regrading struct {
	Changes []Change `json:"changes"`
	// Dropped holds the ids of recorded cases that the newer suite lacks.
	Dropped []string `json:"dropped_cases"`
}

// A Change is a row whose pass or other metric came out differently.
type Change struct {
	Case   string     `json:"case"`
	Mode   suite.Mode `json:"mode"`
	Rep    int        `json:"rep"`
	Before Status     `json:"before"`
	After  Status     `json:"after"`
	Why    string     `json:"why"`

	row *Row
}

// regrade grades a planned run by another version of its suite.
func (src *Source) regrade(file *suite.File) (*Run, *Regrading, error) {
	old, err := src.Grade(src.Plan.Suite.Suite)
	if err != nil {
		return nil, nil, err
	}
	run, err := src.Grade(resolve(file, old.Suite))
	if err != nil {
		return nil, nil, err
	}

	earlier := map[string]*Row{}
	for _, row := range old.Rows {
		earlier[row.Name()] = row
	}
	regrading := &Regrading{Changes: []Change{}, Dropped: []string{}}
	for _, row := range run.Rows {
		was := earlier[row.Name()]
		if was == nil || len(row.Steps) == 0 {
			continue
		}
		if why := staleness(old.Suite, run.Suite, was.Row, row); why != "" {
			*row = Row{Row: row.Row, Steps: row.Steps, Trace: row.Trace, Status: Stale, Problem: why}
		} else if why := difference(was, row); why != "" {
			regrading.Changes = append(regrading.Changes, Change{row.Case.ID, row.Mode, row.Rep, was.Status, row.Status, why, row})
		}
	}

	now := run.Suite.ByID()
	for _, row := range old.Rows {
		if now[row.Case.ID] == nil {
			regrading.Dropped = append(regrading.Dropped, row.Case.ID)
		}
	}
	regrading.Dropped = slices.Compact(regrading.Dropped)
	run.addNewCases(old.Suite.ByID())
	return run, regrading, nil
}

// resolve completes a suite file with what only a server or a command could
// say, as it was recorded.
func resolve(file *suite.File, recorded *suite.Suite) suite.Suite {
	s := file.Suite
	s.Instructions, s.Append = recorded.Instructions, slices.Clone(s.Append)
	left := slices.Clone(recorded.Append)
	for i, a := range s.Append {
		at := slices.IndexFunc(left, func(old suite.Append) bool { return slices.Equal(old.Tools, a.Tools) })
		if at < 0 && i < len(recorded.Append) && a.Text == "" {
			s.Append[i].Text = recorded.Append[i].Text // the same entry for other tools
		} else if at >= 0 {
			if a.Text == "" {
				s.Append[i].Text = left[at].Text
			}
			left = slices.Delete(left, at, at+1)
		}
	}
	return s
}

// staleness says what the newer suite would have put before the model in place
// of what it saw. A stub that the row never used changes nothing.
func staleness(old, now *suite.Suite, was suite.Row, row *Row) string {
	switch {
	case was.Case.Prompt != row.Case.Prompt:
		return "the prompt has changed"
	case len(changes.Tools(old.Offered(was), now.Offered(row.Row))) > 0:
		return "the host tools have changed"
	case old.SystemPrompt(was) != now.SystemPrompt(row.Row):
		return "the system prompt has changed"
	}
	for n, call := range row.Trace.Calls {
		before, _ := old.Result(was.Case, call.Name, n)
		if after, _ := now.Result(row.Case, call.Name, n); call.Answered && before != after {
			return fmt.Sprintf("the stub or appended text for %s has changed", call.Name)
		}
	}
	return ""
}

// difference says why a row's grade changed, or returns "" if it did not.
func difference(was, now *Row) string {
	changed := false
	for metric, held := range now.Metrics {
		before, counted := was.Metrics[metric]
		changed = changed || counted && before != held
	}
	if !changed {
		return ""
	}
	var why []string
	for _, f := range without(now.Failures, was.Failures) {
		why = append(why, "now fails "+f.String())
	}
	for _, f := range without(was.Failures, now.Failures) {
		if slices.ContainsFunc(now.Failures, func(still graders.Failure) bool { return still.String() == f.String() }) {
			return map[bool]string{true: f.Grader + " is no longer required", false: f.Grader + " is now required"}[f.Required]
		}
		why = append(why, "no longer fails "+f.String())
	}
	return strings.Join(why, "; ")
}

func without(failures, others []graders.Failure) []graders.Failure {
	return slices.DeleteFunc(slices.Clone(failures), func(f graders.Failure) bool { return slices.Contains(others, f) })
}

// addNewCases gives each case that was not in the recorded suite the rows that
// the last run would have planned for it, all missing.
func (run *Run) addNewCases(recorded map[string]*suite.Case) {
	selections := run.Plan.Suite.Selections
	if len(selections) == 0 {
		return
	}
	added := selections[len(selections)-1]
	added.Cases = nil
	for _, c := range run.Suite.Cases {
		if recorded[c.ID] == nil {
			added.Cases = append(added.Cases, c.ID)
		}
	}
	for _, row := range run.Suite.Rows(added) {
		run.Rows = append(run.Rows, &Row{Row: row, Status: Missing, Problem: "the case is newer than the recording"})
	}
	run.sortRows()
}
