package render

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/tooltape/tooltape/internal/text/plain"
)

const (
	gutter    = 2  // columns between two of a table's
	narrowest = 14 // text is not wrapped to fewer columns than this
)

// A column is a [Column] with its cells, made safe and measured.
type column struct {
	Column
	cells []Cell
	width int // of the whole column
	aside int // of the part that the asides of numbers take, with their space
}

func (t *terminal) table(table Table) {
	t.prose(t.margin(), table.Caption, "")
	room := plain.Width - len(t.margin())
	for i, part := range divide(measure(table), room) {
		t.gap = t.gap || i > 0
		shrink(part, room)
		t.header(part)
		for row := range table.Rows {
			t.row(part, row)
		}
	}
	t.prose(t.margin(), table.Note, faint)
}

func measure(table Table) []column {
	list := make([]column, len(table.Columns))
	for i, head := range table.Columns {
		c := column{Column: head, cells: make([]Cell, len(table.Rows))}
		c.Name, c.Group = plain.Line(c.Name), plain.Line(c.Group)
		for r, row := range table.Rows {
			if i >= len(row) {
				continue
			}
			cell := Cell{plain.Line(row[i].Text), plain.Line(row[i].Aside), row[i].Tone}
			if !c.Numeric {
				cell.Text, cell.Aside = strings.TrimSpace(cell.Text+" "+cell.Aside), ""
			} else if cell.Aside != "" {
				c.aside = max(c.aside, 1+uniseg.StringWidth(cell.Aside))
			}
			c.width = max(c.width, uniseg.StringWidth(cell.Text))
			c.cells[r] = cell
		}
		c.width += c.aside
		// A long name wraps, rather than widen a column of short values.
		c.width = max(c.width, min(uniseg.StringWidth(c.Name), max(24, c.width)), 1)
		list[i] = c
	}
	for start, end := range groups(list) {
		last := &list[end-1]
		last.width += max(0, min(uniseg.StringWidth(last.Group), 24)-total(list[start:end], false))
	}
	return list
}

// groups yields the bounds of each run of columns that share a group. A column
// that has none is a run by itself.
func groups(list []column) func(yield func(start, end int) bool) {
	return func(yield func(start, end int) bool) {
		for start, end := 0, 1; start < len(list); start, end = end, end+1 {
			for end < len(list) && list[start].Group != "" && list[end].Group == list[start].Group {
				end++
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

// total returns the width of the columns side by side, as they are or with
// their text wrapped as tightly as it may be.
func total(list []column, wrapped bool) int {
	sum := -gutter
	for _, c := range list {
		if wrapped && !c.Numeric {
			c.width = min(c.width, narrowest)
		}
		sum += gutter + c.width
	}
	return sum
}

// divide splits columns that cannot fit in room into several tables, each
// starting with the columns that name the rows, and keeping groups whole if it can.
func divide(list []column, room int) [][]column {
	if total(list, true) <= room {
		return [][]column{list}
	}
	keys := max(1, slices.IndexFunc(list, func(c column) bool { return c.Numeric }))
	for keys > 1 && total(list[:keys], true) > room*2/3 {
		keys--
	}
	var parts [][]column
	part, rest := slices.Clone(list[:keys]), list[keys:]
	for start, end := range groups(rest) {
		for i := start; i < end; i++ {
			next := rest[i : i+1]
			if i == start {
				next = rest[start:end]
			}
			if len(part) > keys && total(part, true)+gutter+total(next, true) > room {
				parts, part = append(parts, part), slices.Clone(list[:keys])
			}
			part = append(part, rest[i])
		}
	}
	return append(parts, part)
}

// shrink narrows the widest text columns until the table fits in room.
func shrink(list []column, room int) {
	for i := range list {
		if !list[i].Numeric {
			list[i].width = min(list[i].width, room)
		}
	}
	for range max(0, total(list, false)-room) {
		widest := -1
		for i, c := range list {
			if !c.Numeric && c.width > narrowest && (widest < 0 || c.width >= list[widest].width) {
				widest = i
			}
		}
		if widest < 0 {
			return
		}
		list[widest].width--
	}
}

func (t *terminal) header(list []column) {
	var labels []string
	grouped := false
	for start, end := range groups(list) {
		width := total(list[start:end], false)
		label := plain.Clip(list[start].Group, width)
		grouped = grouped || label != ""
		labels = append(labels, padRight(spaces((width-uniseg.StringWidth(label)+1)/2)+label, width))
	}
	if grouped {
		t.line(t.margin() + t.paint(strings.TrimRight(strings.Join(labels, spaces(gutter)), " "), faint))
	}

	names := make([][]string, len(list))
	named := false
	for i, c := range list {
		named = named || c.Name != ""
		for _, line := range wrap(c.Name, c.width) {
			names[i] = append(names[i], t.aligned(c, line, c.width, faint))
		}
	}
	if !named {
		return
	}
	t.sideBySide(list, names)
	var rules []string
	for start, end := range groups(list) {
		rules = append(rules, strings.Repeat("─", total(list[start:end], false)))
	}
	t.line(t.margin() + t.paint(strings.Join(rules, spaces(gutter)), faint))
}

func (t *terminal) row(list []column, row int) {
	lines := make([][]string, len(list))
	for i, c := range list {
		cell := c.cells[row]
		if c.Numeric {
			aside := t.paint(cell.Aside, faint) + spaces(c.aside-1-uniseg.StringWidth(cell.Aside))
			if c.aside > 0 {
				aside = " " + aside
			}
			lines[i] = []string{t.aligned(c, cell.Text, c.width-c.aside, cell.Tone.style()) + aside}
			continue
		}
		for _, line := range wrap(cell.Text, c.width) {
			lines[i] = append(lines[i], t.aligned(c, line, c.width, cell.Tone.style()))
		}
	}
	t.sideBySide(list, lines)
}

func (t *terminal) aligned(c column, s string, width int, st style) string {
	padding := spaces(width - uniseg.StringWidth(s))
	if c.Numeric {
		return padding + t.paint(s, st)
	}
	return t.paint(s, st) + padding
}

// sideBySide prints each column's lines, which already have its width.
func (t *terminal) sideBySide(list []column, lines [][]string) {
	height := 1
	for _, cell := range lines {
		height = max(height, len(cell))
	}
	for y := range height {
		parts := make([]string, len(list))
		for i, c := range list {
			if parts[i] = spaces(c.width); y < len(lines[i]) {
				parts[i] = lines[i][y]
			}
		}
		t.line(t.margin() + strings.Join(parts, spaces(gutter)))
	}
}
