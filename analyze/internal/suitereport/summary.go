package suitereport

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A summary is all the figures of a report. It is the report's JSON too.
type summary struct {
	Kind       string                   `json:"kind"`
	Settings   *plan.Settings           `json:"settings,omitempty"`
	Metrics    map[string]result.Metric `json:"metrics"`
	Outcomes   map[Status]int           `json:"outcomes"`
	Categories []slice                  `json:"categories"`
	Modes      []slice                  `json:"modes"`
	// Flags and Forbidden count rows, and Unstubbed counts calls.
	Flags     map[string]int `json:"flags"`
	Forbidden map[string]int `json:"forbidden_tools"`
	Unstubbed map[string]int `json:"unstubbed"`
	Unplaced  *Unplaced      `json:"unplaced,omitempty"`
	Regrading *Regrading     `json:"regraded,omitempty"`
	// Unrecorded has the ids of the cases that no run asked for.
	Unrecorded []string     `json:"unrecorded_cases,omitempty"`
	Usage      usage.Totals `json:"usage"`
	Warnings   []string     `json:"warnings"`

	run *Run
}

// A slice is the metrics of some of the rows.
type slice struct {
	Name    string                   `json:"name"`
	Metrics map[string]result.Metric `json:"metrics"`
}

// Report presents a run. Regrading and price may be nil. Cases that were never
// run are a gap unless partial is set.
func Report(run *Run, regrading *Regrading, price *plan.Price, partial bool) *result.Report {
	s := &summary{
		Kind: "suite", run: run, Regrading: regrading, Usage: conversation.Usage(run.Log.Steps, price),
		Outcomes: map[Status]int{Pass: 0, Fail: 0, Error: 0, Missing: 0, Stale: 0},
		Flags:    map[string]int{}, Forbidden: map[string]int{}, Unstubbed: map[string]int{},
	}
	if run.Plan != nil {
		s.Settings = &run.Plan.Settings
	} else {
		s.Unplaced = &run.Unplaced
		s.Unplaced.Openings = append([]Opening{}, run.Unplaced.Openings...)
	}
	hasRows := map[string]bool{}
	for _, row := range run.Rows {
		hasRows[row.Case.ID] = true
		s.Outcomes[row.Status]++
		tally(s.Flags, row.Flags)
		tally(s.Forbidden, row.Forbidden)
		tally(s.Unstubbed, row.Unstubbed)
	}
	for _, c := range run.Suite.Cases {
		if !hasRows[c.ID] {
			s.Unrecorded = append(s.Unrecorded, c.ID)
		}
	}
	m := measurer{run.Suite.Metrics(), map[int]*stats.Bootstrap{}}
	s.Metrics = m.measure(run.Rows)
	s.Categories = m.slices(run.Rows, Category)
	s.Modes = m.slices(run.Rows, func(r *Row) string { return string(r.Mode) })
	s.Warnings = s.warnings()
	gaps := Gaps(run.Rows)
	if len(s.Unrecorded) > 0 && !partial {
		gaps = strings.TrimPrefix(gaps+"; "+s.unrecorded()+" (to hold only some to --min, name them with `tooltape eval --offline --cases`)", "; ")
	}
	return &result.Report{Metrics: s.Metrics, Gaps: gaps, Page: s.page, JSON: s.json, CSV: s.csv, JUnit: s.junit}
}

func (s *summary) unrecorded() string {
	verb := "are"
	if len(s.Unrecorded) == 1 {
		verb = "is"
	}
	return fmt.Sprintf("%s of the suite's %s %s not recorded", plain.Number(len(s.Unrecorded)), plain.Count(len(s.run.Suite.Cases), "case"), verb)
}

// Category returns the name under which a row's category is shown.
func Category(r *Row) string { return cmp.Or(r.Case.Category, "(none)") }

func tally(counts map[string]int, names []string) {
	for _, name := range names {
		counts[name]++
	}
}

// Cases returns the rows of each case in each mode.
func (run *Run) Cases() [][]*Row { return groupBy(run.Rows, (*Row).CaseTag) }

// Gaps says how many of the rows have no grade, or returns "" if all have one.
func Gaps(rows []*Row) string {
	counts := map[Status]int{}
	for _, row := range rows {
		counts[row.Status]++
	}
	var parts []string
	for _, gap := range []struct {
		status Status
		words  string
	}{{Error, "in error"}, {Missing, "missing"}, {Stale, "stale"}} {
		if n := counts[gap.status]; n > 0 {
			parts = append(parts, plain.Number(n)+" "+gap.words)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	ungraded := len(rows) - counts[Pass] - counts[Fail]
	return fmt.Sprintf("no grade for %s of %s (%s)", plain.Number(ungraded), plain.Count(len(rows), "row"), strings.Join(parts, ", "))
}

// models returns the models that the run asked for, sorted.
func (run *Run) models() []string {
	if run.Plan != nil {
		return []string{run.Plan.Settings.Model}
	}
	models := map[string]bool{}
	for _, step := range run.Steps() {
		models[step.Model] = true
	}
	return slices.Sorted(maps.Keys(models))
}

// Steps returns the steps of all the rows, which leaves out retries and the
// traffic of no case, such as a judge's.
func (run *Run) Steps() []*conversation.Step {
	var steps []*conversation.Step
	for _, row := range run.Rows {
		steps = append(steps, row.Steps...)
	}
	return steps
}

func (s *summary) warnings() []string {
	warnings := []string{}
	if len(s.Unrecorded) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s: %s. `tooltape eval` without --cases records every case.", s.unrecorded(), plain.ShortList(s.Unrecorded)))
	}
	if gaps := Gaps(s.run.Rows); gaps != "" {
		advice := ""
		if s.Outcomes[Stale] > 0 {
			advice = " `tooltape eval --approve` records them, and pays only for what changed."
		} else if s.run.Plan != nil {
			advice = " `tooltape eval` records them, unless --cases, --modes or --reps leaves them out."
		}
		warnings = append(warnings, fmt.Sprintf("There is %s. Such rows are left out of every rate.%s", gaps, advice))
	}
	if warning := s.run.Unplaced.Warning(len(s.run.Log.Conversations)); warning != "" {
		warnings = append(warnings, warning)
	}
	if models := s.run.models(); len(models) > 1 {
		warnings = append(warnings, fmt.Sprintf("The graded conversations ask for different models, so these figures mix %s.", plain.ShortList(models)))
	} else if warning := conversation.Usage(s.run.Steps(), nil).ModelWarning(strings.Join(models, "")); warning != "" {
		warnings = append(warnings, warning)
	}
	if r := s.Regrading; r != nil && len(r.Dropped) > 0 {
		warnings = append(warnings, fmt.Sprintf("The suite lacks %s that the recording has, left out here: %s.", plain.Count(len(r.Dropped), "case"), plain.ShortList(r.Dropped)))
	}
	return warnings
}

// Warning says how much traffic is unplaced, or returns "" if none is.
func (u Unplaced) Warning(conversations int) string {
	if u.Conversations == 0 {
		return ""
	}
	return fmt.Sprintf("%s of %s (%s) could not be placed in a case, and went ungraded.",
		plain.Number(u.Conversations), plain.Count(conversations, "conversation"), plain.Count(u.Requests, "request"))
}
