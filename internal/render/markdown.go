package render

import (
	"cmp"
	"html"
	"io"
	"regexp"
	"strings"
	"unicode"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// Markdown writes d as GitHub-flavoured Markdown that is safe to paste into a
// pull request: no text in it becomes a link or notifies a user.
func Markdown(w io.Writer, d *Document) error {
	m := new(markdown)
	if d.Title != "" {
		m.add("## " + escape(d.Title))
	}
	m.add(escape(d.Subtitle))
	m.blocks(d.Blocks)
	_, err := io.WriteString(w, strings.Join(m.parts, "\n\n")+"\n")
	return err
}

// markdown collects the parts of a document. A blank line separates each part from the next.
type markdown struct{ parts []string }

// add appends lines as one part, unless there is no text.
func (m *markdown) add(lines ...string) {
	if part := strings.Join(lines, "\n"); part != "" {
		m.parts = append(m.parts, part)
	}
}

func (m *markdown) blocks(blocks []Block) {
	for _, b := range blocks {
		m.block(b)
	}
}

func (m *markdown) block(b Block) {
	switch b := b.(type) {
	case Heading:
		m.add("### " + escape(string(b)))
	case Paragraph:
		switch b.Tone {
		case Warning:
			m.add("> **Warning:** " + escape(b.Text))
		case Good, Bad:
			m.add(strong(b.Text))
		default:
			m.add(escape(b.Text))
		}
	case Code:
		code := strings.TrimSuffix(plain.Text(string(b)), "\n")
		// The fence must be longer than any run of backticks in the code.
		fence := "```"
		for _, run := range backticks.FindAllString(code, -1) {
			fence = max(fence, run+"`")
		}
		m.add(fence+"text", code, fence)
	case Facts:
		var lines []string
		for _, f := range b {
			lines = append(lines, "- "+strong(f.Name)+": "+escape(f.Value))
		}
		m.add(lines...)
	case List:
		var lines []string
		for _, item := range b {
			lines = append(lines, "- "+escape(item.Text))
			for _, line := range item.Lines {
				lines = append(lines, "  - "+escape(line))
			}
		}
		m.add(lines...)
	case Headline:
		m.headline(b)
	case Table:
		m.table(b)
	case Forest:
		m.forest(b)
	case Diff:
		m.diff(b)
	case ExceptTerminal:
		m.blocks(b)
	case Fold:
		m.add("<details>", "<summary>"+html.EscapeString(unlink(plain.Line(b.Summary)))+"</summary>")
		m.blocks(b.Blocks)
		m.add("</details>")
	}
}

func (m *markdown) headline(figures Headline) {
	lines := []string{tableRow("", "Rate", "95% CI", "Count"), tableRow(":--", "--:", "--:", "--:")}
	for _, f := range figures {
		label, rate, interval := escape(f.Label), None, None
		if f.Note != "" {
			label += " (" + escape(f.Note) + ")"
		}
		if f.Rate != nil {
			rate, interval = strong(Percent(f.Rate.Value)), f.Rate.Range()
		}
		lines = append(lines, tableRow(label, rate, interval, Ratio(f.Count.K, f.Count.N)))
	}
	m.add(lines...)
}

func (m *markdown) table(t Table) {
	names, alignments := make([]string, len(t.Columns)), make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i], alignments[i] = escape(c.Name), ":--"
		if c.Group != "" {
			names[i] = escape(c.Group) + ": " + names[i]
		}
		if c.Numeric {
			alignments[i] = "--:"
		}
	}
	lines := []string{tableRow(names...), tableRow(alignments...)}
	for _, row := range t.Rows {
		cells := make([]string, len(t.Columns))
		for i, cell := range row[:min(len(row), len(cells))] {
			cells[i] = escape(cell.Text)
			if cell.Tone == Bad {
				cells[i] = strong(cell.Text)
			}
			if cell.Aside != "" {
				cells[i] += " (" + escape(cell.Aside) + ")"
			}
		}
		lines = append(lines, tableRow(cells...))
	}
	m.add(strong(t.Caption))
	m.add(lines...)
	m.add(escape(t.Note))
}

func (m *markdown) forest(f Forest) {
	t := Table{Caption: f.Caption, Note: f.Note, Columns: append(Columns("Effect"), Numbers("Points", "95% CI")...)}
	for _, e := range f.Effects {
		difference := DifferenceCell(e.Difference)
		row := Cells(strings.TrimPrefix(e.Group+": "+e.Label, ": "), difference.Text, cmp.Or(difference.Aside, None))
		if e.Marked {
			row[1].Text += " *"
		}
		t.Add(row...)
	}
	m.table(t)
}

func (m *markdown) diff(d Diff) {
	var b strings.Builder
	for _, span := range d.Spans {
		// escape trims the span, so put back a space at each end that had one.
		if strings.TrimLeftFunc(span.Text, unicode.IsSpace) != span.Text {
			b.WriteByte(' ')
		}
		tags := [...][2]string{Removed: {"<del>", "</del>"}, Added: {"<ins>", "</ins>"}}[span.Op]
		b.WriteString(tags[0] + escape(span.Text) + tags[1])
		if strings.TrimRightFunc(span.Text, unicode.IsSpace) != span.Text {
			b.WriteByte(' ')
		}
	}
	m.add(strong(d.Title))
	if body := strings.Join(strings.Fields(b.String()), " "); body != "" {
		m.add("> " + body)
	}
}

func tableRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |" }

// strong escapes s and makes it bold.
func strong(s string) string {
	s = escape(s)
	if s == "" {
		return ""
	}
	return "**" + s + "**"
}

var (
	backticks = regexp.MustCompile("`+")
	// inlineSyntax matches characters that Markdown interprets anywhere in a line.
	// It skips underscores inside a word, which are harmless and common in tool names.
	inlineSyntax = regexp.MustCompile("[\\\\`*\\[\\]<>|~$&#]|\\b_+|_+\\b")
	// lineStartSyntax matches the start of a list item or a horizontal rule.
	lineStartSyntax = regexp.MustCompile(`^(\d*)([-+.)])( |-|$)`)
	// references match text that GitHub turns into a link, a notification or an
	// emoji. It does that after parsing the Markdown, so a backslash does not help.
	references = []*regexp.Regexp{
		regexp.MustCompile(`\B@\w`), regexp.MustCompile(`@[\w-]*\.`), regexp.MustCompile(`(?i)#\d|gh-\d`),
		regexp.MustCompile(`(?i)://|www\.`),
		// The only numeric emoji codes are :100: and :1234:, so a position such as file:6: is left alone.
		regexp.MustCompile(`:\d*[A-Za-z_+-][\w+-]*:|\B:(100|1234):`),
	}
)

// escape returns s on one line, with all Markdown syntax in it escaped.
func escape(s string) string {
	s = inlineSyntax.ReplaceAllStringFunc(unlink(plain.Line(s)), func(found string) string {
		return strings.Repeat(`\`+found[:1], len(found))
	})
	return lineStartSyntax.ReplaceAllString(s, `$1\$2$3`)
}

// unlink inserts a zero-width space into mentions, issue numbers, URLs and emoji
// codes, so that GitHub does not recognise them.
func unlink(s string) string {
	for _, reference := range references {
		s = reference.ReplaceAllStringFunc(s, func(found string) string {
			if found[0] == ':' {
				return strings.ReplaceAll(found, ":", ":\u200b")
			}
			return found[:1] + "\u200b" + found[1:]
		})
	}
	return s
}
