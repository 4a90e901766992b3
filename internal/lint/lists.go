package lint

import (
	"strings"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A List is the tools of one server.
type List struct {
	Server string
	Tools  []catalog.Tool
}

// Lists lints the tools of servers that a client connects together. The sources
// are the files and commands that they came from, for the report's title.
func Lists(sources []string, servers []List, o Options) *Report {
	r := &Report{Kind: ToolList, Source: strings.Join(sources, ", ")}
	var located []locatedList
	for _, list := range servers {
		positions := lists.Map(list.Tools, func(tool catalog.Tool) Position { return Position{Server: list.Server, Tool: tool.Name} })
		located = append(located, locatedList{list.Tools, positions})
	}
	r.checkLists(located, o)
	return r.finish(o)
}

// A locatedList is a server's tools, each with the position that findings give for it.
type locatedList struct {
	tools     []catalog.Tool
	positions []Position
}

// checkLists lints and measures lists whose tools are all offered in one request.
func (r *Report) checkLists(servers []locatedList, o Options) {
	var offers []offer
	for _, list := range servers {
		for i, own := range ownDescriptions(list.tools) {
			offers = append(offers, offer{list.tools[i], list.positions[i], own})
		}
	}
	names := lists.Map(offers, func(o offer) string { return o.Name })

	l := newToolLinter(o)
	for _, list := range servers {
		for i, tool := range list.tools {
			l.checkTool(tool, list.positions[i])
		}
		l.checkDuplicates(list.tools, list.positions)
		l.checkBoilerplate(list.tools, list.positions)
		l.checkMentions(list.tools, list.positions, names)
	}
	l.checkSimilarNames(offers)
	l.checkSimilarDescriptions(offers)
	l.checkCount(len(offers), Position{File: r.Source})
	r.Findings = append(r.Findings, l.findings...)

	var labelled []catalog.Tool
	for _, o := range offers {
		labelled = append(labelled, catalog.Tool{Name: o.label(), Description: o.Description, Parameters: o.Parameters})
	}
	r.measure(labelled, func(_, _ string) bool { return true })
	r.noteUnusedDefinitions(labelled)
}

func (r *Report) noteUnusedDefinitions(tools []catalog.Tool) {
	total := 0
	for _, tool := range tools {
		_, tokens := unusedDefinitions(tool.Parameters)
		total += tokens
	}
	if total > 0 {
		r.note("About %s of those tokens are $defs that nothing uses.", plain.Number(total))
	}
}
