package suite

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A Crowd holds the tools of other servers, which are offered beside the suite's own.
// The zero value is no crowd.
type Crowd struct {
	// Sources has the [Other.ID] of each place that the tools came from.
	Sources []string `json:"sources"`
	Seed    int      `json:"seed"`
	// Tools are in the order of the draw. A row offers the first few, so a larger
	// count has every tool of a smaller one.
	Tools []ForeignTool `json:"tools"`
}

// A ForeignTool is a tool of another server.
type ForeignTool struct {
	Server string `json:"server"`
	catalog.Tool
	// Alias is the name that the model sees if the suite has a tool of the same name.
	Alias string `json:"alias"`
}

// NewCrowd names the tools and draws their order. A tool that is listed twice counts once.
//
// A model cannot be given two tools of one name, so clients put the server's name
// in front of the tool's. Here, tools that share a name become server__tool.
func NewCrowd(sources []string, tools []ForeignTool, seed int) Crowd {
	identity := func(t ForeignTool) string { return fmt.Sprintf("%q %q %q", t.Server, t.Name, t.Description) }
	tools = lists.Map(lists.GroupBy(tools, identity), func(copies []ForeignTool) ForeignTool { return copies[0] })
	// Sorting makes the names independent of the order in which the servers were given.
	slices.SortFunc(tools, func(a, b ForeignTool) int { return strings.Compare(identity(a), identity(b)) })

	uses := map[string]int{}
	for _, tool := range tools {
		uses[acceptedName(tool.Name)]++
	}
	for i, tool := range tools {
		alias := acceptedName(tool.Server + "__" + tool.Name)
		for n := 2; uses[alias] > 0; n++ {
			alias = acceptedName(fmt.Sprintf("%s%d__%s", tool.Server, n, tool.Name))
		}
		uses[alias]++
		tools[i].Name, tools[i].Alias = acceptedName(tool.Name), alias
		if uses[tools[i].Name] > 1 {
			tools[i].Name = alias
		}
	}
	return Crowd{Sources: lists.SortedSet(sources), Tools: tools}.Drawn(seed)
}

var rejectedInNames = regexp.MustCompile(`[^\w-]+`)

// acceptedName returns a name that every provider takes. A long name is cut, and
// ends in a hash so that it stays distinct.
func acceptedName(name string) string {
	const maxLength = 64
	name = rejectedInNames.ReplaceAllString(name, "_")
	if len(name) <= maxLength {
		return name
	}
	suffix := fmt.Sprintf("_%.4x", sha256.Sum256([]byte(name)))
	return name[:maxLength-len(suffix)] + suffix
}

// Drawn returns the crowd in the order that a seed gives. Each tool draws its own
// lot, so adding a server leaves the others' tools in the same order.
func (c Crowd) Drawn(seed int) Crowd {
	lots := map[string][]byte{}
	for _, tool := range c.Tools {
		lot := sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, tool.Alias))
		lots[tool.Alias] = lot[:]
	}
	c.Seed, c.Tools = seed, slices.Clone(c.Tools)
	slices.SortFunc(c.Tools, func(a, b ForeignTool) int { return bytes.Compare(lots[a.Alias], lots[b.Alias]) })
	return c
}

// IsEmpty reports whether there is no crowd.
func (c Crowd) IsEmpty() bool { return len(c.Tools) == 0 }

// Definitions returns the crowd's tools, each under its alias.
func (c Crowd) Definitions() []catalog.Tool {
	return lists.Map(c.Tools, func(t ForeignTool) catalog.Tool {
		t.Name = t.Alias
		return t.Tool
	})
}

// Foreign returns the foreign tool that the model knows by a name, or nil if there is none.
func (s *Suite) Foreign(name string) *ForeignTool {
	i := slices.IndexFunc(s.Crowd.Tools, func(t ForeignTool) bool { return t.Name == name || t.Alias == name })
	if i < 0 || slices.Contains(s.ToolNames(), name) {
		return nil
	}
	return &s.Crowd.Tools[i]
}

// foreignTools returns the tools that fill a row's list up to its count. The
// suite's own tools always keep their names.
func (s *Suite) foreignTools(r Row) []catalog.Tool {
	drawn := s.Crowd.Tools
	if r.Count != Everyone {
		room := int(r.Count) - len(s.Tools) - len(s.hostTools(r.Case))
		drawn = drawn[:min(max(room, 0), len(drawn))]
	}
	ownNames := s.ToolNames()
	return lists.Map(drawn, func(t ForeignTool) catalog.Tool {
		if slices.Contains(ownNames, t.Name) {
			t.Name = t.Alias
		}
		return t.Tool
	})
}
