package suitereport

import (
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
	Rep        int               `json:"rep"`
	Outcome    Status            `json:"outcome"`
	Reason     string            `json:"reason,omitempty"`
	Metrics    map[string]bool   `json:"metrics,omitempty"`
	Failures   []graders.Failure `json:"failures,omitempty"`
	Flags      []string          `json:"flags,omitempty"`
	Calls      []string          `json:"calls"`
	Trajectory string            `json:"trajectory,omitempty"`
	// Exchanges are indexes for show.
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
			r.Case.ID, r.Case.Category, r.Mode, r.Rep, r.Status, r.Reason(),
			r.Metrics, r.Failures, r.Flags, r.Trace.Names(), r.Steps.Trajectory(), exchanges,
		})
	}
	return struct {
		*summary
		Rows []rowJSON `json:"rows"`
	}{s, rows}
}

// csv gives each metric a column of 1, 0, or nothing where it does not apply.
func (s *summary) csv() [][]string {
	metrics := s.run.Suite.Metrics()
	header := []string{"case", "category", "mode", "rep", "outcome", "reason", "flags", "trajectory", "turns", "prompt_tokens", "completion_tokens"}
	table := [][]string{append(header, metrics...)}
	for _, r := range s.run.Rows {
		fields := []string{
			r.Case.ID, r.Case.Category, string(r.Mode), strconv.Itoa(r.Rep), string(r.Status), r.Reason(), strings.Join(r.Flags, " "),
			r.Steps.Trajectory(), strconv.Itoa(len(r.Steps)), strconv.Itoa(r.Trace.Usage.Prompt), strconv.Itoa(r.Trace.Usage.Completion),
		}
		for _, name := range metrics {
			field := ""
			if c := Count([]*Row{r}, name); c.N > 0 {
				field = strconv.Itoa(c.K)
			}
			fields = append(fields, field)
		}
		table = append(table, fields)
	}
	return table
}

// junit makes a row without a grade an error, since a skipped test looks green.
func (s *summary) junit() []result.Test {
	var tests []result.Test
	for _, r := range s.run.Rows {
		test := result.Test{Group: r.Case.Category, Name: r.Name(), Detail: strings.Join(details(r), "\n")}
		if test.Group == "" {
			test.Group = "cases"
		}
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
