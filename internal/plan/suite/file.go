package suite

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// A File is a suite as the user wrote it. Its Suite is not complete yet: it lacks
// the server's tools and instructions, and any appended text that comes from a
// file or a command.
type File struct {
	Suite Suite
	Path  string
	// Root is the folder in which the server runs.
	Root     string
	Defaults Defaults
	// Server is nil if the suite is only used to grade existing recordings.
	Server *Server
	// Others are the sources of the suite's crowd.
	Others []Other
	// Sources has one entry for each of Suite.Append, in the same order.
	Sources []Source
	// Mentions holds every use of a tool name, in the order of the file.
	Mentions []Mention
	// CasesAt gives each case's position by its id, and HostToolsAt each host tool's by its name.
	CasesAt, HostToolsAt map[string]yamlfile.Position
	// Placeholders has a warning for each {{word}} that will not be filled in.
	Placeholders yamlfile.Problems

	literals []literal
}

// Defaults holds the values to use for flags that are not given. A zero field is not set.
type Defaults struct {
	Model, API     string
	Modes          []Mode
	Reps, MaxTurns int
}

// A Server says where to get the tool list: from a Command, a URL or a File.
type Server struct {
	yamlfile.Position
	Command   []string
	URL, File string
	// Env and Headers are as the user wrote them, so ${VAR} is not yet expanded.
	Env, Headers map[string]string
	// Timeout is zero if it is not set.
	Timeout time.Duration
}

// A Source says where the text of an [Append] comes from: a File or a Command.
// Both are empty if the text is written in the suite itself.
type Source struct {
	yamlfile.Position
	File    string
	Command []string
}

// A Mention is one use of a tool name or glob in a suite.
type Mention struct {
	yamlfile.Position
	Name string
	Case string // the case's id, or empty outside the cases
	Key  string // the key that the name is under, such as must_not or stubs
}

// ResolvePath resolves a path from a suite against dir, unless it is absolute.
func ResolvePath(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// CheckNames finds the tool names in the file that match neither a host tool nor
// one of the given server tools. To grade several recordings, pass the tools of
// all of them.
//
// An unknown name under stubs, append or history is only a warning. A name that
// needs_tools lists is allowed to be unknown.
func (f *File) CheckNames(tools []string) (warnings, problems yamlfile.Problems) {
	s := Suite{Server: f.Suite.Server, HostTools: f.Suite.HostTools}
	known := slices.Concat(tools, s.ToolNames())
	exists := map[string]bool{} // a cache, since many cases name the same tools
	needsByCase := map[string][]string{}
	for _, c := range f.Suite.Cases {
		needsByCase[c.ID] = c.NeedsTools
	}
	for _, m := range f.Mentions {
		if _, cached := exists[m.Name]; !cached {
			exists[m.Name] = slices.ContainsFunc(known, func(tool string) bool { return s.Match(m.Name, tool) })
		}
		if exists[m.Name] || s.listedIn(f.Suite.NeedsTools, m.Name) || s.listedIn(needsByCase[m.Case], m.Name) {
			continue
		}
		message := fmt.Sprintf("%s: no tool matches %q", m.Key, m.Name)
		hint := didYouMean(strings.TrimPrefix(m.Name, s.Server+"/"), known)
		if m.Key == "stubs" || m.Key == "append" || m.Key == "history" {
			warnings.Add(m.Position, "%s%s", message, hint)
		} else {
			problems.Add(m.Position, "%s%s", message, cmp.Or(hint, "; if a branch may lack it, list it under needs_tools"))
		}
	}
	return warnings, problems.Sorted()
}
