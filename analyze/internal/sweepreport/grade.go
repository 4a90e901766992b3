package sweepreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/arguments"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/withhold"
	"github.com/tooltape/tooltape/internal/wire"
)

// grade decides the outcome of one item from the exchange that asked it.
func (s *Sweep) grade(key sweep.Item, e *cassettes.Exchange, turn wire.Turn, checker *arguments.Checker) Item {
	layout, tools := s.grid.Layout(key), s.grid.Tools(key)
	it := Item{
		Key: key, Target: s.shownName(key.Target), Position: layout.Target, Query: s.shownText(layout.Query),
		Reply: s.excerpt(cmp.Or(turn.Text, turn.Refusal)),
		Usage: turn.Usage, Duration: e.Response.Duration, Run: e.Run,
	}
	switch {
	case turn.Rejected:
		it.Outcome, it.Failure = MalformedCall, s.excerpt(turn.Error)
	case turn.Failure() != "":
		it.Outcome, it.Failure = Error, s.whyNoAnswer(e.Response, turn)
	case turn.Stop == wire.StopLength && !finishedToolName(turn.Calls, layout.Names):
		it.Outcome = Truncated
	case len(turn.Calls) == 0:
		it.Outcome = NoCall
		it.CallInText = turn.HasCallInText(layout.Names)
	default:
		call := turn.Calls[0]
		i := slices.Index(layout.Names, call.Name)
		it.Outcome = outcomeOfPick(i, layout)
		it.Pick = s.excerpt(call.Name)
		if it.Outcome != Hallucinated {
			it.Pick = s.shownName(layout.Names[i])
			it.BadArguments = s.excerpt(checker.Problem(tools[i].Parameters, call.Arguments))
		}
	}
	s.keepForTranscript(&it, tools, turn)
	return it
}

// outcomeOfPick grades a call to the tool at index i of the list, where -1
// means a tool that is not in it.
func outcomeOfPick(i int, layout sweep.Layout) Outcome {
	switch {
	case i < 0:
		return Hallucinated
	case i == layout.Target:
		return Correct
	case slices.Contains(layout.Neighbours, i):
		return WrongNeighbour
	}
	return WrongFiller
}

// finishedToolName reports whether the model wrote the whole name of its first
// call before it ran out of tokens. A name that was cut off, such as "get_fore",
// must not be graded as a tool that the model made up.
func finishedToolName(calls []wire.Call, offered []string) bool {
	if len(calls) == 0 {
		return false
	}
	startsAnOfferedName := slices.ContainsFunc(offered, func(name string) bool { return strings.HasPrefix(name, calls[0].Name) })
	return slices.Contains(offered, calls[0].Name) || !startsAnOfferedName
}

// shownName returns a tool's name, or its alias if the catalog is private.
func (s *Sweep) shownName(tool string) string {
	if s.Withheld {
		return s.grid.Alias(tool)
	}
	return tool
}

// shownText returns text, or a placeholder if the catalog is private.
func (s *Sweep) shownText(text string) string {
	if s.Withheld {
		return withhold.Hide(text)
	}
	return text
}

// excerpt returns the start of text, made safe to show. It makes a copy, because
// a substring would keep the whole response body in memory.
func (s *Sweep) excerpt(text string) string {
	const maxBytes = 300
	if len(text) > maxBytes {
		text = strings.ToValidUTF8(text[:maxBytes], "") + "…"
	}
	return s.shownText(strings.Clone(text))
}

// whyNoAnswer describes a failed exchange. The HTTP status and the cause of a
// cut are not private, so they are shown even when the message is withheld.
func (s *Sweep) whyNoAnswer(r cassettes.Response, turn wire.Turn) string {
	reason := s.excerpt(turn.Failure())
	switch {
	case s.Withheld && r.Cut != "":
		return fmt.Sprintf("cut short (%s)", r.Cut)
	case r.Status >= 400 && !strings.Contains(reason, fmt.Sprint(r.Status)):
		return fmt.Sprintf("HTTP %d: %s", r.Status, reason)
	}
	return reason
}
