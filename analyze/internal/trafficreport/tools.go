package trafficreport

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
)

// A tool says how one tool was used.
type tool struct {
	Name string `json:"name"`
	// Offered counts the answered requests that offered the tool.
	Offered      int  `json:"offered"`
	Called       int  `json:"called"`
	BadArguments int  `json:"bad_arguments"`
	ByProvider   bool `json:"run_by_provider,omitempty"`
}

// countTools lists the tools, the most called first. It must run after
// findProblems, because it counts the bad arguments that were found.
func (s *summary) countTools() {
	tools := map[string]*tool{}
	named := func(name string) *tool {
		if tools[name] == nil {
			tools[name] = &tool{Name: name}
		}
		return tools[name]
	}
	// Many requests share one long list of tools, so each list is walked only once.
	timesOffered := map[*conversation.Toolset]int{}
	for _, step := range s.log.Steps {
		if !answered(step) {
			continue
		}
		timesOffered[step.Tools]++
		for _, call := range step.Turn.ServerCalls {
			named(call.Name).Called++
			named(call.Name).ByProvider = true
		}
		for _, call := range step.Turn.Calls {
			named(call.Name).Called++
		}
	}
	for toolset, times := range timesOffered {
		for _, t := range toolset.List {
			named(t.Name).Offered += times
			named(t.Name).ByProvider = named(t.Name).ByProvider || t.Server
		}
	}
	for _, f := range s.BadArguments {
		named(f.Tool).BadArguments += f.Count
	}
	s.Tools = slices.AppendSeq([]*tool{}, maps.Values(tools))
	slices.SortFunc(s.Tools, func(a, b *tool) int { return cmp.Or(b.Called-a.Called, strings.Compare(a.Name, b.Name)) })
}
