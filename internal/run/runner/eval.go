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
	"github.com/tooltape/tooltape/internal/wire"
)

// EvalOptions are the flags that only eval has. A zero value means that the flag
// was not given.
type EvalOptions struct {
	Suite          *suite.File
	Root           string
	Cases          []string
	Modes          []suite.Mode
	Reps, MaxTurns int
	// Others, Counts and Seed describe a crowd.
	Others []suite.Other
	Counts []suite.Count
	Seed   *int
}

// These apply if the flags, the cassette and the suite all leave them unset.
const (
	DefaultReps     = 3
	DefaultMaxTurns = 5
)

// Eval runs a suite.
func Eval(ctx context.Context, o Options, eo EvalOptions) (*cassettes.Recording, error) {
	defaults := plan.Settings{API: eo.Suite.Defaults.API, Model: eo.Suite.Defaults.Model}
	return run(ctx, o, defaults, func(j *job) error { return j.addSuite(ctx, eo) })
}

// addSuite asks the suite's server for its tools, and gives the job its plan and rows.
func (j *job) addSuite(ctx context.Context, eo EvalOptions) error {
	if j.past.plan.Sweep != nil {
		return fmt.Errorf("%s holds a sweep; continue it with `tooltape sweep`, or name another cassette", j.Cassette)
	}
	past := cmp.Or(j.past.plan.Suite, new(plan.Suite))
	requested, err := j.requestedRows(eo, past)
	if err != nil {
		return err
	}
	allRows := eo.Suite.Suite.Rows(slices.Concat(past.Selections, requested)...)
	if j.keepsEarlierRows && len(allRows) > len(eo.Suite.Suite.Rows(requested...)) {
		j.keepRevisionForOtherRows()
	}
	current, warnings, err := mcp.Resolve(ctx, eo.Suite, eo.Root, j.plan.Settings.Revision)
	if ctx.Err() != nil {
		return errInterrupted
	}
	if err != nil {
		return err
	}
	for _, warning := range slices.Concat(warnings, eo.Suite.Placeholders) {
		note(j.Notes, "warning: %s", warning)
	}
	current.Crowd, err = j.crowd(ctx, eo, current, past.Crowd)
	if err != nil {
		return err
	}
	if err := checkCounts(current, eo.Counts); err != nil {
		return err
	}

	maxTurns := cmp.Or(eo.MaxTurns, past.MaxTurns, eo.Suite.Defaults.MaxTurns, DefaultMaxTurns)
	j.rowNoun, j.plan.Suite = "row", &plan.Suite{Suite: *current, MaxTurns: maxTurns}
	if j.past.plan.Suite != nil {
		for _, c := range slices.Concat(changes.Suites(&past.Suite, current), changes.Crowds(past.Crowd, current.Crowd)) {
			j.contentChanges = append(j.contentChanges, c.String())
		}
	}
	// Raising --max-turns is not a change, because it only adds requests.
	if maxTurns < past.MaxTurns {
		j.contentChanges = append(j.contentChanges, change("--max-turns", fmt.Sprint(past.MaxTurns), fmt.Sprint(maxTurns)))
	}
	j.addSuiteRows(fitCounts(current, past.Selections), fitCounts(current, requested))
	j.noteRevision()
	j.warnOfLongLists()
	return nil
}

// withoutGrading returns a copy of s that has only what affects requests.
func withoutGrading(s suite.Suite) suite.Suite {
	s.Checks, s.NeedsTools, s.Cases = nil, nil, slices.Clone(s.Cases)
	for i, c := range s.Cases {
		s.Cases[i] = suite.Case{ID: c.ID, History: c.History, Prompt: c.Prompt, Stubs: c.Stubs, HostTools: c.HostTools}
	}
	return s
}

// requestedRows returns the rows that the flags select. Without --cases, --modes,
// --counts or --reps, these are all the rows of earlier runs, plus the suite's other cases.
func (j *job) requestedRows(eo EvalOptions, past *plan.Suite) ([]suite.Selection, error) {
	s := &eo.Suite.Suite
	usual := usualSelection(eo.Suite, past)
	ids, err := s.SelectCases(eo.Cases)
	if err != nil {
		return nil, err
	}
	if j.Offline && len(eo.Cases) == 0 {
		// If the recording skipped some cases on purpose, skip them again. A case
		// that was added to the suite afterwards is still required.
		skipped := past.ByID()
		for _, id := range usual.Cases {
			delete(skipped, id)
		}
		ids = slices.DeleteFunc(ids, func(id string) bool { return skipped[id] != nil })
	}
	requested := []suite.Selection{{Modes: usual.Modes, Reps: cmp.Or(eo.Reps, usual.Reps), Cases: ids, Counts: usualCounts(eo, past, usual)}}
	if len(eo.Modes) > 0 {
		requested[0].Modes = eo.Modes
	}
	if len(eo.Counts) > 0 {
		requested[0].Counts = append([]suite.Count{suite.Alone}, eo.Counts...)
	}
	if len(eo.Modes) == 0 && len(eo.Cases) == 0 && len(eo.Counts) == 0 && eo.Reps == 0 {
		requested = slices.Concat(past.Selections, requested)
	}

	for _, selection := range requested {
		if slices.Contains(selection.Modes, suite.Deferred) && !j.endpoint.api.Search {
			return nil, errors.New("the deferred mode needs a provider's tool search: use --api responses, --api anthropic or --modes eager")
		}
	}
	if err := s.CheckSize(slices.Concat(past.Selections, requested)...); err != nil {
		return nil, fmt.Errorf("%w; lower --reps, or choose fewer --cases", err)
	}
	if len(s.Rows(requested...)) == 0 {
		return nil, fmt.Errorf("%s has none of the cases in %s; to record them, run this command without --offline", j.Cassette, eo.Suite.Path)
	}
	return requested, nil
}

// usualSelection returns the modes and reps to use if the flags give none. They
// come from the earlier run that had the most cases, or else from the suite. So
// running one case with --reps 20 does not make 20 the default for all cases.
func usualSelection(file *suite.File, past *plan.Suite) suite.Selection {
	usual := suite.Selection{Modes: file.Defaults.Modes, Reps: cmp.Or(file.Defaults.Reps, DefaultReps)}
	if len(usual.Modes) == 0 {
		usual.Modes = []suite.Mode{suite.Eager}
	}
	for _, earlier := range past.Selections {
		if len(earlier.Cases) >= len(usual.Cases) {
			usual = earlier
		}
	}
	return usual
}

// addSuiteRows adds the rows of earlier runs and the requested rows to the job.
// Only the requested rows are selected.
func (j *job) addSuiteRows(earlier, requested []suite.Selection) {
	s := j.plan.Suite
	if j.keepsEarlierRows {
		s.Selections = slices.Clone(earlier)
	}
	// Leave out a selection that adds no row, so that repeating a command does
	// not change the manifest.
	for _, selection := range requested {
		extended := append(s.Selections, selection)
		if len(s.Rows(extended...)) > len(s.Planned()) {
			s.Selections = extended
		}
	}
	selected := map[suite.Row]bool{}
	for _, r := range s.Rows(requested...) {
		selected[r] = true
	}
	for _, r := range s.Planned() {
		j.rows = append(j.rows, suiteRow(&j.plan, r, selected[r]))
	}
}

// suiteRow returns the conversation for one row of a plan's suite.
func suiteRow(p *plan.Plan, r suite.Row, selected bool) *row {
	advice := "`tooltape lint` on the suite finds tools that providers reject. If the prompt is at fault, reword it or leave it out with --cases."
	if r.Mode == suite.Deferred {
		advice = "If the model has no tool search, use --modes eager."
	}
	setting := string(r.Mode)
	if r.Count != suite.Alone {
		setting += ", " + r.Count.String()
		advice = "If the list is too long for the model, lower --counts. `tooltape lint` on the other servers finds tools that providers reject."
	}
	return &row{
		tags:       tags{r.CaseTag(), r.RepTag()},
		label:      fmt.Sprintf("%s (%s, rep %d)", r.Case.ID, setting, r.Rep),
		subject:    r.Case.ID,
		advice:     advice,
		selected:   selected,
		cacheGroup: r, // each row is a group of its own, so any rows can run in parallel
		settings:   &p.Settings,
		maxTurns:   p.Suite.MaxTurns,
		opening: func() *request.Conversation {
			return &request.Conversation{System: p.SystemPrompt(r), History: r.Case.History, Prompt: r.Case.Prompt, Tools: p.Suite.Offers(r)}
		},
		toolResult: func(tool string, earlierCalls int) string {
			text, _ := p.Suite.Result(r.Case, tool, earlierCalls)
			return text
		},
	}
}

// warnOfLongLists warns if a selected row offers more tools than OpenAI's Chat takes.
func (j *job) warnOfLongLists() {
	if j.Offline || j.endpoint.api.Dialect != wire.Chat {
		return
	}
	mostTools, seen := 0, map[string]bool{}
	for _, r := range j.rows {
		if r.selected && !seen[r.caseTag] { // a case's reps have lists of one length
			seen[r.caseTag] = true
			mostTools = max(mostTools, len(r.opening().Tools))
		}
	}
	j.warnAboveChatLimit(mostTools)
}
