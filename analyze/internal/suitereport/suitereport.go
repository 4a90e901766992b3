// Package suitereport grades recordings by a routing suite, and reports the grades.
//
// [Read] gathers a recording's conversations into a [Source]. [Source.Grade]
// assigns them to the suite's cases and grades them, which gives a [Run] with
// one [Row] for each conversation. A recording made by eval has a plan that
// says which rows to expect. Any other recording is assigned to cases by its
// tags and prompts. [Run.Report] then presents the rows.
package suitereport

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// Grade grades a recording by the suite at path. If path is empty it uses the
// suite in the recording's plan p, which must then not be nil.
func Grade(r *cassettes.Recording, p *plan.Plan, path string) (*Run, error) {
	src, err := Read(r, p)
	if err != nil {
		return nil, err
	}
	if path == "" {
		return src.Grade(p.Suite.Suite)
	}
	file, err := Load(path, src)
	if err != nil {
		return nil, err
	}
	if p != nil {
		return src.regrade(file)
	}
	return src.Grade(file.Suite)
}

// A Source is a recording that is ready to be graded.
type Source struct {
	Name string
	// Plan is nil if eval did not make the recording. Otherwise it has a Suite.
	Plan *plan.Plan
	Log  *conversation.Log
}

// Read reads the conversations of a recording. Its plan p may be nil.
func Read(r *cassettes.Recording, p *plan.Plan) (*Source, error) {
	if p != nil && p.Blame != nil {
		return nil, fmt.Errorf("%s holds an inquiry, which `tooltape blame BASE OTHER --offline` reports on", r.Name)
	}
	if p != nil && p.Suite == nil {
		return nil, fmt.Errorf("the plan in the manifest of %s has no suite", r.Name)
	}
	log, err := conversation.Read(r)
	return &Source{Name: r.Name, Plan: p, Log: log}, err
}

// Tools returns the server's tools as the plan lists them. Without a plan, it
// returns every tool that a request offered.
func (src *Source) Tools() []catalog.Tool {
	if src.Plan != nil {
		return src.Plan.Suite.Tools
	}
	return Offered(src.Log.Steps)
}

// Offered returns the tools that the steps offered, sorted by name. If a tool's
// definition changed between steps, the last one is used. Tools that the
// provider runs itself are left out.
func Offered(steps []*conversation.Step) []catalog.Tool {
	tools := map[string]catalog.Tool{}
	seen := map[*conversation.Toolset]bool{}
	for _, step := range slices.Backward(steps) {
		if seen[step.Tools] {
			continue
		}
		seen[step.Tools] = true
		for _, t := range step.Tools.List {
			if _, found := tools[t.Name]; !found && !t.Server {
				tools[t.Name] = t.Definition
			}
		}
	}
	return slices.SortedFunc(maps.Values(tools), func(a, b catalog.Tool) int { return strings.Compare(a.Name, b.Name) })
}

// Load reads a suite file, and checks that each tool name in it matches a tool
// of at least one source. It starts no server and runs no command.
func Load(path string, sources ...*Source) (*suite.File, error) {
	file, err := suite.Load(path)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, src := range sources {
		if len(src.Log.Steps) == 0 && src.Plan == nil {
			err := fmt.Errorf("%s has no model calls to grade", src.Name)
			return nil, exitcode.WithHint(err, "see `tooltape show "+plain.Quote(src.Name)+"`")
		}
		for _, tool := range src.Tools() {
			names = append(names, tool.Name)
		}
		if src.Plan != nil {
			names = append(names, src.Plan.Suite.ToolNames()...)
		}
	}
	// The warnings are dropped because they are about stubs, which only a live run uses.
	_, problems := file.CheckNames(names)
	return file, problems.Err()
}
