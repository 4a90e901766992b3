package compare

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A caseVersion identifies a case together with the wording of its prompt.
type caseVersion struct{ id, prompt string }

// rules hold the expectations and checks that every recording is graded by.
// Grading all recordings alike means that editing an expectation cannot look
// like a change in the model.
type rules struct {
	suite.Suite
	cases map[caseVersion]suite.Case
	// toolsets has an entry for each recording: a suite that holds only that recording's tools.
	toolsets []*suite.Suite
}

// loadRules takes the rules from the suite file at path or, if path is empty,
// from the last recording. In that case, a case that the last recording does not
// have takes its rules from the latest recording that does.
func loadRules(sources []*suitereport.Source, path string) (*rules, error) {
	var suites []suite.Suite
	if path != "" {
		file, err := suitereport.Load(path, sources...)
		if err != nil {
			return nil, err
		}
		suites = append(suites, file.Suite)
	} else {
		for _, src := range sources {
			suites = append(suites, src.Plan.Suite.Suite)
		}
	}
	r := &rules{Suite: suites[len(suites)-1], cases: map[caseVersion]suite.Case{}}
	for _, src := range sources {
		tools := &suite.Suite{Server: r.Server, Tools: src.Tools(), HostTools: r.HostTools}
		if src.Plan != nil {
			tools.Server = cmp.Or(r.Server, src.Plan.Suite.Server)
			tools.HostTools = src.Plan.Suite.HostTools
		}
		r.toolsets = append(r.toolsets, tools)
	}
	for _, s := range suites {
		for _, c := range s.Cases {
			r.cases[caseVersion{c.ID, c.Prompt}] = c
		}
	}
	return r, nil
}

// A gradingSuite is the suite that one recording is graded by.
type gradingSuite struct {
	suite.Suite
	// leftOut lists the ids of the recording's cases that the rules do not cover.
	leftOut []string
	// asRecorded names the cases and checks that keep their recorded expectations,
	// because the rules name a tool that this recording does not have.
	asRecorded []string
	// regraded names the cases and required checks whose recorded expectations
	// the rules changed or dropped.
	regraded []string
}

// suiteFor returns the suite to grade recording i by: the suite that it was
// recorded with, with the expectations and checks replaced by those of the rules.
func (r *rules) suiteFor(i int, src *suitereport.Source) gradingSuite {
	tools := r.toolsets[i]
	g := gradingSuite{Suite: r.Suite}
	var recordedChecks []suite.Check
	// A recording made by another harness has no plan, and so no suite of its own.
	if src.Plan != nil {
		g.Suite = src.Plan.Suite.Suite
		recordedChecks = g.Checks
	}
	cases := g.Cases
	g.Server, g.Checks = tools.Server, slices.Clone(r.Checks)
	g.NeedsTools, g.Cases = nil, nil

	for _, c := range cases {
		rule, ok := r.cases[caseVersion{c.ID, c.Prompt}]
		if !ok {
			g.leftOut = append(g.leftOut, c.ID)
			continue
		}
		c.Category, c.Why = rule.Category, rule.Why
		if src.Plan != nil && r.keepsRecordedExpect(tools, &rule, &c) {
			g.asRecorded = append(g.asRecorded, c.ID)
			c.NeedsTools = nil
		} else {
			if !sameJSON(c.Expect, rule.Expect) {
				g.regraded = append(g.regraded, c.ID)
			}
			c.Expect, c.NeedsTools = rule.Expect, r.missingTools(*tools, &rule)
		}
		g.Cases = append(g.Cases, c)
	}

	for n, check := range g.Checks {
		at := slices.IndexFunc(recordedChecks, func(recorded suite.Check) bool { return recorded.Name == check.Name })
		if at >= 0 && r.isRename(tools, check.Names(), recordedChecks[at].Names()) {
			g.Checks[n] = recordedChecks[at]
			g.Checks[n].Required = check.Required
			g.asRecorded = append(g.asRecorded, "the check "+check.Name)
		}
	}
	for _, recorded := range recordedChecks {
		kept := slices.ContainsFunc(g.Checks, func(check suite.Check) bool { return sameJSON(check, recorded) })
		if recorded.Required && !kept {
			g.regraded = append(g.regraded, "the check "+recorded.Name)
		}
	}
	return g
}

// sameJSON reports whether two values would be saved alike. It takes an empty
// list for a missing one, and ignores the spacing of a schema.
func sameJSON(a, b any) bool {
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}

// keepsRecordedExpect reports whether a case should be graded by the expectation
// that it was recorded with. That requires that the recording's tools can meet
// the recorded expectation, while the rule needs a missing or renamed tool.
func (r *rules) keepsRecordedExpect(tools *suite.Suite, rule, recorded *suite.Case) bool {
	if len(tools.MissingExpected(recorded)) > 0 {
		return false
	}
	return len(tools.MissingExpected(rule)) > 0 || r.isRename(tools, rule.Expect.Names(), recorded.Expect.Names())
}

// missingTools returns the tools whose absence from tools makes a case fail.
// If the case forbids a tool that the base does not have, only its expected tools
// count, because the base could not have called the forbidden one either.
func (r *rules) missingTools(tools suite.Suite, c *suite.Case) []string {
	tools.NeedsTools = r.NeedsTools
	if len(notIn(r.toolsets[0], c.Expect.MustNot)) > 0 {
		return tools.MissingExpected(c)
	}
	return slices.Concat(tools.MissingExpected(c), tools.MissingNeeds(c))
}

// isRename reports whether a recording seems to know a tool by another name.
// For example, the rule names "search" but the recording has no such tool; its
// own version of the rule names "find" instead; and some other recording has no "find".
func (r *rules) isRename(tools *suite.Suite, ruleNames, recordedNames []string) bool {
	isOldName := func(name string) bool {
		return tools.Has(name) && !slices.Contains(ruleNames, name) && r.recordingsWith(name) < len(r.toolsets)
	}
	return len(notIn(tools, ruleNames)) > 0 && slices.ContainsFunc(recordedNames, isOldName)
}

// recordingsWith counts the recordings that have a tool.
func (r *rules) recordingsWith(tool string) (count int) {
	for _, tools := range r.toolsets {
		if tools.Has(tool) {
			count++
		}
	}
	return count
}

// notIn returns the names that match none of the tools.
func notIn(tools *suite.Suite, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), tools.Has)
}

// noteMissingTools finds the units that the base could not have passed with the
// tools it had, so that adding a tool is not reported as an improvement.
func (r *rules) noteMissingTools(base *column, run *suitereport.Run) {
	missingByCheck := map[string][]string{}
	for _, check := range run.Suite.Checks {
		// A tool that no recording has affects all of them equally, so it is ignored.
		inNoRecording := func(name string) bool { return r.recordingsWith(name) == 0 }
		missingByCheck[check.Name] = slices.DeleteFunc(notIn(r.toolsets[0], check.Names()), inNoRecording)
	}
	for _, rows := range run.Cases() {
		if u := base.byKey[rowKey(rows[0])]; u != nil {
			u.setMissingTools(rows, missingByCheck)
		}
	}
}

// setMissingTools records the tools that the base needed to pass u. If a check
// failed and names a missing tool, u stops counting towards that check's metric.
func (u *unit) setMissingTools(rows []*suitereport.Row, missingByCheck map[string][]string) {
	missing := slices.Clone(rows[0].Case.NeedsTools)
	for _, row := range rows {
		for _, failure := range row.Failures {
			if len(missingByCheck[failure.Grader]) > 0 {
				delete(u.counts, failure.Grader)
			}
			if failure.Required {
				missing = append(missing, missingByCheck[failure.Grader]...)
			}
		}
	}
	u.missingTools = lists.SortedSet(missing)
}
