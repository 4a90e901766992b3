package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// Server lints the tools of an MCP server. The name is for the report's title.
func Server(name string, tools []catalog.Tool, o Options) *Report {
	r := &Report{Kind: ToolList, Source: cmp.Or(name, "the server")}
	r.checkToolList(tools, o, func(tool string) Position { return Position{Tool: tool} })
	return r.finish(o)
}

// checkToolList lints and measures tools that are all offered in one request.
// It calls locate once for each tool, in order.
func (r *Report) checkToolList(tools []catalog.Tool, o Options, locate func(tool string) Position) {
	positions := lists.Map(tools, func(tool catalog.Tool) Position { return locate(tool.Name) })
	r.checkLists([]locatedList{{tools, positions}}, o)
}

// checkTool applies the rules that look at one tool on its own.
func (l *toolLinter) checkTool(tool catalog.Tool, at Position) {
	l.checkLimits(tool, at)
	l.checkDescription(tool, at)
	l.checkParameters(tool, at)
	l.checkDefinitions(tool, at)
}

// checkDuplicates finds tools in one request that share a name or a description.
func (l *toolLinter) checkDuplicates(tools []catalog.Tool, positions []Position) {
	names, toolByDescription := map[string]bool{}, map[string]string{}
	for i, tool := range tools {
		description := strings.TrimSpace(tool.Description)
		first, repeated := toolByDescription[description]
		switch {
		case names[tool.Name]:
			l.add(ruleDuplicateTool, Error, positions[i], "an earlier tool has the same name")
		case repeated && description != "":
			l.add(ruleSameDescription, Warning, positions[i], "the description is the same as that of %s", withhold.Text(first))
		default:
			toolByDescription[description] = tool.Name
		}
		names[tool.Name] = true
	}
}

// A Cost is an estimate of the tokens that a tool adds to every request.
type Cost struct {
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
}

// bytesPerToken is the usual rule of thumb. Counting bytes rather than characters
// gives a higher estimate for non-Latin text, which does need more tokens.
const bytesPerToken = 4

// measure fills in the token cost of each tool and the most similar pairs.
// If several tools have the same name, it uses the first.
func (r *Report) measure(tools []catalog.Tool, offeredTogether func(a, b string) bool) {
	tools = slices.SortedStableFunc(slices.Values(tools), func(a, b catalog.Tool) int { return strings.Compare(a.Name, b.Name) })
	tools = slices.CompactFunc(tools, func(a, b catalog.Tool) bool { return a.Name == b.Name })
	for _, tool := range tools {
		size := len(`{"name":"","description":"","parameters":}`) + len(tool.Name) + len(tool.Description) + len(gjson.GetBytes(tool.Parameters, "@ugly").Raw)
		r.Tools = append(r.Tools, Cost{tool.Name, (size + bytesPerToken - 1) / bytesPerToken})
	}
	slices.SortStableFunc(r.Tools, func(a, b Cost) int { return b.Tokens - a.Tokens })
	if len(tools) > 1 {
		r.findSimilarPairs(tools, offeredTogether)
	}
}
