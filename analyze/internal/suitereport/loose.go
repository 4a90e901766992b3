package suitereport

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/graders"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// Unplaced is the model traffic that belongs to no case.
type Unplaced struct {
	Conversations int `json:"conversations"`
	Requests      int `json:"requests"`
	// Openings are in the order of their first appearance.
	Openings []Opening `json:"openings"`
}

// An Opening is the first user message of conversations that were not placed.
type Opening struct {
	Text          string `json:"text"`
	Reason        string `json:"reason"`
	Conversations int    `json:"conversations"`
	// Exchange is the index, for show, of the first request that had it.
	Exchange int `json:"exchange"`
}

// placeRows makes a row of each conversation that belongs to a case, and a
// missing row for each case that has none.
func (run *Run) placeRows() error {
	p := placer{run.Suite, run.Suite.ByID(), map[string][]*suite.Case{}}
	for i, c := range run.Suite.Cases {
		p.byPrompt[tidy(c.Prompt)] = append(p.byPrompt[tidy(c.Prompt)], &run.Suite.Cases[i])
	}
	openings := map[Opening]int{}
	unplaced := map[*conversation.Step]bool{}
	for _, steps := range run.Log.Conversations {
		row := &Row{Steps: steps, Trace: graders.TraceOf(steps)}
		reason := p.place(row)
		if reason == "" {
			run.Rows = append(run.Rows, row)
			continue
		}
		opening := Opening{Text: plain.Clip(tidy(append(steps.Openings(), "")[0]), 200), Reason: reason}
		if _, seen := openings[opening]; !seen {
			openings[opening] = len(openings)
			run.Unplaced.Openings = append(run.Unplaced.Openings, Opening{opening.Text, reason, 0, steps[0].Index})
		}
		run.Unplaced.Openings[openings[opening]].Conversations++
		run.Unplaced.Conversations++
		for _, step := range steps {
			unplaced[step] = true
		}
	}
	run.Unplaced.Requests = len(unplaced)
	if len(run.Rows) == 0 && len(run.Unplaced.Openings) > 0 {
		first := run.Unplaced.Openings[0]
		return fmt.Errorf("%s has %s and none belongs to a case of the suite. The first opens with %q: %s. Make that a case's prompt, or send the case's id as %s",
			run.Name, plain.Count(run.Unplaced.Conversations, "conversation"), first.Text, first.Reason, cassettes.CaseHeader)
	}
	run.numberRows()
	return nil
}

// numberRows numbers each case's reps, in the order of their tags if they have any.
func (run *Run) numberRows() {
	slices.SortStableFunc(run.Rows, func(a, b *Row) int { return a.Rep - b.Rep })
	reps, placed := map[string]int{}, map[*suite.Case]bool{}
	for _, row := range run.Rows {
		reps[row.CaseTag()]++
		row.Rep, placed[row.Case] = reps[row.CaseTag()], true
	}
	for i := range run.Suite.Cases {
		if c := &run.Suite.Cases[i]; !placed[c] {
			run.Rows = append(run.Rows, &Row{
				Row: suite.Row{Case: c, Mode: suite.Eager, Rep: 1}, Status: Missing, Problem: "no conversation has this case's id or prompt",
			})
		}
	}
}

type placer struct {
	suite    *suite.Suite
	byID     map[string]*suite.Case
	byPrompt map[string][]*suite.Case
}

// place gives row its case and mode, or says why it cannot.
func (p placer) place(row *Row) (reason string) {
	first := row.Steps[0]
	if first.Orphan {
		return "it continues a response that is not in the recording"
	}
	var id string
	id, row.Mode = suite.ParseCaseTag(first.Case)
	if slices.ContainsFunc(first.Tools.List, func(t wire.Tool) bool { return t.Deferred }) {
		row.Mode = suite.Deferred
	}
	if rep, err := strconv.ParseInt(first.Rep, 10, 32); err == nil {
		row.Rep = int(rep)
	}
	if row.Case = p.byID[id]; row.Case != nil {
		return ""
	}

	var cases []*suite.Case
	if texts := row.Steps.Openings(); len(texts) > 0 {
		if cases = p.byPrompt[tidy(texts[0])]; cases == nil {
			cases = p.byPrompt[tidy(texts[len(texts)-1])] // after examples or context
		}
	}
	if len(cases) == 0 {
		return "no case has this prompt"
	}
	for _, fits := range []func(*suite.Case, *Row) bool{p.hasHostTools, p.hasStubs} {
		if fit := slices.DeleteFunc(slices.Clone(cases), func(c *suite.Case) bool { return !fits(c, row) }); len(fit) > 0 {
			cases = fit
		}
	}
	if len(cases) > 1 {
		return fmt.Sprintf("cases %s and %s both have this prompt", cases[0].ID, cases[1].ID)
	}
	row.Case = cases[0]
	return ""
}

// hasHostTools reports whether row was offered just the host tools that c gets.
func (p placer) hasHostTools(c *suite.Case, row *Row) bool {
	offers := p.suite.Offers(suite.Row{Case: c})
	return !slices.ContainsFunc(p.suite.HostTools, func(host suite.HostTool) bool {
		offered := row.Steps[0].Tools.Has(host.Name)
		return offered != slices.ContainsFunc(offers, func(o wire.Tool) bool { return o.Name == host.Name })
	})
}

// hasStubs reports whether row's results begin as c's stubs do.
func (p placer) hasStubs(c *suite.Case, row *Row) bool {
	return !slices.ContainsFunc(row.Trace.Calls, func(call graders.Call) bool {
		stub, _ := p.suite.Stub(c, call.Name)
		start, _, _ := strings.Cut(stub, "{{")
		return call.Answered && !strings.HasPrefix(tidy(call.Result), tidy(start))
	})
}

// tidy evens out white space, in which a YAML block and a string in a script differ.
func tidy(s string) string { return strings.Join(strings.Fields(s), " ") }
