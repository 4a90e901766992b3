package html

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/tally"
)

// A header holds a table's column names and, if there are any, the group names above them.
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
	Class string // the CSS class of the header and of the column's cells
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
	// Short text, such as a name, stays on one line. Longer text may wrap.
	const maxUnwrapped = 28
	rows, note := limitRows(t.Rows)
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
			} else if len(c.Text) > maxUnwrapped {
				class += " long"
			}
			if c.Tone != render.Neutral {
				class += " " + toneClass(c.Tone)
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
	Dense         bool // there are enough columns to need the whole width of a phone
	Linked        bool // at least one row links to its transcripts
	Shown         int  // the number of rows visible while collapsed, or 0 if the grid does not collapse
}

type gridRow struct {
	Group  string // the group's name, on its first row only
	Label  string
	Link   bool // the label links to the case's transcripts
	Extra  bool // the row is hidden while the grid is collapsed
	Scores []score
}

type score struct {
	tally.Count
	Class string
}

// newGrid lays out a grid and keeps the order of its rows. A long grid starts
// collapsed, showing only the rows with the lowest pass rates.
func newGrid(g render.Grid, titles map[string]bool) grid {
	const maxUncollapsed, rowsWhenCollapsed = 30, 15
	out := grid{header: newHeader(g.Columns), Caption: g.Caption, Dense: len(g.Columns) > 3}
	worstFirst := make([]int, len(g.Rows))
	for i := range worstFirst {
		worstFirst[i] = i
	}
	slices.SortStableFunc(worstFirst, func(a, b int) int { return cmp.Compare(g.Rows[a].PassRate(), g.Rows[b].PassRate()) })
	worstFirst, out.Note = limitRows(worstFirst)
	if len(worstFirst) > maxUncollapsed {
		out.Shown = rowsWhenCollapsed
	}
	last := ""
	for _, i := range slices.Sorted(slices.Values(worstFirst)) {
		r := g.Rows[i]
		row := gridRow{Label: r.Label, Link: titles[r.Label], Extra: out.Shown > 0 && !slices.Contains(worstFirst[:rowsWhenCollapsed], i)}
		if r.Group != last {
			row.Group, last = r.Group, r.Group
		}
		for c, s := range r.Scores[:min(len(r.Scores), len(g.Columns))] {
			row.Scores = append(row.Scores, score{s, strings.TrimSpace(scoreClass(s) + " " + out.Columns[c].Class)})
		}
		out.Rows = append(out.Rows, row)
		out.Linked = out.Linked || row.Link
	}
	return out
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
