package suitereport

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// A deferred tool has two hurdles: the search must find it, and the model must
// then pick it. They need different fixes, so they are counted apart.
const (
	hurdleFound  = "found"
	hurdlePicked = "picked"
)

// A searchSummary says how the expected tools fared behind a tool search.
type searchSummary struct {
	// Found is how often the search found the tool, in the graded rows that expect
	// a deferred one. Picked is how often the model then called it.
	Found  result.Metric `json:"found"`
	Picked result.Metric `json:"picked"`
	Misses []searchMiss  `json:"misses"`
}

// A searchMiss counts the rows of a case in which a tool fell at one hurdle.
type searchMiss struct {
	Case string `json:"case"`
	Tool string `json:"tool"`
	// Problem is "no search", "not found" or "not picked".
	Problem string `json:"problem"`
	Rows    int    `json:"rows"`
}

const (
	noSearch  = "no search"
	notFound  = "not found"
	notPicked = "not picked"
)

// summarizeSearch returns nil if no graded row expects a deferred tool.
func (run *Run) summarizeSearch(m measurer) *searchSummary {
	var scored []*Row // copies of the rows, with the hurdles as their metrics
	var misses []searchMiss
	for _, row := range run.Rows {
		miss, applies := run.firstSearchMiss(row)
		if !applies {
			continue
		}
		wasFound := miss.Problem == "" || miss.Problem == notPicked
		score := &Row{Row: row.Row}
		score.Metrics = map[string]bool{hurdleFound: wasFound}
		if wasFound {
			score.Metrics[hurdlePicked] = miss.Problem == ""
		}
		scored = append(scored, score)
		if miss.Problem != "" {
			misses = append(misses, miss)
		}
	}
	if scored == nil {
		return nil
	}
	m.metrics = []string{hurdleFound, hurdlePicked}
	metrics := m.measure(scored)
	s := &searchSummary{Found: metrics[hurdleFound], Picked: metrics[hurdlePicked], Misses: []searchMiss{}}
	for _, same := range lists.GroupBy(misses, func(miss searchMiss) searchMiss { return miss }) {
		same[0].Rows = len(same)
		s.Misses = append(s.Misses, same[0])
	}
	return s
}

// A want is a choice of tools, of which one must be among some of a row's calls.
type want struct{ names, calls []string }

// wants lists what a row's case expects, with its first call first.
func wants(row *Row) []want {
	e, called := row.Case.Expect, row.Trace.Names()
	all := []want{{e.First, called[:min(1, len(called))]}}
	for _, name := range slices.Concat(e.Sequence, e.Must, slices.Sorted(maps.Keys(e.Arguments))) {
		all = append(all, want{[]string{name}, called})
	}
	return append(all, want{e.AnyOf, called})
}

// firstSearchMiss returns the first expected tool that was not found or not picked,
// if there is one. Later ones are not judged, since a model that has gone astray has
// no reason to search for them. It applies to a graded row that needs a search.
func (run *Run) firstSearchMiss(row *Row) (miss searchMiss, applies bool) {
	if !row.graded() {
		return miss, false
	}
	for _, w := range wants(row) {
		isWanted := func(tool string) bool { return run.Suite.MatchAny(w.names, tool) }
		offered := lists.Filter(row.Steps[0].Tools.List, func(t wire.Tool) bool { return isWanted(t.Name) })
		isLoaded := slices.ContainsFunc(offered, func(t wire.Tool) bool { return !t.Deferred })
		if len(offered) == 0 || isLoaded {
			continue
		}
		applies = true
		miss = searchMiss{Case: row.Case.ID, Tool: plain.List(w.names, "or")}
		switch {
		case row.Trace.Found == nil:
			miss.Problem = noSearch
		case !slices.ContainsFunc(row.Trace.Found, isWanted):
			miss.Problem = notFound
		case !slices.ContainsFunc(w.calls, isWanted):
			miss.Problem = notPicked
		}
		if miss.Problem != "" {
			break
		}
	}
	return miss, applies
}

var searchFixes = []struct{ problem, fix string }{
	{noSearch, "No search: say in the system prompt or the server's instructions what can be searched for."},
	{notFound, "Not found: put the words of the model's query in the tool's name or description."},
	{notPicked, "Not picked: say in the description when to use this tool, and not the others that were found."},
}

func (s *summary) searchBlocks() []render.Block {
	if s.Search == nil {
		return nil
	}
	found, picked := s.Search.Found, s.Search.Picked
	text := fmt.Sprintf("The search found the expected tool in %s of %s.", plain.Number(found.K), plain.Count(found.N, "row"))
	if picked.N > 0 {
		text += fmt.Sprintf(" The model then picked it in %s of those.", plain.Number(picked.K))
	}
	blocks := []render.Block{render.Heading("Tool search"), render.Paragraph{Text: text}}
	if len(s.Search.Misses) == 0 {
		return blocks
	}
	table := render.Table{Columns: append(render.Columns("Case", "Expected", "Problem"), render.Numbers("Rows")...)}
	for _, miss := range s.Search.Misses {
		table.Add(render.Cells(miss.Case, miss.Tool, miss.Problem, plain.Number(miss.Rows))...)
	}
	blocks = append(blocks, table)
	for _, advice := range searchFixes {
		if slices.ContainsFunc(s.Search.Misses, func(miss searchMiss) bool { return miss.Problem == advice.problem }) {
			blocks = append(blocks, render.Paragraph{Tone: render.Muted, Text: advice.fix})
		}
	}
	return blocks
}
