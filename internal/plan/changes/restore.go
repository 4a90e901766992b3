package changes

import (
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// clonePlan copies a suite's plan deeply enough for [restore] and [renameTool] to change it.
func clonePlan(p *plan.Plan) *plan.Plan {
	clone := *p
	clone.Suite = new(*p.Suite)
	s := &clone.Suite.Suite
	s.Tools, s.HostTools, s.Append = slices.Clone(s.Tools), slices.Clone(s.HostTools), slices.Clone(s.Append)
	s.System, s.Stubs, s.Cases = maps.Clone(s.System), maps.Clone(s.Stubs), slices.Clone(s.Cases)
	for i := range s.Cases {
		s.Cases[i].Stubs = maps.Clone(s.Cases[i].Stubs)
	}
	return &clone
}

// restore makes one subject of p what it is in old. Every part that [Suites] can
// list needs a case here or in restoreInCase.
func restore(p, old *plan.Plan, subject Subject) {
	s, was, name := &p.Suite.Suite, &old.Suite.Suite, subject.Name
	if subject.Case != "" {
		restoreInCase(s.ByID()[subject.Case], was.ByID()[subject.Case], subject)
		return
	}
	switch subject.Part {
	case Setting:
		restoreSetting(p, old, name)
	case Tool:
		s.Tools = restoreItems(s.Tools, was.Tools, func(t catalog.Tool) bool { return t.Name == name })
		s.HostTools = restoreItems(s.HostTools, was.HostTools, func(t suite.HostTool) bool { return t.Name == name })
	case Description:
		findTool(s, name).Description = findTool(was, name).Description
	case Parameters:
		findTool(s, name).Parameters = findTool(was, name).Parameters
	case Optional:
		findHostTool(s, name).Optional = findHostTool(was, name).Optional
	case Instructions:
		s.Instructions = was.Instructions
	case SystemPrompt:
		s.System = maps.Clone(was.System)
	case EagerSystemPrompt:
		s.System = restoreKey(s.System, was.System, suite.Eager)
	case DeferredSystemPrompt:
		s.System = restoreKey(s.System, was.System, suite.Deferred)
	case Stub:
		s.Stubs = restoreKey(s.Stubs, was.Stubs, name)
	case AppendedText:
		s.Append = restoreItems(s.Append, was.Append, func(a suite.Append) bool { return strings.Join(a.Tools, ", ") == name })
	case RefForm:
		s.Ref = was.Ref
	}
}

func restoreInCase(c, was *suite.Case, subject Subject) {
	switch subject.Part {
	case Prompt:
		c.Prompt = was.Prompt
	case History:
		c.History = was.History
	case HostTools:
		c.HostTools = was.HostTools
	case Stub:
		c.Stubs = restoreKey(c.Stubs, was.Stubs, subject.Name)
	}
}

func restoreSetting(p, old *plan.Plan, name string) {
	switch name {
	case "--temperature":
		p.Settings.Temperature = old.Settings.Temperature
	case "--max-tokens":
		p.Settings.MaxTokens = old.Settings.MaxTokens
	case "--max-turns":
		p.Suite.MaxTurns = old.Suite.MaxTurns
	case "--extra-body":
		p.Settings.ExtraBody = old.Settings.ExtraBody
	case revisionSetting:
		p.Settings.Revision, p.Settings.CacheMarks = old.Settings.Revision, old.Settings.CacheMarks
	}
}

// restoreItems replaces the chosen items of a list with those of the old list,
// and puts them where they were in the old list.
func restoreItems[T any](list, old []T, chosen func(T) bool) []T {
	list = slices.DeleteFunc(list, chosen)
	position := min(max(slices.IndexFunc(old, chosen), 0), len(list))
	return slices.Insert(list, position, lists.Filter(old, chosen)...)
}

// restoreKey gives a key its old value, or deletes it if it had none.
func restoreKey[Key comparable](m, old map[Key]string, key Key) map[Key]string {
	value, existed := old[key]
	if !existed {
		delete(m, key)
		return m
	}
	if m == nil {
		m = map[Key]string{}
	}
	m[key] = value
	return m
}

// findTool returns the server's or the host's tool of that name, or nil.
func findTool(s *suite.Suite, name string) *catalog.Tool {
	if i := slices.IndexFunc(s.Tools, func(t catalog.Tool) bool { return t.Name == name }); i >= 0 {
		return &s.Tools[i]
	}
	if host := findHostTool(s, name); host != nil {
		return &host.Tool
	}
	return nil
}

func findHostTool(s *suite.Suite, name string) *suite.HostTool {
	if i := slices.IndexFunc(s.HostTools, func(t suite.HostTool) bool { return t.Name == name }); i >= 0 {
		return &s.HostTools[i]
	}
	return nil
}
