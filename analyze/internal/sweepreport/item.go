package sweepreport

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tooltape/tooltape/analyze/internal/arguments"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/withhold"
	"github.com/tooltape/tooltape/internal/wire"
)

// An Outcome is the grade of an item. The name of the first call decides it.
type Outcome string

// The outcomes.
const (
	Correct        Outcome = "correct"
	WrongNeighbour Outcome = "wrong_neighbour"
	WrongFiller    Outcome = "wrong_filler"
	Hallucinated   Outcome = "hallucinated"   // a tool that was not offered
	MalformedCall  Outcome = "malformed_call" // the provider rejected the model's call
	NoCall         Outcome = "no_call"
	Truncated      Outcome = "truncated" // out of tokens before a call
	Error          Outcome = "error"     // no answer
)

// allOutcomes lists the outcomes in the order in which reports show them.
var allOutcomes = []Outcome{Correct, WrongNeighbour, WrongFiller, Hallucinated, MalformedCall, NoCall, Truncated, Error}

// An Item is one graded request. Apart from Key, all its text is fit to show.
type Item struct {
	// Key pairs the item with its like in another sweep. It holds the target's
	// true name, so it is never shown.
	Key     sweep.Item
	Outcome Outcome

	Target     string // the right tool's name, or its alias
	Neighbours []string
	Position   int // of the target in the list, from 0
	Query      string

	Pick      string // the tool called first
	Arguments string // the start of that call's arguments
	Reply     string // the start of the model's text
	Failure   string // why there was no answer, or why the call was rejected
	// BadArguments says how the call's arguments break the tool's schema.
	BadArguments string
	// CallInText marks a reply without a call that seems to spell one out.
	CallInText bool

	Usage    wire.Usage
	Duration time.Duration
	Run      int

	cluster int
}

// Answered reports whether the model gave an answer, right or wrong.
func (it *Item) Answered() bool { return it.Outcome != "" && it.Outcome != Error }

// called reports whether the model called a tool, right or wrong.
func (it *Item) called() bool {
	return it.Answered() && it.Outcome != NoCall && it.Outcome != Truncated
}

// Case is the item's case tag, with the target as it may be shown.
func (it *Item) Case() string {
	shown := it.Key
	shown.Target = it.Target
	return shown.Case()
}

// Reason says in a line what went wrong, or is empty for a correct item.
func (it *Item) Reason() string {
	switch it.Outcome {
	case WrongNeighbour, WrongFiller:
		return "picked " + it.Pick
	case Hallucinated:
		return "picked " + it.Pick + ", which was not offered"
	case MalformedCall:
		return "the provider rejected the call: " + it.Failure
	case NoCall:
		return "replied: " + cmp.Or(it.Reply, "(nothing)")
	case Truncated:
		return strings.TrimSuffix("ran out of tokens: "+it.Reply, ": ")
	}
	return it.Failure
}

func (s *Sweep) grade(key sweep.Item, e *cassettes.Exchange, turn wire.Turn, checker *arguments.Checker) Item {
	layout := s.grid.Layout(key)
	it := Item{
		Key: key, Target: s.name(key.Target), Position: layout.Target, Query: s.shown(layout.Query),
		Reply: s.excerpt(cmp.Or(turn.Text, turn.Refusal)),
		Usage: turn.Usage, Duration: e.Response.Duration, Run: e.Run,
	}
	for _, i := range layout.Neighbours {
		it.Neighbours = append(it.Neighbours, s.name(layout.Names[i]))
	}
	switch {
	case turn.Rejected:
		it.Outcome, it.Failure = MalformedCall, s.excerpt(turn.Error)
	case turn.Failure() != "":
		it.Outcome, it.Failure = Error, s.failure(e.Response, turn)
	case turn.Stop == wire.StopLength && !named(turn.Calls, layout.Names):
		it.Outcome = Truncated
	case len(turn.Calls) == 0:
		it.Outcome, it.CallInText = NoCall, spellsOutCall(cmp.Or(strings.TrimSpace(turn.Text), turn.Reasoning), layout.Names)
	default:
		call := turn.Calls[0]
		it.Outcome, it.Pick, it.Arguments = Hallucinated, s.excerpt(call.Name), s.excerpt(call.Arguments)
		if i := slices.Index(layout.Names, call.Name); i >= 0 {
			it.Outcome, it.Pick = outcomeOfPick(i, layout), s.name(layout.Names[i])
			it.BadArguments = s.excerpt(checker.Problem(s.grid.Tools(key)[i].Parameters, call.Arguments))
		}
	}
	return it
}

func outcomeOfPick(i int, layout sweep.Layout) Outcome {
	switch {
	case i == layout.Target:
		return Correct
	case slices.Contains(layout.Neighbours, i):
		return WrongNeighbour
	}
	return WrongFiller
}

// named reports whether a turn that ran out of tokens got to the end of a
// tool's name, as it is not the model's fault if it did not.
func named(calls []wire.Call, offered []string) bool {
	return len(calls) > 0 && (slices.Contains(offered, calls[0].Name) ||
		!slices.ContainsFunc(offered, func(name string) bool { return strings.HasPrefix(name, calls[0].Name) }))
}

// callSyntax matches the markers with which chat templates open a tool call,
// and a call as bare JSON.
var callSyntax = regexp.MustCompile(`(?s)<\|?(tool_call|function_call|python_tag|function=|invoke )|\[TOOL_CALLS\]|tool▁call|` +
	`"name"\s*:\s*"[^"]+"\s*,\s*"(arguments|parameters|input)"\s*:`)

func spellsOutCall(text string, offered []string) bool {
	return callSyntax.MatchString(text) || slices.ContainsFunc(offered, func(name string) bool {
		_, after, found := strings.Cut(text, name)
		return found && (strings.HasPrefix(after, "(") || strings.HasPrefix(after, "{"))
	})
}

func (s *Sweep) name(tool string) string {
	if s.Withheld {
		return s.grid.Alias(tool)
	}
	return tool
}

func (s *Sweep) shown(text string) string {
	if s.Withheld {
		return withhold.Hide(text)
	}
	return text
}

// excerpt copies the start of text, so that an item does not keep a body alive.
func (s *Sweep) excerpt(text string) string {
	const most = 300
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return s.shown(strings.Clone(text))
}

func (s *Sweep) failure(r cassettes.Response, turn wire.Turn) string {
	reason := s.excerpt(turn.Failure())
	switch {
	case s.Withheld && r.Cut != "":
		return fmt.Sprintf("cut short (%s)", r.Cut)
	case r.Status >= 400 && !strings.Contains(reason, fmt.Sprint(r.Status)):
		return fmt.Sprintf("HTTP %d: %s", r.Status, reason)
	}
	return reason
}
