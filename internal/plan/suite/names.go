package suite

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// Match reports whether a name or glob from the suite stands for tool. It is
// tried against the tool's name and, for the server's tools, against server/tool.
func (s *Suite) Match(pattern, tool string) bool {
	return glob(pattern, tool) || s.Server != "" && glob(pattern, s.Server+"/"+tool) && s.serves(tool)
}

// MatchAny reports whether any of the patterns stands for tool.
func (s *Suite) MatchAny(patterns []string, tool string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return s.Match(pattern, tool) })
}

// qualified returns server/tool for a tool of a named server, or else tool.
func (s *Suite) qualified(tool string) string {
	if s.Server != "" && s.serves(tool) {
		return s.Server + "/" + tool
	}
	return tool
}

// serves reports whether tool is the server's. Without the server's list, that
// is any tool but the host's.
func (s *Suite) serves(tool string) bool {
	if len(s.Tools) == 0 {
		return !slices.ContainsFunc(s.HostTools, func(t HostTool) bool { return t.Name == tool })
	}
	return slices.ContainsFunc(s.Tools, func(t catalog.Tool) bool { return t.Name == tool })
}

// AllTools returns the server's tools, then all the host's.
func (s *Suite) AllTools() []catalog.Tool {
	tools := slices.Clone(s.Tools)
	for _, tool := range s.HostTools {
		tools = append(tools, tool.Tool)
	}
	return tools
}

// ToolNames returns the names of the server's tools, then of all the host's.
func (s *Suite) ToolNames() []string {
	var names []string
	for _, tool := range s.Tools {
		names = append(names, tool.Name)
	}
	for _, tool := range s.HostTools {
		names = append(names, tool.Name)
	}
	return names
}

// Has reports whether pattern stands for any tool of the server or the host.
func (s *Suite) Has(pattern string) bool {
	return slices.ContainsFunc(s.ToolNames(), func(tool string) bool { return s.Match(pattern, tool) })
}

// MissingNeeds returns the tools that c needs and s does not have, for want of which
// its rows fail. A case needs all of its own needs_tools, and those of the
// suite's that it names in its expect, but only one of a list of alternatives.
func (s *Suite) MissingNeeds(c *Case) []string {
	wanted, spare := s.wanted(c.Expect)
	needed := slices.DeleteFunc(slices.Concat(wanted, c.Expect.MustNot), func(name string) bool {
		return !s.covers(s.NeedsTools, name) && !s.covers(c.NeedsTools, name)
	})
	return s.absent(needed, c.NeedsTools, spare)
}

// MissingExpected returns the tools that s does not have, without which no model
// could do what c asks. Unlike [Suite.MissingNeeds], it goes by every name in the
// expect but those under must_not.
func (s *Suite) MissingExpected(c *Case) []string {
	wanted, spare := s.wanted(c.Expect)
	return s.absent(wanted, c.NeedsTools, slices.Concat(spare, c.Expect.MustNot))
}

// wanted returns the names that e asks to have called. Alternatives are spare
// if s has one of them.
func (s *Suite) wanted(e Expect) (wanted, spare []string) {
	for _, alternatives := range [][]string{e.First, e.AnyOf} {
		if slices.ContainsFunc(alternatives, s.Has) {
			spare = append(spare, alternatives...)
		} else {
			wanted = append(wanted, alternatives...)
		}
	}
	return slices.Concat(wanted, e.Must, slices.Collect(maps.Keys(e.Arguments))), spare
}

// absent sorts and returns the names and the needs that s has no tool for,
// without the needs that speak of a spare name.
func (s *Suite) absent(names, needs, spare []string) []string {
	for _, need := range needs {
		if !slices.ContainsFunc(spare, func(name string) bool { return s.covers([]string{need}, name) && !s.Has(name) }) {
			names = append(names, need)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), s.Has)
}

// covers reports whether a needs_tools list speaks of name. Either side may be
// a glob, and neither need stand for a tool that exists.
func (s *Suite) covers(needs []string, name string) bool {
	name = strings.TrimPrefix(name, s.Server+"/")
	return slices.ContainsFunc(needs, func(need string) bool {
		need = strings.TrimPrefix(need, s.Server+"/")
		return glob(need, name) || glob(name, need)
	})
}

// glob is [path.Match], except that a slash is a character like any other.
func glob(pattern, name string) bool {
	matched, _ := path.Match(hideSlashes(pattern), hideSlashes(name))
	return matched || pattern == name
}

func hideSlashes(s string) string { return strings.ReplaceAll(s, "/", "\x00") }

// suggest returns the end of a message about a word that is not known.
func suggest(word string, known []string) string {
	if nearest := yamlfile.Nearest(word, known); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
