package changes

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/history"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// Renamed is the kind of an [Edit] that gives a tool another name. Its Before
// and After are the two names.
const Renamed Kind = "renamed"

// findRenames pairs the tools that were removed with those that were added, if
// there is a sign that they are the same tool. A sign that fits several tools
// on either side does not count.
func findRenames(before, after *suite.Suite) (renames []Change) {
	removed := lists.Filter(before.AllTools(), func(t catalog.Tool) bool { return findTool(after, t.Name) == nil })
	added := lists.Filter(after.AllTools(), func(t catalog.Tool) bool { return findTool(before, t.Name) == nil })
	expectedInItsPlace := func(old, renamed catalog.Tool) bool { return replacedInACase(before, after, old.Name, renamed.Name) }

	for _, alike := range []func(old, renamed catalog.Tool) bool{sameDescription, expectedInItsPlace, sameArguments} {
		for _, old := range slices.Clone(removed) {
			matches := lists.Filter(added, func(t catalog.Tool) bool { return alike(old, t) })
			if len(matches) != 1 {
				continue
			}
			renamed := matches[0]
			if rivals := lists.Filter(removed, func(t catalog.Tool) bool { return alike(t, renamed) }); len(rivals) > 1 {
				continue
			}
			renames = append(renames, Change{Subject{Part: Tool, Name: old.Name + " → " + renamed.Name}, Renamed, old.Name, renamed.Name})
			removed = slices.DeleteFunc(removed, func(t catalog.Tool) bool { return t.Name == old.Name })
			added = slices.DeleteFunc(added, func(t catalog.Tool) bool { return t.Name == renamed.Name })
		}
	}
	return renames
}

func sameDescription(a, b catalog.Tool) bool {
	return a.Description != "" && a.Description == b.Description
}

// sameArguments reports whether two tools take arguments, and the same ones.
func sameArguments(a, b catalog.Tool) bool {
	return len(gjson.GetBytes(a.Parameters, "properties").Map()) > 0 && sameJSON(a.Parameters, b.Parameters)
}

// replacedInACase reports whether some case named the old tool, and names the new one instead.
func replacedInACase(before, after *suite.Suite, oldName, newName string) bool {
	oldCases := before.ByID()
	for _, c := range after.Cases {
		old := oldCases[c.ID]
		if old == nil {
			continue
		}
		named := SpellsOut(before, old.Expect.Names(), oldName) && !SpellsOut(before, old.Expect.Names(), newName)
		names := SpellsOut(after, c.Expect.Names(), newName) && !SpellsOut(after, c.Expect.Names(), oldName)
		if named && names {
			return true
		}
	}
	return false
}

// SpellsOut reports whether one of a suite's names is that of the tool, and not
// just a glob that matches it.
func SpellsOut(s *suite.Suite, names []string, tool string) bool {
	return slices.Contains(names, tool) || slices.Contains(names, s.Server+"/"+tool)
}

// renameTool renames a tool in all that a suite gives the model. It leaves
// expectations and checks as they are.
func renameTool(s *suite.Suite, from, to string) {
	findTool(s, from).Name = to
	for i := range s.Cases {
		s.Cases[i].History = history.Renamed(s.Cases[i].History, from, to)
	}
	for _, prefix := range []string{"", s.Server + "/"} {
		from, to := prefix+from, prefix+to
		renameKey(s.Stubs, from, to)
		for i := range s.Append {
			s.Append[i].Tools = renameItem(s.Append[i].Tools, from, to)
		}
		for i := range s.Cases {
			renameKey(s.Cases[i].Stubs, from, to)
			s.Cases[i].HostTools = renameItem(s.Cases[i].HostTools, from, to)
		}
	}
}

// renameKey moves a stub to another name. A suite that serves two checkouts has
// a stub under each name, and keeps both.
func renameKey(stubs map[string]string, from, to string) {
	text, hasOld := stubs[from]
	_, hasNew := stubs[to]
	if hasOld && !hasNew {
		stubs[to] = text
		delete(stubs, from)
	}
}

// renameItem returns the names with one replaced, unless they already have both.
func renameItem(names []string, from, to string) []string {
	i := slices.Index(names, from)
	if i < 0 || slices.Contains(names, to) {
		return names
	}
	return slices.Replace(slices.Clone(names), i, i+1, to)
}
