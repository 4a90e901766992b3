package render

import (
	"iter"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/tooltape/tooltape/internal/text/plain"
)

const (
	gutter         = 2  // spaces between two columns
	minTextWidth   = 14 // a text column is never wrapped to less than this
	maxHeaderWidth = 24 // a longer name wraps or is clipped instead of widening its column
)

// A column is a [Column] with its escaped cells and its width.
type column struct {
	Column
	cells []Cell
	width int // the full width, including aside
	aside int // the width reserved after each number for a space and its Aside
}

func (t *terminal) table(table Table) {
	t.prose(t.margin(), table.Caption, "")
	available := plain.Width - len(t.margin())
	for i, part := range splitToFit(measure(table), available) {
		t.needsGap = t.needsGap || i > 0
		shrink(part, available)
		t.header(part)
		for row := range table.Rows {
			t.row(part, row)
		}
	}
	t.prose(t.margin(), table.Note, faint)
}

// measure escapes the table's text and finds the width that each column needs.
func measure(table Table) []column {
	list := make([]column, len(table.Columns))
	for i, head := range table.Columns {
		c := column{Column: head, cells: make([]Cell, len(table.Rows))}
		c.Name, c.Group = plain.Line(c.Name), plain.Line(c.Group)
		for r, row := range table.Rows {
			if i >= len(row) {
				continue
			}
			cell := Cell{Text: plain.Line(row[i].Text), Aside: plain.Line(row[i].Aside), Tone: row[i].Tone}
			if !c.Numeric {
				cell.Text, cell.Aside = strings.TrimSpace(cell.Text+" "+cell.Aside), ""
			} else if cell.Aside != "" {
				c.aside = max(c.aside, 1+uniseg.StringWidth(cell.Aside))
			}
			c.width = max(c.width, uniseg.StringWidth(cell.Text))
			c.cells[r] = cell
		}
		c.width += c.aside
		c.width = max(c.width, min(uniseg.StringWidth(c.Name), maxHeaderWidth), 1)
		list[i] = c
	}
	// Widen the last column of each group until the group's name has enough space.
	for start, end := range groupRanges(list) {
		last := &list[end-1]
		last.width += max(0, min(uniseg.StringWidth(last.Group), maxHeaderWidth)-totalWidth(list[start:end], false))
	}
	return list
}

// groupRanges yields the start and end index of each run of columns that share
// a group. A column without a group is a run of its own.
func groupRanges(list []column) iter.Seq2[int, int] {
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

// totalWidth returns the width of the columns side by side. If wrapped is true,
// it assumes that text columns are wrapped as narrowly as allowed.
func totalWidth(list []column, wrapped bool) int {
	sum := -gutter
	for _, c := range list {
		if wrapped && !c.Numeric {
			c.width = min(c.width, minTextWidth)
		}
		sum += gutter + c.width
	}
	return sum
}

// splitToFit splits a table that is too wide into several. Each part repeats the
// leading text columns, which label the rows. A group of columns stays in one
// part where possible.
func splitToFit(list []column, available int) [][]column {
	if totalWidth(list, true) <= available {
		return [][]column{list}
	}
	labelCount := max(1, slices.IndexFunc(list, func(c column) bool { return c.Numeric }))
	for labelCount > 1 && totalWidth(list[:labelCount], true) > available*2/3 {
		labelCount--
	}
	var parts [][]column
	part, rest := slices.Clone(list[:labelCount]), list[labelCount:]
	for start, end := range groupRanges(rest) {
		for i := start; i < end; i++ {
			// At the start of a group, check that there is space for all of it.
			next := rest[i : i+1]
			if i == start {
				next = rest[start:end]
			}
			if len(part) > labelCount && totalWidth(part, true)+gutter+totalWidth(next, true) > available {
				parts = append(parts, part)
				part = slices.Clone(list[:labelCount])
			}
			part = append(part, rest[i])
		}
	}
	return append(parts, part)
}

// shrink narrows the widest text columns until the table is within the available width.
func shrink(list []column, available int) {
	for i := range list {
		if !list[i].Numeric {
			list[i].width = min(list[i].width, available)
		}
	}
	for range max(0, totalWidth(list, false)-available) {
		widest := -1
		for i, c := range list {
			canShrink := !c.Numeric && c.width > minTextWidth
			if canShrink && (widest < 0 || c.width >= list[widest].width) {
				widest = i
			}
		}
		if widest < 0 {
			return
		}
		list[widest].width--
	}
}

// header writes the group names, the column names and a rule, omitting any that are empty.
func (t *terminal) header(list []column) {
	var labels []string
	for start, end := range groupRanges(list) {
		width := totalWidth(list[start:end], false)
		label := plain.Clip(list[start].Group, width)
		labels = append(labels, padRight(spaces((width-uniseg.StringWidth(label)+1)/2)+label, width))
	}
	if slices.ContainsFunc(list, func(c column) bool { return c.Group != "" }) {
		t.line(t.margin() + t.paint(strings.TrimRight(strings.Join(labels, spaces(gutter)), " "), faint))
	}

	if !slices.ContainsFunc(list, func(c column) bool { return c.Name != "" }) {
		return
	}
	names := make([][]string, len(list))
	for i, c := range list {
		names[i] = t.wrapCell(c, c.Name, faint)
	}
	t.sideBySide(list, names)
	var rules []string
	for start, end := range groupRanges(list) {
		rules = append(rules, strings.Repeat("─", totalWidth(list[start:end], false)))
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
			lines[i] = []string{t.aligned(c, cell.Text, c.width-c.aside, toneStyles[cell.Tone]) + aside}
		} else {
			lines[i] = t.wrapCell(c, cell.Text, toneStyles[cell.Tone])
		}
	}
	t.sideBySide(list, lines)
}

// wrapCell wraps s to the column's width and pads each line.
func (t *terminal) wrapCell(c column, s string, st style) (lines []string) {
	for _, line := range wrap(s, c.width) {
		lines = append(lines, t.aligned(c, line, c.width, st))
	}
	return lines
}

// aligned pads s to width: numbers to the right, text to the left.
func (t *terminal) aligned(c column, s string, width int, st style) string {
	padding := spaces(width - uniseg.StringWidth(s))
	if c.Numeric {
		return padding + t.paint(s, st)
	}
	return t.paint(s, st) + padding
}

// sideBySide writes one table row, given the lines of each cell. The lines must
// already be padded to the width of their column.
func (t *terminal) sideBySide(list []column, lines [][]string) {
	height := 1
	for _, cell := range lines {
		height = max(height, len(cell))
	}
	for y := range height {
		parts := make([]string, len(list))
		for i, c := range list {
			parts[i] = spaces(c.width)
			if y < len(lines[i]) {
				parts[i] = lines[i][y]
			}
		}
		t.line(t.margin() + strings.Join(parts, spaces(gutter)))
	}
}
