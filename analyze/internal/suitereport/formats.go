package suitereport

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/graders"
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

type rowJSON struct {
	Case       string            `json:"case"`
	Category   string            `json:"category,omitempty"`
	Mode       suite.Mode        `json:"mode"`
	Count      int               `json:"count,omitempty"` // only if the suite ran in a crowd
	Rep        int               `json:"rep"`
	Outcome    Status            `json:"outcome"`
	Reason     string            `json:"reason,omitempty"`
	Metrics    map[string]bool   `json:"metrics,omitempty"`
	Failures   []graders.Failure `json:"failures,omitempty"`
	Flags      []string          `json:"flags,omitempty"`
	Calls      []string          `json:"calls"`
	Found      []string          `json:"found,omitzero"` // only after a tool search
	Trajectory string            `json:"trajectory,omitempty"`
	// Exchanges are the indexes of the row's requests, as "tooltape show" numbers them.
	Exchanges []int `json:"exchanges"`
}

func (s *summary) json() any {
	rows := []rowJSON{}
	for _, r := range s.run.Rows {
		exchanges := []int{}
		for _, step := range r.Steps {
			exchanges = append(exchanges, step.Index)
		}
		rows = append(rows, rowJSON{
			Case:       r.Case.ID,
			Category:   r.Case.Category,
			Mode:       r.Mode,
			Count:      s.toolCount(r),
			Rep:        r.Rep,
			Outcome:    r.Status,
			Reason:     r.Reason(),
			Metrics:    r.Metrics,
			Failures:   r.Failures,
			Flags:      r.Flags,
			Calls:      r.Trace.Names(),
			Found:      r.Trace.Found,
			Trajectory: r.Steps.Trajectory(),
			Exchanges:  exchanges,
		})
	}
	return struct {
		*summary
		Rows []rowJSON `json:"rows"`
	}{s, rows}
}

// toolCount returns a row's count as the curve gives it, or 0 if there is no curve.
func (s *summary) toolCount(r *Row) int {
	if s.Counts == nil {
		return 0
	}
	return s.run.Plan.Suite.Size(r.Count)
}

// csv returns a header and a line for each row. Each metric has a column that
// holds 1 for a pass, 0 for a failure, and nothing if the metric does not apply.
func (s *summary) csv() [][]string {
	metrics := s.run.Suite.Metrics()
	header := []string{"case", "category", "mode", "rep", "outcome", "reason", "flags", "trajectory", "turns", "prompt_tokens", "completion_tokens"}
	if s.Counts != nil {
		header = append(header, "count")
	}
	table := [][]string{append(header, metrics...)}
	for _, r := range s.run.Rows {
		fields := []string{
			r.Case.ID, r.Case.Category, string(r.Mode), strconv.Itoa(r.Rep), string(r.Status), r.Reason(), strings.Join(r.Flags, " "),
			r.Steps.Trajectory(), strconv.Itoa(len(r.Steps)), strconv.Itoa(r.Trace.Usage.Prompt), strconv.Itoa(r.Trace.Usage.Completion),
		}
		if s.Counts != nil {
			fields = append(fields, strconv.Itoa(s.toolCount(r)))
		}
		for _, name := range metrics {
			fields = append(fields, metricField(r, name))
		}
		table = append(table, fields)
	}
	return table
}

func metricField(r *Row, metric string) string {
	passed, applies := r.Metrics[metric]
	switch {
	case !applies:
		return ""
	case passed:
		return "1"
	}
	return "0"
}

// junit returns a test for each row. A row without a grade is reported as an
// error and not as skipped, because CI systems treat a skipped test as a success.
func (s *summary) junit() []result.Test {
	var tests []result.Test
	for _, r := range s.run.Rows {
		test := result.Test{Group: cmp.Or(r.Case.Category, "cases"), Name: r.Name(), Detail: strings.Join(details(r), "\n")}
		for _, step := range r.Steps {
			test.Duration += step.Response.Duration
		}
		if r.Status == Fail {
			test.Failure = r.Failures[0].String()
		} else if !r.graded() {
			test.Error = string(r.Status) + ": " + r.Problem
		}
		tests = append(tests, test)
	}
	return tests
}
