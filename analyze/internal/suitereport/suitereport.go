// Package suitereport grades recordings by a routing suite.
//
// [Read] gathers a recording's conversations into a [Source]. [Source.Grade]
// makes rows of them, by the recorded plan or, for the traffic of any other
// harness, by tag and prompt. [Report] then presents the rows.
package suitereport

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/graders"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A Source is a recording that is ready to be graded.
type Source struct {
	Name string
	// Plan is nil for another harness's traffic, and otherwise has a Suite.
	Plan *plan.Plan
	Log  *conversation.Log
}

// Read reads a recording, whose plan is p.
func Read(r *cassettes.Recording, p *plan.Plan) (*Source, error) {
	if p != nil && p.Suite == nil {
		return nil, fmt.Errorf("the plan in the manifest of %s has no suite", r.Name)
	}
	log, err := conversation.Read(r)
	return &Source{r.Name, p, log}, err
}

// Tools returns the server's tools or, without a plan, all that were offered.
func (src *Source) Tools() []catalog.Tool {
	if src.Plan != nil {
		return src.Plan.Suite.Tools
	}
	return Offered(src.Log.Steps)
}

// Offered returns the tools that steps offered, sorted by name and each as it
// was last offered.
func Offered(steps []*conversation.Step) []catalog.Tool {
	tools := map[string]catalog.Tool{}
	seen := map[*conversation.Toolset]bool{}
	for _, step := range slices.Backward(steps) {
		if seen[step.Tools] {
			continue
		}
		seen[step.Tools] = true
		for _, t := range step.Tools.List {
			if _, ok := tools[t.Name]; !ok && !t.Server {
				tools[t.Name] = t.Definition
			}
		}
	}
	return slices.SortedFunc(maps.Values(tools), func(a, b catalog.Tool) int { return strings.Compare(a.Name, b.Name) })
}

// Load reads a suite file and holds its tool names against the sources, in any
// one of which a name may match. It runs no server and no command.
func Load(path string, sources ...*Source) (*suite.File, error) {
	file, err := suite.Load(path)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, src := range sources {
		if len(src.Log.Steps) == 0 && src.Plan == nil {
			return nil, fmt.Errorf("%s has no model calls to grade; see `tooltape show %s`", src.Name, plain.Quote(src.Name))
		}
		for _, tool := range src.Tools() {
			names = append(names, tool.Name)
		}
		if src.Plan != nil {
			names = append(names, src.Plan.Suite.ToolNames()...)
		}
	}
	// The warnings are about stubs, which only a live run uses.
	_, problems := file.CheckNames(names)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return file, nil
}

// A Run is a source as one suite grades it.
type Run struct {
	*Source
	// Suite has the source's tools.
	Suite *suite.Suite
	// Rows are in the order of the suite's cases, then by mode and rep.
	Rows     []*Row
	Unplaced Unplaced
}

// Grade makes and grades the source's rows. If the source has a plan, each
// case of s must be one of the plan's, or it has no rows.
func (src *Source) Grade(s suite.Suite) (*Run, error) {
	s.Tools = src.Tools()
	if src.Plan == nil {
		s.Tools = slices.DeleteFunc(s.Tools, func(t catalog.Tool) bool {
			return slices.ContainsFunc(s.HostTools, func(host suite.HostTool) bool { return host.Name == t.Name })
		})
	}
	set, err := graders.New(&s)
	if err != nil {
		return nil, fmt.Errorf("the suite in %s is damaged: %w", src.Name, err)
	}
	run := &Run{Source: src, Suite: &s}
	if src.Plan != nil {
		run.planRows()
	} else if err := run.placeRows(); err != nil {
		return nil, err
	}
	run.sortRows()
	for _, row := range run.Rows {
		if row.Status != "" {
			continue
		}
		if failure := row.Steps.Last().Failure(); failure != "" {
			row.Status, row.Problem = Error, failure
			continue
		}
		row.Status, row.Grade = Fail, set.Grade(row.Case, row.Mode, row.Trace)
		if row.Metrics[suite.MetricPass] {
			row.Status = Pass
		}
		run.flag(row)
	}
	return run, nil
}

func (run *Run) sortRows() {
	place := make(map[string]int, len(run.Suite.Cases))
	for i, c := range run.Suite.Cases {
		place[c.ID] = i
	}
	slices.SortStableFunc(run.Rows, func(a, b *Row) int {
		if a.Case != b.Case {
			return place[a.Case.ID] - place[b.Case.ID]
		}
		return strings.Compare(string(b.Mode), string(a.Mode)) // eager first
	})
}

// Grade grades a recording by the suite at path or, if that is empty, by its own.
func Grade(r *cassettes.Recording, p *plan.Plan, path string) (*Run, *Regrading, error) {
	src, err := Read(r, p)
	if err != nil {
		return nil, nil, err
	}
	if path == "" {
		run, err := src.Grade(p.Suite.Suite)
		return run, nil, err
	}
	file, err := Load(path, src)
	if err != nil {
		return nil, nil, err
	}
	if p != nil {
		return src.regrade(file)
	}
	run, err := src.Grade(file.Suite)
	return run, nil, err
}
