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
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// Unplaced describes the conversations that belong to no case of the suite.
type Unplaced struct {
	Conversations int `json:"conversations"`
	Requests      int `json:"requests"`
	// Openings are in order of first appearance.
	Openings []*Opening `json:"openings"`
}

// An Opening groups the unplaced conversations that have the same first user
// message and the same reason for belonging to no case.
type Opening struct {
	Text          string `json:"text"`
	Reason        string `json:"reason"`
	Conversations int    `json:"conversations"`
	// Exchange is the index of the first such request, as "tooltape show" numbers it.
	Exchange int `json:"exchange"`
}

// Warning says how many of all the conversations are unplaced. It returns "" if none is.
func (u Unplaced) Warning(conversations int) string {
	if u.Conversations == 0 {
		return ""
	}
	return fmt.Sprintf("%s of %s (%s) could not be placed in a case, and went ungraded.",
		plain.Number(u.Conversations), plain.Count(conversations, "conversation"), plain.Count(u.Requests, "request"))
}

// addUnplannedRows makes the rows of a recording that has no plan: one for each
// conversation that belongs to a case, and a missing row for each case that has
// no conversation.
func (run *Run) addUnplannedRows() error {
	placer := newPlacer(run.Suite)
	run.Unplaced.Openings = []*Opening{}
	openings := map[Opening]*Opening{}        // by text and reason
	unplaced := map[*conversation.Step]bool{} // Conversations can share steps, which count once.
	for _, steps := range run.Log.Conversations {
		rows, reason := placer.rowsOf(steps)
		run.Rows = append(run.Rows, rows...)
		if reason == "" {
			continue
		}
		key := Opening{Reason: reason}
		if messages := steps.OpeningMessages(); len(messages) > 0 {
			key.Text = plain.Clip(collapseSpace(messages[0]), 200)
		}
		if openings[key] == nil {
			openings[key] = &Opening{Text: key.Text, Reason: reason, Exchange: steps[0].Index}
			run.Unplaced.Openings = append(run.Unplaced.Openings, openings[key])
		}
		openings[key].Conversations++
		run.Unplaced.Conversations++
		for _, step := range steps {
			unplaced[step] = true
		}
	}
	run.Unplaced.Requests = len(unplaced)
	if len(run.Rows) == 0 && run.Unplaced.Conversations > 0 {
		first := run.Unplaced.Openings[0]
		return fmt.Errorf("%s has %s and none belongs to a case of the suite. The first opens with %q: %s. "+
			"Make that a case's prompt, or send the case's id as %s",
			run.Name, plain.Count(run.Unplaced.Conversations, "conversation"), first.Text, first.Reason, cassettes.CaseHeader)
	}
	run.numberReps()
	run.addMissingCases()
	return nil
}

// numberReps numbers the reps of each case and mode from 1. Rows with a numeric
// rep tag keep the order of those tags.
func (run *Run) numberReps() {
	slices.SortStableFunc(run.Rows, func(a, b *Row) int { return a.Rep - b.Rep })
	for _, rows := range run.Cases() {
		for i, row := range rows {
			row.Rep = i + 1
		}
	}
}

func (run *Run) addMissingCases() {
	for _, c := range run.casesWithoutRows() {
		run.Rows = append(run.Rows, &Row{
			Row:     suite.Row{Case: c, Mode: suite.Eager, Rep: 1},
			Status:  Missing,
			Problem: "no conversation has this case's id or prompt",
		})
	}
}

// A placer finds the case to which a conversation belongs.
type placer struct {
	suite *suite.Suite
	byID  map[string]*suite.Case
	// byPrompt has the cases without a history, and withHistory the others, both by prompt.
	byPrompt, withHistory map[string][]*suite.Case
	// hasRow holds the last step of each row, since conversations can share their start.
	hasRow map[*conversation.Step]bool
}

func newPlacer(s *suite.Suite) placer {
	byPrompt, withHistory := map[string][]*suite.Case{}, map[string][]*suite.Case{}
	for i, c := range s.Cases {
		prompt := collapseSpace(c.Prompt)
		if len(c.History) > 0 {
			withHistory[prompt] = append(withHistory[prompt], &s.Cases[i])
		} else {
			byPrompt[prompt] = append(byPrompt[prompt], &s.Cases[i])
		}
	}
	return placer{suite: s, byID: s.ByID(), byPrompt: byPrompt, withHistory: withHistory, hasRow: map[*conversation.Step]bool{}}
}

// rowsOf returns the rows in a conversation, and a reason if its last stretch belongs
// to no case. An earlier stretch that belongs to none is only history.
func (p placer) rowsOf(steps conversation.Conversation) (rows []*Row, reason string) {
	for _, part := range p.stretches(steps) {
		row := part.row()
		reason = p.place(row, part.cases)
		if reason == "" && !p.hasRow[row.Steps.Last()] {
			p.hasRow[row.Steps.Last()] = true
			rows = append(rows, row)
		}
	}
	return rows, reason
}

// place sets the row's case, mode and rep, going by its tags or else by the cases
// that fit its history, or else by its prompt. If it finds no single case, it returns the reason.
func (p placer) place(row *Row, cases []*suite.Case) (reason string) {
	first := row.Steps[0]
	if first.Orphan {
		return "it continues a response that is not in the recording"
	}
	id, mode := suite.ParseCaseTag(first.Case)
	if slices.ContainsFunc(first.Tools.List, func(t wire.Tool) bool { return t.Deferred }) {
		mode = suite.Deferred
	}
	row.Case, row.Mode = p.byID[id], mode
	if rep, err := strconv.ParseInt(first.Rep, 10, 32); err == nil {
		row.Rep = int(rep)
	}
	if row.Case != nil {
		return ""
	}

	opening := row.Steps.OpeningMessages()
	if cases == nil {
		cases = p.casesWithPrompt(opening)
	}
	if cases == nil {
		return p.whyNoCase(opening)
	}
	// Cases that share a prompt may differ in their host tools or their stubs.
	// Each test narrows the choice, unless it would rule out every case.
	for _, matches := range []func(*suite.Case, *Row) bool{p.hostToolsMatch, p.stubsMatch} {
		matching := lists.Filter(cases, func(c *suite.Case) bool { return matches(c, row) })
		if len(matching) > 0 {
			cases = matching
		}
	}
	if len(cases) > 1 {
		return fmt.Sprintf("cases %s and %s both have this prompt", cases[0].ID, cases[1].ID)
	}
	row.Case = cases[0]
	return ""
}

func (p placer) whyNoCase(opening []string) string {
	for _, text := range slices.Backward(opening) {
		if cases := p.withHistory[collapseSpace(text)]; cases != nil {
			return fmt.Sprintf("case %s has this prompt, but after another history", cases[0].ID)
		}
	}
	return "no case has this prompt"
}

// casesWithPrompt returns the cases whose prompt is the first of the messages.
// If there are none it tries the last message, because a harness may put
// examples or context before its question.
func (p placer) casesWithPrompt(messages []string) []*suite.Case {
	if len(messages) == 0 {
		return nil
	}
	if cases := p.byPrompt[collapseSpace(messages[0])]; cases != nil {
		return cases
	}
	return p.byPrompt[collapseSpace(messages[len(messages)-1])]
}

// hostToolsMatch reports whether the row was offered exactly the host tools that c gets.
func (p placer) hostToolsMatch(c *suite.Case, row *Row) bool {
	toolsOfCase := p.suite.Offers(suite.Row{Case: c})
	return !slices.ContainsFunc(p.suite.HostTools, func(host suite.HostTool) bool {
		caseGetsIt := slices.ContainsFunc(toolsOfCase, func(t wire.Tool) bool { return t.Name == host.Name })
		return caseGetsIt != row.Steps[0].Tools.Has(host.Name)
	})
}

// stubsMatch reports whether each result in the row starts like c's stub for
// that tool. Only the text before the stub's first placeholder is compared.
func (p placer) stubsMatch(c *suite.Case, row *Row) bool {
	return !slices.ContainsFunc(row.Trace.Calls, func(call graders.Call) bool {
		stub, _ := p.suite.Stub(c, call.Name)
		start, _, _ := strings.Cut(stub, "{{")
		return call.Answered && !strings.HasPrefix(collapseSpace(call.Result), collapseSpace(start))
	})
}

// collapseSpace turns each run of white space into one space. The same prompt
// often has different line breaks in a YAML file and in a harness's code.
func collapseSpace(s string) string { return strings.Join(strings.Fields(s), " ") }
