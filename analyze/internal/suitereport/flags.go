package suitereport

import (
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/internal/wire"
)

// The flags.
const (
	truncated  = "truncated"
	refused    = "refused"
	outOfTurns = "out_of_turns"
	notOffered = "not_offered"
	unstubbed  = "unstubbed"
)

// flagMeanings lists the flags in the order in which they are shown.
var flagMeanings = []struct{ flag, meaning string }{
	{truncated, "the model ran out of tokens; raise --max-tokens"},
	{refused, "the model or a safety filter refused"},
	{outOfTurns, "the model was still calling tools at the last turn; raise --max-turns"},
	{notOffered, "the model called a tool that it was not offered"},
	{unstubbed, "a call had no stub and got an empty result, which is a gap in the suite"},
}

// flag notes what may explain a row's grade without being part of it.
func (run *Run) flag(row *Row) {
	note := func(flag string, applies func(*conversation.Step) bool) {
		if slices.ContainsFunc(row.Steps, applies) {
			row.Flags = append(row.Flags, flag)
		}
	}
	note(truncated, func(s *conversation.Step) bool { return s.Turn.Stop == wire.StopLength })
	note(refused, func(s *conversation.Step) bool { return s.Turn.Stop == wire.StopRefusal || s.Turn.Refusal != "" })
	// Another harness may stop at the first call by design, and has no stubs.
	note(outOfTurns, func(s *conversation.Step) bool { return run.Plan != nil && s == row.Steps.Last() && s.Turn.GoesOn() })
	note(notOffered, func(s *conversation.Step) bool {
		return slices.ContainsFunc(s.Turn.Calls, func(c wire.Call) bool { return !s.Tools.Has(c.Name) })
	})
	if run.Plan == nil {
		return
	}
	for _, call := range row.Trace.Calls {
		if _, ok := run.Suite.Stub(row.Case, call.Name); !ok && row.Steps[call.Turn-1].Tools.Has(call.Name) {
			row.Unstubbed = append(row.Unstubbed, call.Name)
		}
	}
	if len(row.Unstubbed) > 0 {
		row.Flags = append(row.Flags, unstubbed)
	}
}
