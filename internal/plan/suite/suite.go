// Package suite describes routing suites: prompts, and what a model should do
// with a server's tools when it is given them.
//
// [Load] reads a [File] and runs nothing. Package mcp then asks the server for
// its tools, which gives the [Suite] that a cassette's manifest holds. A
// Suite's methods are pure, so the runner and the analyzer agree on every
// request and every result.
package suite

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/tooltape/tooltape/catalog"
)

// A Suite is all that shapes a suite's requests and grades. It holds no
// command, URL, environment or header, and its JSON is part of the cassette
// format.
type Suite struct {
	// Server is the name before the slash in server/tool.
	Server       string `json:"server,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	// Tools are the server's, sorted by name.
	Tools []catalog.Tool `json:"tools,omitempty"`

	System    map[Mode]string `json:"system,omitempty"`
	HostTools []HostTool      `json:"host_tools,omitempty"`
	// Stubs maps a tool's name or a glob to its result.
	Stubs  map[string]string `json:"stubs,omitempty"`
	Append []Append          `json:"append,omitempty"`
	// Ref is the form of a result's ref, with {{n}} for the part that varies.
	Ref        string   `json:"ref,omitempty"`
	NeedsTools []string `json:"needs_tools,omitempty"`
	Checks     []Check  `json:"checks,omitempty"`
	Cases      []Case   `json:"cases"`
}

// A HostTool belongs to the application and not to the server.
type HostTool struct {
	catalog.Tool
	// Optional tools are offered only to the cases that name them.
	Optional bool `json:"optional,omitempty"`
}

// An Append is text that the server adds to the results of some tools.
type Append struct {
	Tools []string `json:"tools"`
	Text  string   `json:"text"`
}

// A Case is a prompt and what should come of it.
type Case struct {
	ID         string            `json:"id"`
	Category   string            `json:"category,omitempty"`
	Prompt     string            `json:"prompt"`
	Why        string            `json:"why,omitempty"`
	Expect     Expect            `json:"expect,omitzero"`
	Stubs      map[string]string `json:"stubs,omitempty"`
	HostTools  []string          `json:"host_tools,omitempty"`
	NeedsTools []string          `json:"needs_tools,omitempty"`
}

// An Expect says which calls are right. Its names are for [Suite.Match], and
// an empty list asks nothing.
type Expect struct {
	First   []string `json:"first,omitempty"`    // the first call is one of these
	Must    []string `json:"must,omitempty"`     // each is called
	AnyOf   []string `json:"any_of,omitempty"`   // at least one is called
	MustNot []string `json:"must_not,omitempty"` // none is called
	// Arguments maps a tool to a JSON Schema that some call of it meets.
	Arguments map[string]json.RawMessage `json:"arguments,omitempty"`
}

// Names returns every tool name and glob in e.
func (e Expect) Names() []string {
	return slices.Concat(e.First, e.Must, e.AnyOf, e.MustNot, slices.Sorted(maps.Keys(e.Arguments)))
}

// A Check is a metric of the suite's own. It holds when every grader that it
// sets holds, and it sets at least one.
type Check struct {
	Name string `json:"name"`
	// Required makes the check part of pass.
	Required bool `json:"required,omitempty"`
	// When is an expression over [Env]. Rows for which it is false are not counted.
	When string `json:"when,omitempty"`

	Refs    *Refs     `json:"refs,omitempty"`
	Forbid  *Patterns `json:"forbid,omitempty"`
	Require *Patterns `json:"require,omitempty"`
	Expr    string    `json:"expr,omitempty"`
}

// Names returns every tool name and glob in c, those in its expressions too.
func (c Check) Names() (names []string) {
	if c.Refs != nil {
		names = append(names, c.Refs.Tool)
	}
	for _, p := range []*Patterns{c.Forbid, c.Require} {
		if p != nil {
			names = append(names, slices.Sorted(maps.Keys(p.Arguments))...)
		}
	}
	for _, l := range slices.Concat(literals(c.When), literals(c.Expr)) {
		if l.Of == "name" {
			names = append(names, l.Value)
		}
	}
	return names
}

// Refs says where a call passes the refs that results handed out.
type Refs struct {
	Tool     string `json:"tool"`
	Argument string `json:"argument"` // a JSONPath into the arguments
}

// Patterns are regular expressions over the assistant's text and, by tool,
// over the arguments of calls.
type Patterns struct {
	Text      string            `json:"text,omitempty"`
	Arguments map[string]string `json:"arguments,omitempty"`
}

// The metrics that every suite has, whose names a check may not take.
const (
	MetricPass        = "pass"
	MetricFirstOK     = "first_ok"
	MetricNoForbidden = "no_forbidden"
)

var builtinMetrics = []string{MetricPass, MetricFirstOK, MetricNoForbidden}

// Metrics returns the names of the suite's metrics, in the order in which they are shown.
func (s *Suite) Metrics() []string {
	names := slices.Clone(builtinMetrics)
	for _, check := range s.Checks {
		names = append(names, check.Name)
	}
	return names
}

// ByID returns the cases by their ids.
func (s *Suite) ByID() map[string]*Case {
	index := make(map[string]*Case, len(s.Cases))
	for i := range s.Cases {
		index[s.Cases[i].ID] = &s.Cases[i]
	}
	return index
}
