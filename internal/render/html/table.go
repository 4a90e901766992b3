package html

import (
	"strings"

	"github.com/tooltape/tooltape/internal/render"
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

type cell struct {
	Text         phrase
	Aside, Class string
}

func (l *layout) table(t render.Table) table {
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
			text := phrase{Text: c.Text}
			if c.Link != nil {
				text = l.phrase(*c.Link)
				text.Text = c.Text
			}
			row.Cells[i] = cell{text, c.Aside, strings.TrimSpace(class)}
		}
		out.Rows = append(out.Rows, row)
	}
	return out
}
