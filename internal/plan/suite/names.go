package suite

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// Match reports whether a name or glob from the suite matches a tool. A tool of
// the server matches both as "tool" and as "server/tool". A foreign tool never matches.
func (s *Suite) Match(pattern, tool string) bool {
	if glob(pattern, tool) {
		return s.Foreign(tool) == nil
	}
	return s.Server != "" && glob(pattern, s.Server+"/"+tool) && s.isServerTool(tool)
}

// MatchAny reports whether any of the patterns matches a tool.
func (s *Suite) MatchAny(patterns []string, tool string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return s.Match(pattern, tool) })
}

// qualifiedName returns "server/tool" for a tool of a named server, and otherwise the tool's name.
func (s *Suite) qualifiedName(tool string) string {
	if s.Server != "" && s.isServerTool(tool) {
		return s.Server + "/" + tool
	}
	return tool
}

// isServerTool reports whether a tool belongs to the server. If the server's
// tools are not known, it assumes so of every tool that is not a host tool.
func (s *Suite) isServerTool(tool string) bool {
	if len(s.Tools) == 0 {
		return !slices.ContainsFunc(s.HostTools, func(t HostTool) bool { return t.Name == tool })
	}
	return slices.ContainsFunc(s.Tools, func(t catalog.Tool) bool { return t.Name == tool })
}

// AllTools returns the server's tools followed by all the host tools.
func (s *Suite) AllTools() []catalog.Tool {
	tools := slices.Clone(s.Tools)
	for _, tool := range s.HostTools {
		tools = append(tools, tool.Tool)
	}
	return tools
}

// ToolNames returns the names of the tools in [Suite.AllTools].
func (s *Suite) ToolNames() []string { return namesOf(s.AllTools()) }

// ServerToolNames returns the names of the server's tools.
func (s *Suite) ServerToolNames() []string { return namesOf(s.Tools) }

func namesOf(tools []catalog.Tool) []string {
	return lists.Map(tools, func(tool catalog.Tool) string { return tool.Name })
}

// Has reports whether a name or glob matches any server tool or host tool.
func (s *Suite) Has(pattern string) bool {
	return slices.ContainsFunc(s.Tools, func(t catalog.Tool) bool { return s.Match(pattern, t.Name) }) ||
		slices.ContainsFunc(s.HostTools, func(t HostTool) bool { return s.Match(pattern, t.Name) })
}

// glob is like [path.Match], but a wildcard can also match a slash.
func glob(pattern, name string) bool {
	matched, _ := path.Match(hideSlashes(pattern), hideSlashes(name))
	return matched || pattern == name
}

func hideSlashes(s string) string { return strings.ReplaceAll(s, "/", "\x00") }

// didYouMean returns a hint to append to a message about an unknown word.
// It returns "" if no known word is close.
func didYouMean(word string, known []string) string {
	if nearest := yamlfile.Nearest(word, known); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
