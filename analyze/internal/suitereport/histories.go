package suitereport

import (
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/graders"
	"github.com/tooltape/tooltape/internal/plan/history"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/wire"
)

// Another harness may send a case's history in one request, or play it turn by
// turn against the model. Either way, only what follows the prompt is graded.

// A stretch is a part of a conversation that may become a row.
type stretch struct {
	steps conversation.Conversation
	// earlier holds the messages of the steps that came before.
	earlier []wire.Message
	// cases are those whose history and prompt the conversation has had by the first step.
	cases []*suite.Case
}

func (s stretch) row() *Row {
	row := &Row{Steps: s.steps, Trace: graders.TraceOf(s.steps)}
	row.Trace.AddEarlier(s.earlier)
	return row
}

// stretches cuts a conversation before each step that asks the prompt of a case
// with a history. A conversation that has no such step is one stretch.
func (p placer) stretches(steps conversation.Conversation) []stretch {
	id, _ := suite.ParseCaseTag(steps[0].Case)
	tagged := p.byID[id]
	var all []stretch
	var messages []wire.Message
	for i, step := range steps {
		earlier := messages
		messages = append(messages, step.Input...)
		var cases []*suite.Case
		if asked := userTexts(step.Input); len(asked) > 0 {
			cases = p.casesAfter(messages, asked[len(asked)-1], tagged)
		}
		if i == 0 || cases != nil {
			all = append(all, stretch{earlier: earlier, cases: cases})
		}
		current := &all[len(all)-1]
		current.steps = append(current.steps, step)
		messages = append(messages, wire.Message{Role: wire.Assistant, Text: step.Turn.Text})
	}
	if tagged != nil {
		return all[len(all)-1:] // The tag says that all before the prompt is history.
	}
	return all
}

// casesAfter returns the cases with a history that fit the messages best. The
// messages end with the prompt. A conversation that is tagged can fit only its own case.
func (p placer) casesAfter(messages []wire.Message, prompt string, tagged *suite.Case) (best []*suite.Case) {
	cases := p.withHistory[prompt]
	if tagged != nil {
		return lists.Filter(cases, func(c *suite.Case) bool { return c == tagged })
	}
	bestFit := 1
	for _, c := range cases {
		switch fit := historyFit(c.History, messages); {
		case fit > bestFit:
			best, bestFit = []*suite.Case{c}, fit
		case fit == bestFit:
			best = append(best, c)
		}
	}
	return best
}

// historyFit counts the texts of a history that are among the messages. It is 0
// unless the history's user messages come just before the prompt. The other texts
// only break ties, since a model that played the history wrote its own.
func historyFit(earlier []history.Message, messages []wire.Message) (fit int) {
	var wanted, others []string
	for _, m := range earlier {
		if m.User != "" {
			wanted = append(wanted, collapseSpace(m.User))
		}
		others = append(others, m.Assistant)
		for _, call := range m.Calls {
			others = append(others, call.Result)
		}
	}
	asked := userTexts(messages)
	beforePrompt := asked[:len(asked)-1]
	if !slices.Equal(wanted, beforePrompt[max(0, len(beforePrompt)-len(wanted)):]) {
		return 0
	}
	said := map[string]bool{}
	for _, m := range messages {
		said[collapseSpace(m.Text)] = true
	}
	wasSaid := func(text string) bool { return text != "" && said[collapseSpace(text)] }
	return len(wanted) + len(lists.Filter(others, wasSaid))
}

func userTexts(messages []wire.Message) (texts []string) {
	for _, m := range messages {
		if m.Role == wire.User {
			texts = append(texts, collapseSpace(m.Text))
		}
	}
	return texts
}
