// Package trafficreport sums up a recording that has no plan and no suite: who was
// asked, what it cost, what failed, and how the models used their tools.
package trafficreport

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/arguments"
	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// A summary is all the figures of a report. It is the report's JSON too.
type summary struct {
	Kind string `json:"kind"`
	// Metrics is empty, since nothing says which answers are right.
	Metrics       map[string]result.Metric `json:"metrics"`
	Outcomes      map[string]int           `json:"outcomes"`
	Conversations int                      `json:"conversations"`
	OtherRequests int                      `json:"other_requests"`
	Usage         usage.Totals             `json:"usage"`
	Models        []model                  `json:"models"`
	Tools         []*tool                  `json:"tools"`
	Errors        findings                 `json:"errors"`
	NotOffered    findings                 `json:"not_offered"`
	BadArguments  findings                 `json:"bad_arguments"`

	log *conversation.Log
	// problems holds what is wrong with each step, in a line for each thing.
	problems map[*conversation.Step][]string
}

type model struct {
	Name  string       `json:"name"` // as asked for
	Usage usage.Totals `json:"usage"`
}

type tool struct {
	Name         string `json:"name"`
	Offered      int    `json:"offered"` // in how many answered requests
	Called       int    `json:"called"`
	BadArguments int    `json:"bad_arguments"`
	ByProvider   bool   `json:"run_by_provider,omitempty"`
}

// A finding is one thing that went wrong, and how often.
type finding struct {
	Tool   string `json:"tool,omitempty"`
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	// Exchange is the index, for show, of the first time.
	Exchange int `json:"exchange"`
}

type findings []finding

// merged has each finding once, the most frequent first.
func (fs findings) merged() findings {
	merged, place := findings{}, map[[2]string]int{}
	for _, f := range fs {
		key := [2]string{f.Tool, f.Reason}
		if _, seen := place[key]; !seen {
			place[key], merged = len(merged), append(merged, f)
		}
		merged[place[key]].Count++
	}
	slices.SortStableFunc(merged, func(a, b finding) int { return b.Count - a.Count })
	return merged
}

// Report sums up r. Price may be nil.
func Report(r *cassettes.Recording, price *plan.Price) (*result.Report, error) {
	log, err := conversation.Read(r)
	if err != nil {
		return nil, err
	}
	s := &summary{
		Kind: "traffic", Metrics: map[string]result.Metric{}, Outcomes: map[string]int{}, Models: []model{},
		Conversations: len(log.Conversations), OtherRequests: log.Other, Usage: conversation.Usage(log.Steps, price),
		log: log, problems: map[*conversation.Step][]string{},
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
		s.Models = append(s.Models, model{name, conversation.Usage(byModel[name], price)})
	}
	s.inspect()
	return &result.Report{Page: s.page, JSON: func() any { return s }, CSV: s.csv}, nil
}

// outcomes are what can come of a request, in the order in which they are shown.
var outcomes = []string{"call", "reply", "truncated", "refused", "malformed_call", "retried", "error"}

func outcome(s *conversation.Step) string {
	switch t := s.Turn; {
	case s.Retried:
		return "retried"
	case t.Failure() != "":
		return "error"
	case t.Rejected:
		return "malformed_call"
	case t.Stop == wire.StopLength:
		return "truncated"
	case t.Stop == wire.StopRefusal || t.Refusal != "":
		return "refused"
	case len(t.Calls) > 0:
		return "call"
	}
	return "reply"
}

// inspect counts the tools and finds what went wrong.
func (s *summary) inspect() {
	tools := map[string]*tool{}
	named := func(name string) *tool {
		if tools[name] == nil {
			tools[name] = &tool{Name: name}
		}
		return tools[name]
	}
	offers := map[*conversation.Toolset]int{}
	var checker arguments.Checker
	for _, step := range s.log.Steps {
		note := func(list *findings, tool, reason string) {
			reason = plain.Excerpt(reason, 200)
			*list = append(*list, finding{Tool: tool, Reason: reason, Exchange: step.Index})
			s.problems[step] = append(s.problems[step], strings.TrimPrefix(tool+": "+reason, ": "))
		}
		if reason := step.Failure(); reason != "" || step.Retried {
			note(&s.Errors, "", cmp.Or(reason, "superseded by a later answer"))
			continue
		}
		if step.Turn.Rejected {
			note(&s.Errors, "", "the provider rejected the model's call: "+step.Turn.Error)
		}
		offers[step.Tools]++
		for _, call := range step.Turn.ServerCalls {
			named(call.Name).Called++
			named(call.Name).ByProvider = true
		}
		for _, call := range step.Turn.Calls {
			named(call.Name).Called++
			if offered, ok := step.Tools.Find(call.Name); !ok {
				note(&s.NotOffered, call.Name, "not offered in that request")
			} else if problem := checker.Problem(offered.Parameters, call.Arguments); problem != "" && len(offered.Parameters) > 0 {
				named(call.Name).BadArguments++
				note(&s.BadArguments, call.Name, problem)
			}
		}
	}
	for set, n := range offers {
		for _, t := range set.List {
			named(t.Name).Offered += n
			named(t.Name).ByProvider = named(t.Name).ByProvider || t.Server
		}
	}
	s.Tools = append([]*tool{}, slices.SortedFunc(maps.Values(tools), func(a, b *tool) int {
		return cmp.Or(b.Called-a.Called, strings.Compare(a.Name, b.Name))
	})...)
	s.Errors, s.NotOffered, s.BadArguments = s.Errors.merged(), s.NotOffered.merged(), s.BadArguments.merged()
}

// csv has a row for each model call.
func (s *summary) csv() [][]string {
	table := [][]string{{
		"index", "case", "rep", "dialect", "model", "served_model", "status", "outcome", "tools_offered", "calls", "problems",
		"prompt_tokens", "cached_tokens", "completion_tokens", "first_byte_ms", "duration_ms",
	}}
	for _, step := range s.log.Steps {
		var calls, row []string
		for _, call := range step.Turn.Calls {
			calls = append(calls, call.Name)
		}
		used, response := step.Turn.Usage, step.Response
		for _, field := range []any{
			step.Index, step.Case, step.Rep, step.Dialect, step.Model, step.Turn.Model, response.Status, outcome(step),
			len(step.Tools.List), strings.Join(calls, " "), strings.Join(s.problems[step], "; "),
			used.Prompt, used.Cached, used.Completion, response.FirstByte.Milliseconds(), response.Duration.Milliseconds(),
		} {
			row = append(row, fmt.Sprint(field))
		}
		table = append(table, row)
	}
	return table
}
