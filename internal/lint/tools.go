package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/tfidf"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// Server lints the tools of the MCP server of that name.
func Server(name string, tools []catalog.Tool, o Options) *Report {
	r := newReport(ToolList, cmp.Or(name, "the server"))
	r.list(tools, o, func(tool string) Position { return Position{Tool: tool} })
	return r.finish(o)
}

// list applies every rule for tools to the tools of one request, and measures them.
func (r *Report) list(tools []catalog.Tool, o Options, locate func(tool string) Position) {
	l := newToolLinter(o)
	places := make([]Position, len(tools))
	for i, tool := range tools {
		places[i] = locate(tool.Name)
		l.tool(tool, places[i])
	}
	l.together(tools, func(i int) Position { return places[i] })
	l.count(len(tools), Position{File: r.Source})
	r.Findings = append(r.Findings, l.findings...)
	r.measure(tools, func(_, _ string) bool { return true })
}

// leastNewWords is how many words a description must add to those of the name.
const leastNewWords = 3

// tool applies the rules that need only one tool.
func (l *toolLinter) tool(tool catalog.Tool, at Position) {
	l.definition(tool, at)
	inName := tfidf.Terms(tool.Name)
	added := slices.DeleteFunc(tfidf.Terms(tool.Description), func(term string) bool { return slices.Contains(inName, term) })
	if strings.TrimSpace(tool.Description) == "" {
		l.add(ruleMissingDescription, Warning, at, "there is no description, so a model has only the name to go by")
	} else if len(added) < leastNewWords {
		l.add(ruleThinDescription, Warning, at, "the description %s says little more than the name; say what the tool returns and when to use it",
			withhold.Text(tool.Description))
	}
}

// together applies the rules between the tools of one request.
func (l *toolLinter) together(tools []catalog.Tool, at func(i int) Position) {
	names, described := map[string]bool{}, map[string]string{}
	for i, tool := range tools {
		description := strings.TrimSpace(tool.Description)
		first, repeated := described[description]
		switch {
		case names[tool.Name]:
			l.add(ruleDuplicateTool, Error, at(i), "an earlier tool has the same name")
		case repeated && description != "":
			l.add(ruleSameDescription, Warning, at(i), "the description is the same as that of %s", withhold.Text(first))
		default:
			described[description] = tool.Name
		}
		names[tool.Name] = true
	}
}

// A Cost is an estimate of the tokens that a tool adds to every request.
type Cost struct {
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
}

// bytesPerToken is the usual rule of thumb. Counting bytes rather than
// characters lets it rise for scripts that tokenize less well than English.
const bytesPerToken = 4

// measure gives the costs and the closest pairs, by the first tool of each name.
func (r *Report) measure(tools []catalog.Tool, together func(a, b string) bool) {
	tools = slices.Clone(tools)
	slices.SortStableFunc(tools, func(a, b catalog.Tool) int { return strings.Compare(a.Name, b.Name) })
	tools = slices.CompactFunc(tools, func(a, b catalog.Tool) bool { return a.Name == b.Name })
	for _, tool := range tools {
		size := len(`{"name":"","description":"","parameters":}`) + len(tool.Name) + len(tool.Description) + len(gjson.GetBytes(tool.Parameters, "@ugly").Raw)
		r.Tools = append(r.Tools, Cost{tool.Name, (size + bytesPerToken - 1) / bytesPerToken})
	}
	slices.SortStableFunc(r.Tools, func(a, b Cost) int { return b.Tokens - a.Tokens })
	if len(tools) > 1 {
		r.compare(tools, together)
	}
}
