// Package trafficreport sums up a recording that has no plan and no suite. It
// says which models were asked, what that cost, what failed, and how the models
// used their tools. It grades nothing.
package trafficreport

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/wire"
)

// A summary holds all the figures of a report. It is also the report's JSON.
type summary struct {
	Kind string `json:"kind"`
	// Metrics is always empty, because nothing says which answers are right.
	Metrics       map[string]result.Metric `json:"metrics"`
	Outcomes      map[string]int           `json:"outcomes"`
	Conversations int                      `json:"conversations"`
	OtherRequests int                      `json:"other_requests"`
	MCP           map[string]int           `json:"mcp,omitempty"`
	Usage         usage.Totals             `json:"usage"`
	Models        []model                  `json:"models"`
	Tools         []*tool                  `json:"tools"`
	Errors        findings                 `json:"errors"`
	NotOffered    findings                 `json:"not_offered"`
	BadArguments  findings                 `json:"bad_arguments"`
	// Unread counts, by URL, the other requests that look like model calls.
	Unread map[string]int `json:"unread,omitempty"`

	log *conversation.Log
	// onePrice is true if every model is given the same price.
	onePrice bool
	// problems has a line for each thing that went wrong in a step.
	problems map[*conversation.Step][]string
}

// A model is the usage of the requests that asked for one model.
type model struct {
	Name  string       `json:"name"`
	Usage usage.Totals `json:"usage"`
}

// Report sums up a recording.
func Report(r *cassettes.Recording, prices plan.Prices) (*result.Report, error) {
	log, err := conversation.Read(r)
	if err != nil {
		return nil, err
	}
	s := &summary{
		Kind:          "traffic",
		Metrics:       map[string]result.Metric{},
		Outcomes:      map[string]int{},
		Conversations: len(log.Conversations),
		OtherRequests: log.Other,
		MCP:           log.MCP,
		Unread:        log.Unread,
		Usage:         conversation.Usage(log.Steps, prices),
		Models:        []model{},
		log:           log,
		onePrice:      prices.Given() && !prices.PerModel(),
		problems:      map[*conversation.Step][]string{},
	}
	for _, name := range outcomes {
		s.Outcomes[name] = 0
	}
	byModel := map[string][]*conversation.Step{}
	for _, step := range log.Steps {
		s.Outcomes[outcome(step)]++
		byModel[step.Model] = append(byModel[step.Model], step)
	}
	for _, name := range slices.Sorted(maps.Keys(byModel)) {
		s.Models = append(s.Models, model{Name: name, Usage: conversation.Usage(byModel[name], prices)})
	}
	s.findProblems()
	s.countTools()
	return &result.Report{Page: s.page, JSON: func() any { return s }, CSV: s.csv}, nil
}

// outcomes lists what can come of a request, in the order in which reports show them.
var outcomes = []string{"call", "reply", "truncated", "refused", "malformed_call", "retried", "error"}

func outcome(s *conversation.Step) string {
	switch {
	case s.Retried:
		return "retried"
	case s.Turn.Failure() != "":
		return "error"
	case s.Turn.Rejected:
		return "malformed_call"
	case s.Truncated():
		return "truncated"
	case s.Refused():
		return "refused"
	case len(s.Turn.Calls) > 0:
		return "call"
	}
	return "reply"
}

// answered reports whether the step got an answer that no later one replaced.
func answered(s *conversation.Step) bool { return !s.Retried && s.Failure() == "" }

var csvHeader = []string{
	"index", "case", "rep", "dialect", "model", "served_model", "status", "outcome",
	"tools_offered", "calls", "problems",
	"prompt_tokens", "cached_tokens", "completion_tokens", "first_byte_ms", "duration_ms",
}

// csv returns the header and a row for each model call.
func (s *summary) csv() [][]string {
	table := [][]string{slices.Clone(csvHeader)}
	for _, step := range s.log.Steps {
		tokens, response := step.Turn.Usage, step.Response
		var row []string
		for _, field := range []any{
			step.Index, step.Case, step.Rep, step.Dialect, step.Model, step.Turn.Model, response.Status, outcome(step),
			len(step.Tools.List), strings.Join(wire.CallNames(step.Turn.Calls), " "), strings.Join(s.problems[step], "; "),
			tokens.Prompt, tokens.Cached, tokens.Completion, response.FirstByte.Milliseconds(), response.Duration.Milliseconds(),
		} {
			row = append(row, fmt.Sprint(field))
		}
		table = append(table, row)
	}
	return table
}
