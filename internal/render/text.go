package render

import (
	"io"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// Text writes d in 80 columns, in colour if w is a terminal and NO_COLOR is not set.
func Text(w io.Writer, d *Document) error {
	file, ok := w.(*os.File)
	colour := ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	_, err := io.WriteString(w, text(d, colour))
	return err
}

func text(d *Document, colour bool) string {
	t := &terminal{colour: colour}
	t.prose("", d.Title, bold)
	t.prose("", d.Subtitle, faint)
	t.indented = d.Title != ""
	t.blocks(d.Blocks)
	return t.out.String()
}

// A style is the parameter of an ANSI escape, or empty for plain text.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

func (t Tone) style() style {
	return [...]style{Good: green, Bad: red, Warning: yellow, Muted: faint}[t]
}

type terminal struct {
	out      strings.Builder
	colour   bool
	indented bool // under a title or heading; a bare table starts at the edge
	gap      bool // a blank line is due before the next one
	headed   bool // the last line was a heading, which its first block follows closely
}

func (t *terminal) margin() string {
	if t.indented {
		return "  "
	}
	return ""
}

func (t *terminal) paint(s string, st style) string {
	if !t.colour || st == "" || s == "" {
		return s
	}
	return "\x1b[" + string(st) + "m" + s + "\x1b[0m"
}

func (t *terminal) line(s string) {
	if t.gap && t.out.Len() > 0 {
		t.out.WriteByte('\n')
	}
	t.gap, t.headed = false, false
	t.out.WriteString(strings.TrimRight(s, " ") + "\n")
}

// prose wraps s beside a prefix, which only the first line shows.
func (t *terminal) prose(prefix, s string, st style) { t.labelled(prefix, "", s, st) }

func (t *terminal) labelled(prefix string, prefixStyle style, s string, st style) {
	columns := uniseg.StringWidth(prefix)
	prefix = t.paint(prefix, prefixStyle)
	for _, line := range wrap(plain.Line(s), plain.Width-columns) {
		t.line(prefix + t.paint(line, st))
		prefix = spaces(columns)
	}
}

func (t *terminal) blocks(blocks []Block) {
	for _, b := range blocks {
		t.gap = !t.headed
		t.block(b)
	}
}

func (t *terminal) block(b Block) {
	switch b := b.(type) {
	case Heading:
		t.gap, t.indented = true, true
		t.prose("", string(b), bold)
		t.headed = true
	case Paragraph:
		if b.Tone == Warning {
			t.labelled(t.margin()+"Warning: ", yellow, b.Text, "")
		} else {
			t.prose(t.margin(), b.Text, b.Tone.style())
		}
	case Code:
		// Code is never wrapped, so that a command can be pasted.
		for line := range strings.Lines(plain.Text(string(b))) {
			t.line(t.margin() + "  " + strings.TrimSuffix(line, "\n"))
		}
	case Facts:
		t.facts(b)
	case List:
		for _, item := range b {
			t.prose(t.margin()+"• ", item.Text, item.Tone.style())
			for _, line := range item.Lines {
				t.prose(t.margin()+"    ", line, "")
			}
		}
	case Headline:
		t.headline(b)
	case Table:
		t.table(b)
	case Forest:
		t.forest(b)
	case Diff:
		t.diff(b)
	case TerminalOnly:
		t.blocks(b)
	}
}

func (t *terminal) facts(facts Facts) {
	const longestName = 30
	width := 0
	for _, f := range facts {
		width = max(width, uniseg.StringWidth(plain.Excerpt(f.Name, longestName)))
	}
	for _, f := range facts {
		name := plain.Excerpt(f.Name, longestName)
		t.labelled(t.margin()+padRight(name, width+2), faint, f.Value, "")
	}
}

// diff marks changes as git's word diff does, which needs no colour.
func (t *terminal) diff(d Diff) {
	t.prose(t.margin(), d.Title, cyan)
	prefix := t.margin() + "  "
	width := plain.Width - len(prefix)
	line, column, gap := "", 0, ""
	for _, span := range d.Spans {
		words := plain.Line(span.Text)
		if strings.TrimLeft(span.Text, " \t\r\n") != span.Text {
			gap = " "
		}
		marks := [...]struct {
			open, end string
			style     style
		}{Removed: {"[-", "-]", red}, Added: {"{+", "+}", green}}[span.Op]
		for i, word := range strings.Fields(marks.open + words + marks.end) {
			for j, piece := range wrap(word, width) {
				if i > 0 && j == 0 {
					gap = " "
				}
				columns := uniseg.StringWidth(piece)
				if column > 0 && column+len(gap)+columns > width {
					t.line(prefix + line)
					line, column = "", 0
				}
				if column == 0 {
					gap = ""
				}
				line += gap + t.paint(piece, marks.style)
				column += len(gap) + columns
				gap = ""
			}
		}
		if strings.TrimRight(span.Text, " \t\r\n") != span.Text {
			gap = " "
		}
	}
	if column > 0 {
		t.line(prefix + line)
	}
}

// wrap folds a line to width columns, breaking any word that is wider.
func wrap(s string, width int) []string {
	var lines []string
	for line := range strings.Lines(plain.Wrap(s, width)) {
		line = strings.TrimSuffix(line, "\n")
		start, column := 0, 0
		for g := uniseg.NewGraphemes(line); g.Next(); column += g.Width() {
			if from, _ := g.Positions(); column > 0 && column+g.Width() > width {
				lines = append(lines, line[start:from])
				start, column = from, 0
			}
		}
		lines = append(lines, line[start:])
	}
	return lines
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func padRight(s string, width int) string { return s + spaces(width-uniseg.StringWidth(s)) }

func padLeft(s string, width int) string { return spaces(width-uniseg.StringWidth(s)) + s }

// Wrapped returns s as [Code] that fits under a heading: its lines are kept,
// and those that are too long are folded.
func Wrapped(s string) Code {
	s = strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\t", "    ")
	return Code(strings.Join(wrap(plain.Text(s), plain.Width-4), "\n"))
}

// Bracket marks text as git's word diff does: [-removed-] or {+added+}.
func (op Op) Bracket(text string) string {
	return [...]string{Same: text, Removed: "[-" + text + "-]", Added: "{+" + text + "+}"}[op]
}
