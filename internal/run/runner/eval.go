package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/mcp"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/run/runner/request"
)

// EvalOptions are the flags that only a suite has. What is zero was not given.
type EvalOptions struct {
	Suite          *suite.File
	Root           string
	Cases          []string
	Modes          []suite.Mode
	Reps, MaxTurns int
}

// What a suite gets that sets no defaults of its own.
const (
	DefaultReps     = 3
	DefaultMaxTurns = 5
)

// Eval runs a suite.
func Eval(ctx context.Context, o Options, eo EvalOptions) (*cassettes.Recording, error) {
	defaults := eo.Suite.Defaults
	r, err := begin(o, plan.Settings{API: defaults.API, Model: defaults.Model})
	if err != nil {
		return nil, err
	}
	if r.past.Sweep != nil {
		return nil, fmt.Errorf("%s holds a sweep; continue it with `tooltape sweep`, or name another cassette", o.Cassette)
	}
	past := cmp.Or(r.past.Suite, new(plan.Suite))
	asked, err := r.selections(eo, past)
	if err != nil {
		return nil, err
	}
	today, warnings, err := mcp.Resolve(ctx, eo.Suite, eo.Root)
	if ctx.Err() != nil {
		return nil, errInterrupted
	}
	if err != nil {
		return nil, err
	}
	for _, w := range warnings {
		note(o.Notes, "warning: %s", w)
	}

	r.unit, r.maxTurns = "row", cmp.Or(eo.MaxTurns, past.MaxTurns, defaults.MaxTurns, DefaultMaxTurns)
	r.plan.Suite = &plan.Suite{Suite: *today, MaxTurns: r.maxTurns}
	if r.plan.Fingerprint, err = fingerprint(r.plan.Settings, withoutGrading(*today)); err != nil {
		return nil, err
	}
	if r.past.Suite != nil {
		for _, c := range changes.Suites(&past.Suite, today) {
			r.changes = append(r.changes, c.String())
		}
	}
	if r.maxTurns < past.MaxTurns { // more turns only add requests
		r.changes = append(r.changes, change("--max-turns", fmt.Sprint(past.MaxTurns), fmt.Sprint(r.maxTurns)))
	}
	r.planRows(past.Selections, asked)
	return r.execute(ctx)
}

// withoutGrading returns the part of s that shapes requests.
func withoutGrading(s suite.Suite) suite.Suite {
	s.Checks, s.NeedsTools, s.Cases = nil, nil, slices.Clone(s.Cases)
	for i, c := range s.Cases {
		s.Cases[i] = suite.Case{ID: c.ID, Prompt: c.Prompt, Stubs: c.Stubs, HostTools: c.HostTools}
	}
	return s
}

// selections returns the rows that this run asks for. With no flag, they are
// all that were planned before, and the suite's other cases.
func (r *run) selections(eo EvalOptions, past *plan.Suite) ([]suite.Selection, error) {
	usual := suite.Selection{Modes: eo.Suite.Defaults.Modes, Reps: cmp.Or(eo.Suite.Defaults.Reps, DefaultReps)}
	if len(usual.Modes) == 0 {
		usual.Modes = []suite.Mode{suite.Eager}
	}
	// A closer look at a few cases should not become the rule for them all.
	for _, s := range past.Selections {
		if len(s.Cases) >= len(usual.Cases) {
			usual = s
		}
	}
	ids, err := eo.Suite.Suite.SelectCases(eo.Cases)
	if err != nil {
		return nil, err
	}
	if r.Offline && len(eo.Cases) == 0 {
		// The recording was not meant to answer the cases that it left out.
		leftOut := past.ByID()
		for _, id := range usual.Cases {
			delete(leftOut, id)
		}
		ids = slices.DeleteFunc(ids, func(id string) bool { return leftOut[id] != nil })
	}
	asked := []suite.Selection{{Modes: usual.Modes, Reps: cmp.Or(eo.Reps, usual.Reps), Cases: ids}}
	if len(eo.Modes) > 0 {
		asked[0].Modes = eo.Modes
	}
	if len(eo.Modes) == 0 && len(eo.Cases) == 0 && eo.Reps == 0 {
		asked = slices.Concat(past.Selections, asked)
	}
	for _, s := range asked {
		if slices.Contains(s.Modes, suite.Deferred) && !r.api.Search {
			return nil, errors.New("the deferred mode needs a provider's tool search: use --api responses, --api anthropic or --modes eager")
		}
	}
	if err := eo.Suite.Suite.CheckSize(slices.Concat(past.Selections, asked)...); err != nil {
		return nil, fmt.Errorf("%w; lower --reps, or choose fewer --cases", err)
	}
	if len(eo.Suite.Suite.Rows(asked...)) == 0 {
		return nil, fmt.Errorf("%s has none of the cases in %s; to record them, run this command without --offline", r.Cassette, eo.Suite.Path)
	}
	return asked, nil
}

// planRows plans the rows asked for together with those of earlier runs.
func (r *run) planRows(earlier, asked []suite.Selection) {
	s := r.plan.Suite
	if r.carryOn {
		s.Selections = slices.Clone(earlier)
	}
	for _, selection := range asked {
		if more := append(s.Selections, selection); len(s.Rows(more...)) > len(s.Planned()) {
			s.Selections = more
		}
	}
	chosen := map[suite.Row]bool{}
	for _, sr := range s.Rows(asked...) {
		chosen[sr] = true
	}
	for _, sr := range s.Planned() {
		next := &row{
			tags:    tags{sr.CaseTag(), sr.RepTag()},
			label:   fmt.Sprintf("%s (%s, rep %d)", sr.Case.ID, sr.Mode, sr.Rep),
			subject: sr.Case.ID, batch: sr, chosen: chosen[sr],
			advice: "`tooltape lint` on the suite finds tools that providers reject. If the prompt is at fault, reword it or leave it out with --cases.",
			open: func() *request.Conversation {
				return &request.Conversation{System: s.SystemPrompt(sr), Prompt: sr.Case.Prompt, Tools: s.Offers(sr)}
			},
			result: func(tool string, n int) string {
				text, _ := s.Result(sr.Case, tool, n)
				return text
			},
		}
		if sr.Mode == suite.Deferred {
			next.advice = "If the model has no tool search, use --modes eager."
		}
		r.rows = append(r.rows, next)
	}
}
