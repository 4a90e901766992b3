package suite

import (
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/text/lists"
)

// One suite can run against several branches of a server, and some of them may
// not have every tool. The user lists such tools under needs_tools. This file
// works out which of them a case cannot do without.

// MissingNeeds returns the tools that c needs, according to needs_tools, and that
// s does not have. If there are any, every row of c fails.
//
// A case needs all the tools in its own needs_tools. It needs a tool in the
// suite's needs_tools only if its expect names that tool. In a list of
// alternatives, such as any_of, one tool is enough.
func (s *Suite) MissingNeeds(c *Case) []string {
	required, dispensable := s.splitExpected(c.Expect)
	needed := slices.DeleteFunc(slices.Concat(required, c.Expect.MustNot), func(name string) bool {
		return !s.listedIn(s.NeedsTools, name) && !s.listedIn(c.NeedsTools, name)
	})
	return s.missing(needed, s.needsExcept(c, dispensable))
}

// MissingExpected returns the tools that a model would have to call to pass c,
// and that s does not have. Unlike [Suite.MissingNeeds], it includes tools that no
// needs_tools lists, and it leaves out those under must_not.
func (s *Suite) MissingExpected(c *Case) []string {
	required, dispensable := s.splitExpected(c.Expect)
	return s.missing(required, s.needsExcept(c, slices.Concat(dispensable, c.Expect.MustNot)))
}

// splitExpected splits the names that e asks the model to call into those that s
// must have and those that it can do without. For example, with any_of: [a, b],
// s can do without b if it has a. If it has neither, both are required.
func (s *Suite) splitExpected(e Expect) (required, dispensable []string) {
	for _, list := range e.toolLists() {
		if list.calls == callOne && slices.ContainsFunc(*list.names, s.Has) {
			dispensable = append(dispensable, *list.names...)
		} else if list.calls != callNone {
			required = append(required, *list.names...)
		}
	}
	return slices.AppendSeq(required, maps.Keys(e.Arguments)), dispensable
}

// needsExcept returns the case's own needs_tools, without the entries that refer
// to a missing tool which the case can do without.
func (s *Suite) needsExcept(c *Case, dispensable []string) []string {
	return slices.DeleteFunc(slices.Clone(c.NeedsTools), func(need string) bool {
		return slices.ContainsFunc(dispensable, func(name string) bool {
			return s.listedIn([]string{need}, name) && !s.Has(name)
		})
	})
}

// missing returns the names in the lists that match no tool of s, sorted and without duplicates.
func (s *Suite) missing(nameLists ...[]string) []string {
	names := lists.SortedSet(slices.Concat(nameLists...))
	return slices.DeleteFunc(names, s.Has)
}

// listedIn reports whether a needs_tools list includes name. The tool may not
// exist, so this compares the two texts, and either of them may be a glob.
func (s *Suite) listedIn(needs []string, name string) bool {
	name = strings.TrimPrefix(name, s.Server+"/")
	return slices.ContainsFunc(needs, func(need string) bool {
		need = strings.TrimPrefix(need, s.Server+"/")
		return glob(need, name) || glob(name, need)
	})
}
