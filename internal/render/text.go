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
	file, isFile := w.(*os.File)
	isTerminal := isFile && term.IsTerminal(int(file.Fd()))
	colourAllowed := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	_, err := io.WriteString(w, text(d, isTerminal && colourAllowed))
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

// A style is the parameter of an ANSI escape sequence. The empty style is plain text.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

var (
	toneStyles = map[Tone]style{Good: green, Bad: red, Warning: yellow, Muted: faint}
	opStyles   = map[Op]style{Removed: red, Added: green}
)

// A terminal builds the text form of a document.
type terminal struct {
	out          strings.Builder
	colour       bool
	indented     bool // true once a title or heading has been written
	needsGap     bool // write a blank line before the next line
	afterHeading bool // the last line was a heading, so the next block needs no blank line
}

func (t *terminal) margin() string {
	if t.indented {
		return "  "
	}
	return ""
}

// paint applies a style to s, if colour is on.
func (t *terminal) paint(s string, st style) string {
	if !t.colour || st == "" || s == "" {
		return s
	}
	return "\x1b[" + string(st) + "m" + s + "\x1b[0m"
}

func (t *terminal) line(s string) {
	if t.needsGap && t.out.Len() > 0 {
		t.out.WriteByte('\n')
	}
	t.needsGap, t.afterHeading = false, false
	t.out.WriteString(strings.TrimRight(s, " ") + "\n")
}

// prose wraps s to the terminal's width. The first line starts with prefix, and
// the following lines are indented to match.
func (t *terminal) prose(prefix, s string, st style) { t.labelled(prefix, "", s, st) }

// labelled is prose with a separate style for the prefix.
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
		t.needsGap = !t.afterHeading
		t.block(b)
	}
}

func (t *terminal) block(b Block) {
	switch b := b.(type) {
	case Heading:
		t.needsGap, t.indented = true, true
		t.prose("", string(b), bold)
		t.afterHeading = true
	case Paragraph:
		if b.Tone == Warning {
			t.labelled(t.margin()+"Warning: ", yellow, b.Text, "")
		} else {
			t.prose(t.margin(), b.Text, toneStyles[b.Tone])
		}
	case Code:
		// Code is never wrapped, so that the reader can copy a command.
		for line := range strings.Lines(plain.Text(string(b))) {
			t.line(t.margin() + "  " + strings.TrimSuffix(line, "\n"))
		}
	case Facts:
		t.facts(b)
	case List:
		for _, item := range b {
			t.prose(t.margin()+"• ", item.Text, toneStyles[item.Tone])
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
	const maxNameWidth = 30
	width := 0
	for _, f := range facts {
		width = max(width, uniseg.StringWidth(plain.Excerpt(f.Name, maxNameWidth)))
	}
	for _, f := range facts {
		name := plain.Excerpt(f.Name, maxNameWidth)
		t.labelled(t.margin()+padRight(name, width+2), faint, f.Value, "")
	}
}

// diff marks changes with brackets, so that they show without colour. It wraps
// the text itself because each word is coloured separately.
func (t *terminal) diff(d Diff) {
	t.prose(t.margin(), d.Title, cyan)
	prefix := t.margin() + "  "
	width := plain.Width - len(prefix)
	line, used := "", 0
	for _, word := range diffWords(d.Spans, width) {
		wordWidth := uniseg.StringWidth(word.text)
		if used > 0 && used+len(word.gap)+wordWidth > width {
			t.line(prefix + line)
			line, used = "", 0
		}
		if used == 0 {
			word.gap = ""
		}
		line += word.gap + t.paint(word.text, word.style)
		used += len(word.gap) + wordWidth
	}
	if used > 0 {
		t.line(prefix + line)
	}
}

// A diffWord is a piece of a diff that is never split across lines.
type diffWord struct {
	gap   string // " " if white space comes before the word, otherwise ""
	text  string
	style style
}

// diffWords splits spans into words, and breaks any word that is wider than width.
func diffWords(spans []Span, width int) (words []diffWord) {
	gap := ""
	for _, span := range spans {
		if strings.TrimLeft(span.Text, " \t\r\n") != span.Text {
			gap = " "
		}
		for i, word := range strings.Fields(span.Op.Bracket(plain.Line(span.Text))) {
			if i > 0 {
				gap = " "
			}
			for _, piece := range wrap(word, width) {
				words = append(words, diffWord{gap, piece, opStyles[span.Op]})
				gap = ""
			}
		}
		if strings.TrimRight(span.Text, " \t\r\n") != span.Text {
			gap = " "
		}
	}
	return words
}

// wrap splits s into lines of at most width columns, breaking any word that is wider.
func wrap(s string, width int) []string {
	var lines []string
	for line := range strings.Lines(plain.Wrap(s, width)) {
		line = strings.TrimSuffix(line, "\n")
		start, used := 0, 0
		for g := uniseg.NewGraphemes(line); g.Next(); used += g.Width() {
			if used > 0 && used+g.Width() > width {
				end, _ := g.Positions()
				lines = append(lines, line[start:end])
				start, used = end, 0
			}
		}
		lines = append(lines, line[start:])
	}
	return lines
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func padRight(s string, width int) string { return s + spaces(width-uniseg.StringWidth(s)) }

func padLeft(s string, width int) string { return spaces(width-uniseg.StringWidth(s)) + s }

// Wrapped returns s as [Code] that is narrow enough to go under a heading in the
// terminal. It keeps the line breaks in s, and wraps lines that are too long.
func Wrapped(s string) Code {
	s = strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\t", "    ")
	return Code(strings.Join(wrap(plain.Text(s), plain.Width-4), "\n"))
}

// Bracket marks text as git's word diff does: [-removed-] or {+added+}.
func (op Op) Bracket(text string) string {
	return [...]string{Same: text, Removed: "[-" + text + "-]", Added: "{+" + text + "+}"}[op]
}
