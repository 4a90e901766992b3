package html

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/tally"
)

// A header is the names of some columns, under those of their groups if they have any.
type header struct {
	Groups  []group
	Columns []column
}

type group struct {
	Name string
	Span int
}

type column struct {
	Name  string
	Class string // for its cells too
}

func newHeader(columns []render.Column) header {
	var h header
	for i, c := range columns {
		var classes []string
		if c.Numeric {
			classes = append(classes, "number")
		}
		if i > 0 && c.Group != columns[i-1].Group {
			classes = append(classes, "apart")
		}
		if i == 0 || c.Group != columns[i-1].Group {
			h.Groups = append(h.Groups, group{Name: c.Group})
		}
		h.Groups[len(h.Groups)-1].Span++
		h.Columns = append(h.Columns, column{c.Name, strings.Join(classes, " ")})
	}
	if len(h.Groups) == 1 && h.Groups[0].Name == "" {
		h.Groups = nil
	}
	return h
}

type table struct {
	header
	Caption, Note string
	Rows          []tableRow
	BarName       string
}

type tableRow struct {
	Cells []cell
	Bar   float64
}

type cell struct{ Text, Aside, Class string }

func newTable(t render.Table) table {
	// A name or a number reads best unbroken. Longer text wraps.
	const longestUnbroken = 28
	rows, note := first(t.Rows)
	out := table{header: newHeader(t.Columns), Caption: t.Caption, Note: strings.TrimSpace(t.Note + " " + note), BarName: t.BarName}
	for r, cells := range rows {
		row := tableRow{Cells: make([]cell, len(t.Columns))}
		if r < len(t.Bars) {
			row.Bar = t.Bars[r]
		}
		for i, c := range cells[:min(len(cells), len(t.Columns))] {
			class := out.Columns[i].Class
			if t.Columns[i].Numeric {
				c.Text, c.Aside = minus(c.Text), minus(c.Aside)
			} else if len(c.Text) > longestUnbroken {
				class += " long"
			}
			if c.Tone != render.Neutral {
				class += " " + toneName(c.Tone)
			}
			row.Cells[i] = cell{c.Text, c.Aside, strings.TrimSpace(class)}
		}
		out.Rows = append(out.Rows, row)
	}
	return out
}

type grid struct {
	header
	Caption, Note string
	Rows          []gridRow
	Dense         bool // its columns need the whole width of a phone
	Linked        bool
	Shown         int // how many rows show at first, if not all
}

type gridRow struct {
	Group  string // set on the first of a run
	Label  string
	Link   bool // to its transcripts
	Extra  bool // hidden at first
	Scores []score
}

type score struct {
	tally.Count
	Class string
}

// newGrid keeps the rows in their order. Of many, it shows the lowest first.
func newGrid(g render.Grid, titles map[string]bool) grid {
	const short, shown = 30, 15
	out := grid{header: newHeader(g.Columns), Caption: g.Caption, Dense: len(g.Columns) > 3}
	lowest := make([]int, len(g.Rows))
	for i := range lowest {
		lowest[i] = i
	}
	slices.SortStableFunc(lowest, func(a, b int) int { return cmp.Compare(passRate(g.Rows[a]), passRate(g.Rows[b])) })
	lowest, out.Note = first(lowest)
	if len(lowest) > short {
		out.Shown = shown
	}
	last := ""
	for _, i := range slices.Sorted(slices.Values(lowest)) {
		r := g.Rows[i]
		row := gridRow{Label: r.Label, Link: titles[r.Label], Extra: out.Shown > 0 && !slices.Contains(lowest[:shown], i)}
		if r.Group != last {
			row.Group, last = r.Group, r.Group
		}
		for c, s := range r.Scores[:min(len(r.Scores), len(g.Columns))] {
			row.Scores = append(row.Scores, score{s, strings.TrimSpace(shade(s) + " " + out.Columns[c].Class)})
		}
		out.Rows, out.Linked = append(out.Rows, row), out.Linked || row.Link
	}
	return out
}

// passRate is 0 for a row with no trials, which needs a look as much as a failure.
func passRate(r render.GridRow) float64 {
	k, n := 0, 0
	for _, s := range r.Scores {
		k, n = k+s.K, n+s.N
	}
	return float64(k) / float64(max(n, 1))
}

func shade(s tally.Count) string {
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
