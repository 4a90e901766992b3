package suitereport

import (
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/wire"
)

// unstubbedFlag is the name of the flag for which reports also list the tools.
const unstubbedFlag = "unstubbed"

// callInTextFlag is the name of the flag about which reports also warn.
const callInTextFlag = "call_in_text"

// flags lists the things that may explain a row's grade without changing it, in
// the order in which reports show them.
var flags = []struct {
	name, meaning string
	appliesTo     func(*Run, *Row) bool
}{
	{"truncated", "the model ran out of tokens; raise --max-tokens", anyStep((*conversation.Step).Truncated)},
	{"refused", "the model or a safety filter refused", anyStep((*conversation.Step).Refused)},
	{"out_of_turns", "the model was still calling tools at the last turn; raise --max-turns", ranOutOfTurns},
	{"not_offered", "the model called a tool that it was not offered", anyStep(calledUnofferedTool)},
	{callInTextFlag, "a reply had what looks like a call in its text", anyStep(wroteCallInText)},
	{unstubbedFlag, "a call had no stub and got an empty result, which is a gap in the suite", hasUnstubbedCall},
}

// addFlags sets the Flags and Unstubbed fields of a graded row.
func (run *Run) addFlags(row *Row) {
	// Only eval answers calls with the suite's stubs, and only eval records a plan.
	if run.Plan != nil {
		for _, call := range row.Trace.Calls {
			_, hasStub := run.Suite.Stub(row.Case, call.Name)
			if !hasStub && row.Steps[call.Turn-1].Tools.Has(call.Name) {
				row.Unstubbed = append(row.Unstubbed, call.Name)
			}
		}
	}
	for _, flag := range flags {
		if flag.appliesTo(run, row) {
			row.Flags = append(row.Flags, flag.name)
		}
	}
}

// anyStep turns a test of one step into a test of a whole row.
func anyStep(test func(*conversation.Step) bool) func(*Run, *Row) bool {
	return func(_ *Run, row *Row) bool { return slices.ContainsFunc(row.Steps, test) }
}

func calledUnofferedTool(s *conversation.Step) bool {
	return slices.ContainsFunc(s.Turn.Calls, func(call wire.Call) bool { return !s.Tools.Has(call.Name) })
}

func wroteCallInText(s *conversation.Step) bool {
	return s.Turn.HasCallInText(lists.Map(s.Tools.List, func(tool wire.Tool) string { return tool.Name }))
}

// ranOutOfTurns is never true without a plan, because another harness may stop
// after the first call on purpose.
func ranOutOfTurns(run *Run, row *Row) bool {
	return run.Plan != nil && run.Plan.Settings.Answerable(row.Steps.Last().Turn).GoesOn()
}

func hasUnstubbedCall(_ *Run, row *Row) bool { return len(row.Unstubbed) > 0 }
