// Package suite describes routing suites. A suite has prompts, and says which of
// a server's tools a model should call for each of them.
//
// [Load] reads a suite's [File] without running anything. Package mcp then asks
// the server for its tools, which completes the [Suite] that is saved in a
// cassette's manifest. The methods of Suite depend on nothing else, so the
// runner and the analyzer always agree on each request and each tool result.
package suite

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/history"
)

// A Suite holds everything that decides a suite's requests and grades. Its JSON
// is part of the cassette format. It leaves out the server's command, URL,
// environment and headers, which may contain secrets.
type Suite struct {
	// Server is the server's name, which the user may write before a tool: server/tool.
	Server       string `json:"server,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	// Tools are the server's tools, sorted by name.
	Tools []catalog.Tool `json:"tools,omitempty"`
	// Crowd has the tools of other servers. No name or glob of the suite matches them.
	Crowd Crowd `json:"crowd,omitzero"`

	System    map[Mode]string `json:"system,omitempty"`
	HostTools []HostTool      `json:"host_tools,omitempty"`
	// Stubs maps a tool name or glob to the text that a call gets as its result.
	Stubs  map[string]string `json:"stubs,omitempty"`
	Append []Append          `json:"append,omitempty"`
	// Ref is the template for refs, such as "result://{{n}}". A ref is an id in a
	// tool's result, which the model can pass to a later call.
	Ref        string   `json:"ref,omitempty"`
	NeedsTools []string `json:"needs_tools,omitempty"`
	Checks     []Check  `json:"checks,omitempty"`
	Cases      []Case   `json:"cases"`
}

// A HostTool is a tool of the application that uses the server, such as a web search.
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

// A Case is a prompt and the tool calls that are expected for it.
type Case struct {
	ID         string            `json:"id"`
	Category   string            `json:"category,omitempty"`
	History    []history.Message `json:"history,omitempty"`
	Prompt     string            `json:"prompt"`
	Why        string            `json:"why,omitempty"`
	Expect     Expect            `json:"expect,omitzero"`
	Stubs      map[string]string `json:"stubs,omitempty"`
	HostTools  []string          `json:"host_tools,omitempty"`
	NeedsTools []string          `json:"needs_tools,omitempty"`
}

// An Expect says which calls are right. Each name in it may be a glob; see
// [Suite.Match]. An empty list is always satisfied.
type Expect struct {
	First    []string `json:"first,omitempty"`    // the first call is one of these
	Must     []string `json:"must,omitempty"`     // each of these is called
	Sequence []string `json:"sequence,omitempty"` // these are called in this order
	AnyOf    []string `json:"any_of,omitempty"`   // at least one of these is called
	MustNot  []string `json:"must_not,omitempty"` // none of these is called
	// Arguments maps a tool to a JSON Schema that at least one call of it must match.
	Arguments map[string]json.RawMessage `json:"arguments,omitempty"`
}

// A toolList is one of the lists of tool names in an [Expect].
type toolList struct {
	key   string // in the suite's file
	names *[]string
	calls quantifier
}

// A quantifier says how many of the tools in a list the model must call.
type quantifier int

const (
	callAll quantifier = iota
	callOne
	callNone
)

// toolLists returns the lists of tool names in e. A list that is added here is
// loaded, has its names checked, and counts when a server lacks a tool.
func (e *Expect) toolLists() []toolList {
	return []toolList{
		{"first", &e.First, callOne},
		{"must", &e.Must, callAll},
		{"sequence", &e.Sequence, callAll},
		{"any_of", &e.AnyOf, callOne},
		{"must_not", &e.MustNot, callNone},
	}
}

// Names returns every tool name and glob in e.
func (e Expect) Names() (names []string) {
	for _, list := range e.toolLists() {
		names = append(names, *list.names...)
	}
	return append(names, slices.Sorted(maps.Keys(e.Arguments))...)
}

// A Check is a metric that the suite defines. It sets at least one of Refs,
// Forbid, Require and Expr, and a row passes it by passing all that are set.
type Check struct {
	Name string `json:"name"`
	// Required means that a row which fails this check also fails the pass metric.
	Required bool `json:"required,omitempty"`
	// When is an expression over [Env]. The check skips rows for which it is false.
	When string `json:"when,omitempty"`

	Refs    *Refs     `json:"refs,omitempty"`
	Forbid  *Patterns `json:"forbid,omitempty"`
	Require *Patterns `json:"require,omitempty"`
	Expr    string    `json:"expr,omitempty"`
}

// Names returns every tool name and glob in c, including those in its expressions.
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
		if l.comparedWith == callName {
			names = append(names, l.text)
		}
	}
	return names
}

// Refs names the tool and the argument in which the model passes refs back.
type Refs struct {
	Tool     string `json:"tool"`
	Argument string `json:"argument"` // a JSONPath into the call's arguments
}

// Patterns holds regular expressions to search for in a conversation.
type Patterns struct {
	// Text is searched for in the assistant's text.
	Text string `json:"text,omitempty"`
	// Arguments maps a tool to the pattern to search for in the arguments of its calls.
	Arguments map[string]string `json:"arguments,omitempty"`
}

// The metrics that every suite has. A check may not use these names.
const (
	MetricPass        = "pass"
	MetricFirstOK     = "first_ok"
	MetricNoForbidden = "no_forbidden"
)

var builtinMetrics = []string{MetricPass, MetricFirstOK, MetricNoForbidden}

// Metrics returns the names of the suite's metrics, in the order that reports show them.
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
