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
)

// A Confusion counts the times that a model picked one tool for another.
type Confusion struct {
	Expected string `json:"expected"`
	Picked   string `json:"picked"`
	Count    int    `json:"count"`
}

// Recording lints the tools in a recording's requests and looks for keys.
// confusions are those that grading found, the most frequent first, or nil if
// it is not graded. The report on a private recording holds none of its text.
func Recording(rec *cassettes.Recording, confusions []Confusion, o Options) (*Report, error) {
	p, err := plan.Of(rec.Manifest)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", rec.Name, err)
	}
	t := traffic{toolLinter: newToolLinter(o), defined: map[[3]string]bool{}, lists: map[string]bool{}, inLists: map[string][]int{}}
	c, private := &catalog.Catalog{}, rec.Manifest.Sealed
	if p != nil && p.Sweep != nil && p.Sweep.Catalog != nil {
		c, private = p.Sweep.Catalog, private || p.Sweep.Private
	}
	t.clean = map[string]catalog.Tool{}
	for _, tool := range toolsOf(c) {
		t.clean[tool.Name] = tool
	}

	keys := keyFinder{seen: map[string]bool{}}
	if !rec.Manifest.Sealed {
		if err := keys.files(rec); err != nil {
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
		keys.exchange(e, at)
		t.request(e, at)
		index++
	}

	r := newReport(Cassette, rec.Name)
	r.Findings, r.Confusions = append(keys.findings, t.firstOfEach()...), confusions
	r.measure(t.tools, t.offeredTogether)
	if len(t.tools) == 0 {
		r.note("No request offers a tool.")
	} else if len(t.tools) > len(r.Tools) {
		r.note("Some tools have several definitions. Each was checked; costs and pairs are those of the first.")
	}
	if private {
		r.withhold(sweep.New(c).Alias)
	}
	return r.finish(o), nil
}

// traffic gathers the tools of many requests.
type traffic struct {
	*toolLinter
	// clean replaces a sweep's tools, whose descriptions it weakens on purpose.
	clean map[string]catalog.Tool

	tools   []catalog.Tool // each definition once
	defined map[[3]string]bool
	lists   map[string]bool
	inLists map[string][]int // the numbers of the lists that hold each name
	longest int
	at      Position // of the longest
}

func (t *traffic) request(e *cassettes.Exchange, at Position) {
	var list []catalog.Tool
	var names []string
	changed := false
	for _, offered := range modelcall.PromptOf(e).Tools {
		if offered.Server {
			continue
		}
		tool, swept := t.clean[offered.Name]
		if !swept {
			tool = offered.Definition
		}
		if !t.defined[[3]string{tool.Name, tool.Description, string(tool.Parameters)}] {
			// The copy lets go of the request's body.
			tool = catalog.Tool{Name: strings.Clone(tool.Name), Description: strings.Clone(tool.Description), Parameters: slices.Clone(tool.Parameters)}
			t.defined[[3]string{tool.Name, tool.Description, string(tool.Parameters)}], changed = true, true
			t.tools = append(t.tools, tool)
			t.tool(tool, at.of(tool.Name))
		}
		list, names = append(list, tool), append(names, tool.Name)
	}
	key := strings.Join(names, "\n")
	if t.lists[key] && !changed {
		return
	}
	t.together(list, func(i int) Position { return at.of(names[i]) })
	for _, name := range names {
		t.inLists[name] = append(t.inLists[name], *at.Exchange)
	}
	if t.lists[key] = true; len(list) > t.longest {
		t.longest, t.at = len(list), at
	}
}

func (p Position) of(tool string) Position {
	p.Tool = tool
	return p
}

// firstOfEach returns the findings without those that later requests repeat.
func (t *traffic) firstOfEach() []Finding {
	t.count(t.longest, t.at)
	seen := map[[3]string]bool{}
	return slices.DeleteFunc(t.findings, func(f Finding) bool {
		key := [3]string{f.Position.Tool, f.Position.Path, f.Message}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

func (t *traffic) offeredTogether(a, b string) bool {
	return slices.ContainsFunc(t.inLists[a], func(list int) bool {
		_, found := slices.BinarySearch(t.inLists[b], list)
		return found
	})
}

// withhold replaces each name with its alias and takes all other text out.
func (r *Report) withhold(alias func(string) string) {
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.Message = f.withheld; f.Position.Tool != "" {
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
