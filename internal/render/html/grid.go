package html

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/tally"
)

type grid struct {
	header
	Caption, Note string
	Rows          []gridRow
	ByChange      bool
	Dense         bool // there are enough columns to need the whole width of a phone
	Linked        bool // at least one row links to its transcripts
	Shown         int  // the number of rows visible while collapsed, or 0 if the grid does not collapse
}

type gridRow struct {
	Group  string // the group's name, on its first row only
	Label  phrase
	Extra  bool // the row is hidden while the grid is collapsed
	Scores []score
	Change float64
}

type score struct {
	tally.Count
	Class string
}

// grid lays out a grid. A long one starts collapsed, showing only the rows that
// need the most attention. The rows keep their order unless they are ranked by change.
func (l *layout) grid(g render.Grid) grid {
	const maxUncollapsed, rowsWhenCollapsed = 30, 15
	out := grid{header: newHeader(g.Columns), Caption: g.Caption, ByChange: g.ByChange, Dense: len(g.Columns) > 3}
	var ranked []int
	ranked, out.Note = limitRows(rankRows(g))
	if len(ranked) > maxUncollapsed {
		out.Shown = rowsWhenCollapsed
	}
	order := ranked
	if !g.ByChange {
		order = slices.Sorted(slices.Values(ranked))
	}
	last := ""
	for _, i := range order {
		r := g.Rows[i]
		row := gridRow{
			Label:  l.phrase(render.Link{Text: r.Label, Title: r.Label}),
			Extra:  out.Shown > 0 && !slices.Contains(ranked[:rowsWhenCollapsed], i),
			Change: changeOf(r),
		}
		if r.Group != last && !g.ByChange {
			row.Group, last = r.Group, r.Group
		}
		for c, s := range r.Scores[:min(len(r.Scores), len(g.Columns))] {
			row.Scores = append(row.Scores, score{s, strings.TrimSpace(scoreClass(s) + " " + out.Columns[c].Class)})
		}
		out.Rows = append(out.Rows, row)
		out.Linked = out.Linked || row.Label.Place != ""
	}
	return out
}

// rankRows returns the indexes of the rows, from the lowest pass rate to the
// highest. In a grid that is ranked by change, the rows that fell come before
// all of those and the rows that rose come next, each with the largest first.
func rankRows(g render.Grid) []int {
	ranked := make([]int, len(g.Rows))
	for i := range ranked {
		ranked[i] = i
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(g.Rows[a].PassRate(), g.Rows[b].PassRate()) })
	if g.ByChange {
		slices.SortStableFunc(ranked, func(a, b int) int {
			x, y := changeOf(g.Rows[a]), changeOf(g.Rows[b])
			return cmp.Or(cmp.Compare(min(x, 0), min(y, 0)), cmp.Compare(math.Abs(y), math.Abs(x)))
		})
	}
	return ranked
}

// changeOf returns a row's largest fall from its first column or, if it has
// none, its largest rise. A column without trials is no change.
func changeOf(r render.GridRow) float64 {
	var fall, rise float64
	for _, s := range r.Scores {
		if base := r.Scores[0]; base.N > 0 && s.N > 0 {
			change := s.Rate() - base.Rate()
			fall, rise = min(fall, change), max(rise, change)
		}
	}
	return cmp.Or(fall, rise)
}

// scoreClass returns the CSS class that colours a cell of a grid.
func scoreClass(s tally.Count) string {
	switch {
	case s.N == 0:
		return "gap"
	case s.K == s.N:
		return "all"
	case s.K == 0:
		return "none"
	case 2*s.K < s.N:
		return "few"
	}
	return "some"
}
