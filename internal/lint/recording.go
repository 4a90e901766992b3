package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A Confusion counts the times that a model picked one tool in place of another.
type Confusion struct {
	Expected string `json:"expected"`
	Picked   string `json:"picked"`
	Count    int    `json:"count"`
}

// Recording lints the tools in a recording's requests, and searches it for API keys.
// If the recording is private, the report holds none of its text.
//
// Pass the confusions that grading found, with the most frequent first, or nil if
// the recording was not graded.
func Recording(rec *cassettes.Recording, confusions []Confusion, o Options) (*Report, error) {
	p, err := plan.Of(rec.Manifest)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", rec.Name, err)
	}
	t := traffic{toolLinter: newToolLinter(o), catalogTools: map[string]catalog.Tool{},
		seenTools: map[toolKey]bool{}, seenLists: map[string]bool{}, offeredIn: map[string][]int{}}
	c, private := &catalog.Catalog{}, rec.Manifest.Sealed
	if p != nil && p.Sweep != nil && p.Sweep.Catalog != nil {
		c, private = p.Sweep.Catalog, private || p.Sweep.Private
	}
	for _, tool := range toolsOf(c) {
		t.catalogTools[tool.Name] = tool
	}

	keys := keyFinder{seen: map[string]bool{}}
	if !rec.Manifest.Sealed {
		if err := keys.scanFiles(rec); err != nil {
			return nil, err
		}
	}
	keys.scan(rec.Manifest.Plan, Position{File: rec.Name, Path: "manifest"})
	index := 0
	for e, err := range rec.Exchanges {
		if err != nil {
			return nil, err
		}
		at := Position{File: rec.Name, Exchange: new(index)}
		keys.scanExchange(e, at)
		t.checkRequest(e, at)
		index++
	}
	t.checkCount(t.mostTools, t.mostToolsAt)

	r := &Report{Kind: Cassette, Source: rec.Name, Findings: append(keys.findings, t.uniqueFindings()...), Confusions: confusions}
	r.measure(t.tools, t.offeredTogether)
	if len(t.tools) == 0 {
		r.note("No request offers a tool.")
	} else if len(t.tools) > len(r.Tools) {
		r.note("Some tools have several definitions. Each was checked; costs and pairs use the first.")
	}
	if private {
		r.withhold(sweep.New(c).Alias)
	}
	return r.finish(o), nil
}

// traffic lints the tools of many requests, and checks each distinct tool only once.
type traffic struct {
	*toolLinter
	// catalogTools holds a sweep's tools as its catalog defines them. They are linted
	// in place of the recorded ones, whose descriptions a sweep weakens on purpose.
	catalogTools map[string]catalog.Tool

	tools     []catalog.Tool // each distinct definition, in order of appearance
	seenTools map[toolKey]bool
	seenLists map[string]bool // the key is a request's tool names, one on each line
	// offeredIn maps a tool's name to the indexes of the exchanges that offered it.
	// An exchange that repeats an earlier tool list is left out.
	offeredIn map[string][]int

	mostTools   int // in any one request
	mostToolsAt Position
}

// A toolKey is a tool's definition in a form that can be a map key.
type toolKey struct{ name, description, parameters string }

func (t *traffic) checkRequest(e *cassettes.Exchange, at Position) {
	var list []catalog.Tool
	var names []string
	hasNewTool := false
	for _, offered := range slices.Concat(modelcall.PromptOf(e).Tools, modelcall.ListedTools(e)) {
		if offered.Server {
			continue
		}
		tool, inCatalog := t.catalogTools[offered.Name]
		if !inCatalog {
			tool = offered.Definition
		}
		if !t.seenTools[toolKey{tool.Name, tool.Description, string(tool.Parameters)}] {
			// Copy the strings, so that they do not keep the whole request body in memory.
			tool = catalog.Tool{Name: strings.Clone(tool.Name), Description: strings.Clone(tool.Description), Parameters: slices.Clone(tool.Parameters)}
			t.seenTools[toolKey{tool.Name, tool.Description, string(tool.Parameters)}] = true
			hasNewTool = true
			t.tools = append(t.tools, tool)
			t.checkTool(tool, at.inTool(tool.Name))
		}
		list, names = append(list, tool), append(names, tool.Name)
	}
	key := strings.Join(names, "\n")
	if t.seenLists[key] && !hasNewTool {
		return
	}
	t.seenLists[key] = true
	var positions []Position
	for _, name := range names {
		positions = append(positions, at.inTool(name))
		t.offeredIn[name] = append(t.offeredIn[name], *at.Exchange)
	}
	t.checkDuplicates(list, positions)
	if len(list) > t.mostTools {
		t.mostTools, t.mostToolsAt = len(list), at
	}
}

// uniqueFindings returns each finding once, at the first request that has it.
func (t *traffic) uniqueFindings() []Finding {
	repeats := lists.GroupBy(t.findings, func(f Finding) [3]string { return [3]string{f.Position.Tool, f.Position.Path, f.Message} })
	return lists.Map(repeats, func(same []Finding) Finding { return same[0] })
}

func (t *traffic) offeredTogether(a, b string) bool {
	return slices.ContainsFunc(t.offeredIn[a], func(exchange int) bool {
		_, found := slices.BinarySearch(t.offeredIn[b], exchange)
		return found
	})
}

// withhold replaces each tool name with its alias, and removes all other text
// that came from the recording.
func (r *Report) withhold(alias func(string) string) {
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Message = f.withheld
		if f.Position.Tool != "" {
			f.Position.Tool, f.Position.Path = alias(f.Position.Tool), ""
		}
	}
	for i, tool := range r.Tools {
		r.Tools[i].Name = alias(tool.Name)
	}
	for i, pair := range r.Pairs {
		r.Pairs[i].Tools = [2]string{alias(pair.Tools[0]), alias(pair.Tools[1])}
	}
	r.Confusions = slices.Clone(r.Confusions)
	for i, c := range r.Confusions {
		r.Confusions[i] = Confusion{alias(c.Expected), alias(c.Picked), c.Count}
	}
	r.note("The catalog is private, so names and text are withheld. Lint its file to see them.")
}
