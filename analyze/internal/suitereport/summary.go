package suitereport

import (
	"fmt"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A summary holds all the figures of a report. With the rows added, it is the
// report's JSON.
type summary struct {
	Kind       string                   `json:"kind"`
	Settings   *plan.Settings           `json:"settings,omitempty"`
	Metrics    map[string]result.Metric `json:"metrics"`
	Outcomes   map[Status]int           `json:"outcomes"`
	Categories []group                  `json:"categories"`
	Modes      []group                  `json:"modes"`
	// Counts and TakenBy are nil unless the suite ran in a crowd.
	Counts  []curvePoint `json:"counts,omitzero"`
	TakenBy []taking     `json:"taken_by,omitzero"`
	// Search is nil unless a row expects a deferred tool.
	Search *searchSummary `json:"tool_search,omitempty"`
	// Flags and Forbidden count rows, and Unstubbed counts calls.
	Flags     map[string]int `json:"flags"`
	Forbidden map[string]int `json:"forbidden_tools"`
	Unstubbed map[string]int `json:"unstubbed"`
	Unplaced  *Unplaced      `json:"unplaced,omitempty"`
	Regrading *regrading     `json:"regraded,omitempty"`
	// Unrecorded has the ids of the cases that no run of eval has selected.
	Unrecorded []string     `json:"unrecorded_cases,omitempty"`
	Usage      usage.Totals `json:"usage"`
	Warnings   []string     `json:"warnings"`

	run *Run
}

// Report presents the run. Cases that were never run make
// every threshold fail, unless partial is set.
func (run *Run) Report(prices plan.Prices, partial bool) *result.Report {
	s := run.summarize(prices)
	report := &result.Report{
		Metrics: s.Metrics, Parts: s.countParts(), ByCase: run.byCase, Gaps: Gaps(run.Rows),
		Page: s.page, JSON: s.json, CSV: s.csv, JUnit: s.junit,
	}
	if len(s.Unrecorded) > 0 && !partial {
		report.Gaps = strings.TrimPrefix(report.Gaps+"; "+s.unrecordedText(), "; ")
		report.GapsHint = "to apply --min to only some cases, name them with `tooltape eval --offline --cases`"
	}
	return report
}

func (run *Run) summarize(prices plan.Prices) *summary {
	m := run.measurer()
	s := &summary{
		Kind:       "suite",
		Metrics:    m.measure(run.Rows),
		Outcomes:   map[Status]int{Pass: 0, Fail: 0, Error: 0, Missing: 0, Stale: 0},
		Categories: m.measureGroups(run.Rows, Category),
		Modes:      m.measureGroups(run.Rows, modeName),
		Counts:     run.curve(m),
		Search:     run.summarizeSearch(m),
		Flags:      map[string]int{},
		Forbidden:  map[string]int{},
		Unstubbed:  map[string]int{},
		Regrading:  run.regrading,
		Usage:      conversation.Usage(run.Log.Steps, prices),
		run:        run,
	}
	if run.Plan != nil {
		s.Settings = &run.Plan.Settings
	} else {
		s.Unplaced = &run.Unplaced
	}
	if s.Counts != nil {
		s.TakenBy = run.takings()
	}
	for _, row := range run.Rows {
		s.Outcomes[row.Status]++
		countEach(s.Flags, row.Flags)
		countEach(s.Forbidden, row.Forbidden)
		countEach(s.Unstubbed, row.Unstubbed)
	}
	for _, c := range run.casesWithoutRows() {
		s.Unrecorded = append(s.Unrecorded, c.ID)
	}
	s.Warnings = s.warnings()
	return s
}

// byCase counts a metric for each case and mode to which it applies.
func (run *Run) byCase(metric string) (cases []result.CaseCount) {
	for _, rows := range run.Cases() {
		if count := Count(rows, metric); count.N > 0 {
			cases = append(cases, result.CaseCount{Name: rows[0].Label(), Count: count})
		}
	}
	return cases
}

func countEach(counts map[string]int, names []string) {
	for _, name := range names {
		counts[name]++
	}
}

// Gaps says how many of the rows have no grade. It returns "" if all have one.
func Gaps(rows []*Row) string {
	counts := map[Status]int{}
	for _, row := range rows {
		counts[row.Status]++
	}
	ungraded := len(rows) - counts[Pass] - counts[Fail]
	if ungraded == 0 {
		return ""
	}
	parts := lists.NonEmpty(
		plain.NumberIfAny(counts[Error], "in error"),
		plain.NumberIfAny(counts[Missing], "missing"),
		plain.NumberIfAny(counts[Stale], "stale"),
	)
	return fmt.Sprintf("no grade for %s of %s (%s)", plain.Number(ungraded), plain.Count(len(rows), "row"), strings.Join(parts, ", "))
}
