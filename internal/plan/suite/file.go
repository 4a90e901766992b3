package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A File is a suite as it is written. Its Suite has no Tools or Instructions
// yet, and no text for an append that names a file or a command.
type File struct {
	Suite Suite
	Path  string
	// Root is the checkout in which the server runs.
	Root     string
	Defaults Defaults
	// Server is nil in a suite that only grades recordings.
	Server *Server
	// Sources says where the text of each of Suite.Append comes from.
	Sources []Source
	// Mentions holds every use of a tool's name, in the order of the file.
	Mentions []Mention
	// CasesAt and HostToolsAt give positions by id and by name.
	CasesAt, HostToolsAt map[string]Position
	// Placeholders has each {{word}} that nothing fills in.
	Placeholders Problems

	literals []literal
}

// Defaults stand in for flags that are not given. What is zero is not set.
type Defaults struct {
	Model, API     string
	Modes          []Mode
	Reps, MaxTurns int
}

// A Server says how to get the tool list: by Command, URL or File.
type Server struct {
	Position
	Command   []string
	URL, File string
	// Env and Headers are as written, with ${VAR} not yet expanded.
	Env, Headers map[string]string
	// Timeout is zero if it is not set.
	Timeout time.Duration
}

// A Source is the File or Command that gives appended text, or neither if the
// text is in the suite.
type Source struct {
	Position
	File    string
	Command []string
}

// A Mention is a tool's name or a glob, somewhere in a suite.
type Mention struct {
	Position
	Name string
	Case string // the id, or empty outside the cases
	// Key is what it stands under: first, must, any_of, must_not, arguments,
	// refs, forbid, require, stubs, append or needs_tools.
	Key string
}

// A Position is a line in a suite or in its file of cases.
type Position struct {
	Path string
	Line int
}

// String returns path:line.
func (p Position) String() string { return fmt.Sprintf("%s:%d", p.Path, p.Line) }

// A Problem is a mistake in a suite.
type Problem struct {
	Position
	Message string
}

// String returns path:line: message.
func (p Problem) String() string { return fmt.Sprintf("%s: %s", p.Position, p.Message) }

// Problems is the error for a suite with mistakes in it.
type Problems []Problem

// Error lists the problems, one to a line.
func (ps Problems) Error() string {
	if len(ps) == 1 {
		return ps[0].String()
	}
	const most = 50
	var b strings.Builder
	fmt.Fprintf(&b, "the suite has %d problems:", len(ps))
	for _, p := range ps[:min(len(ps), most)] {
		fmt.Fprintf(&b, "\n  %s", p)
	}
	if len(ps) > most {
		fmt.Fprintf(&b, "\n  and %d more", len(ps)-most)
	}
	return b.String()
}

// Err returns the problems in the order of their lines, or nil if there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, strings.Compare(a.Message, b.Message))
	})
	return slices.Compact(ps) // an alias repeats its anchor's problems
}

// CheckNames holds the names in the file against the server's tools. A name
// that stands for no tool is an error, unless needs_tools lists it or it only
// gets a stub or appended text, which is a warning. To grade several
// recordings, pass the tools of them all. The error is a [Problems].
func (f *File) CheckNames(tools []string) (warnings Problems, err error) {
	s := Suite{Server: f.Suite.Server, HostTools: f.Suite.HostTools}
	known := slices.Concat(tools, s.ToolNames())
	exists, needs := map[string]bool{}, map[string][]string{}
	for _, c := range f.Suite.Cases {
		needs[c.ID] = c.NeedsTools
	}
	var problems Problems
	for _, m := range f.Mentions {
		if _, seen := exists[m.Name]; !seen {
			exists[m.Name] = slices.ContainsFunc(known, func(tool string) bool { return s.Match(m.Name, tool) })
		}
		if exists[m.Name] || s.covers(f.Suite.NeedsTools, m.Name) || s.covers(needs[m.Case], m.Name) {
			continue
		}
		message := fmt.Sprintf("%s: no tool matches %q", m.Key, m.Name)
		hint := suggest(strings.TrimPrefix(m.Name, s.Server+"/"), known)
		if m.Key == "stubs" || m.Key == "append" {
			warnings = append(warnings, Problem{m.Position, message + hint})
		} else {
			problems = append(problems, Problem{m.Position, message + cmp.Or(hint, "; if a branch may lack it, list it under needs_tools")})
		}
	}
	return warnings, problems.Err()
}
