package html

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"unicode"

	"github.com/tooltape/tooltape/internal/render"
)

// A layout is a document divided into its answer and its sections.
type layout struct {
	Title, Subtitle string
	Answer          template.HTML
	Sections        []section

	transcripts render.Transcripts
	titles      map[string]bool // of the transcripts
	series      []string        // a line's place here sets its style in every chart
	lowest      float64         // the rate that every chart must reach down to
	err         error
}

// A section is an entry of the table of contents.
type section struct {
	ID, Title string
	Body      template.HTML
}

func newLayout(d *render.Document) *layout {
	l := &layout{Title: d.Title, Subtitle: d.Subtitle, titles: map[string]bool{}, lowest: 0.8}
	headings, parts := []string{""}, [][]render.Block{nil}
	start := func(heading string, blocks ...render.Block) {
		headings, parts = append(headings, heading), append(parts, blocks)
	}
	for _, b := range flatten(d.Blocks) {
		switch b := b.(type) {
		case render.Heading:
			start(string(b))
		case render.Transcripts:
			l.transcripts = b
		case render.Grid:
			if len(b.Rows) > 0 {
				start(b.Caption, b)
			}
		default:
			if c, ok := b.(render.Chart); ok {
				l.reach(c)
			}
			parts[len(parts)-1] = append(parts[len(parts)-1], b)
		}
	}
	for _, t := range l.transcripts.Entries {
		l.titles[t.Title] = true
	}

	l.Answer = l.blocks(parts[0])
	for i, heading := range headings[1:] {
		l.Sections = append(l.Sections, section{l.anchor(heading), heading, l.blocks(parts[i+1])})
	}
	if len(l.transcripts.Entries) > 0 {
		l.Sections = append(l.Sections, section{"transcripts", "Transcripts",
			l.render("note", l.transcripts.Note) + l.render("transcripts", newPreview(l.transcripts))})
	}
	return l
}

// flatten unwraps the blocks that only say which formats show their contents.
func flatten(blocks []render.Block) (flat []render.Block) {
	for _, b := range blocks {
		switch b := b.(type) {
		case render.TerminalOnly:
		case render.ExceptTerminal:
			flat = append(flat, flatten(b)...)
		case render.HTMLOnly:
			flat = append(flat, flatten(b)...)
		case render.Fold:
			if b.Section {
				flat = append(append(flat, render.Heading(b.Summary)), flatten(b.Blocks)...)
			} else {
				flat = append(flat, b)
			}
		default:
			flat = append(flat, b)
		}
	}
	return flat
}

// anchor makes an id of a heading's words, for links that outlast a new run.
func (l *layout) anchor(heading string) string {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) })
	id := strings.Join(words, "-")
	if id == "" || id == "transcripts" || slices.ContainsFunc(l.Sections, func(s section) bool { return s.ID == id }) {
		return fmt.Sprint("section-", len(l.Sections)+1)
	}
	return id
}

func (l *layout) blocks(blocks []render.Block) template.HTML {
	var out strings.Builder
	for len(blocks) > 0 {
		var markup template.HTML
		taken := 1
		if charts := leading[render.Chart](blocks); len(charts) > 0 {
			markup, taken = l.render("charts", l.charts(charts)), len(charts)
		} else if forests := leading[render.Forest](blocks); len(forests) > 0 {
			markup, taken = l.render("forests", newForests(forests)), len(forests)
		} else {
			markup = l.block(blocks[0])
		}
		out.WriteString(string(markup))
		blocks = blocks[taken:]
	}
	return template.HTML(out.String())
}

// leading returns the blocks of one type at the start, for plots that are drawn together.
func leading[T render.Block](blocks []render.Block) (run []T) {
	for _, b := range blocks {
		same, ok := b.(T)
		if !ok {
			break
		}
		run = append(run, same)
	}
	return run
}

func (l *layout) block(b render.Block) template.HTML {
	switch b := b.(type) {
	case render.Heading:
		return l.render("heading", b)
	case render.Paragraph:
		return l.render("paragraph", b)
	case render.Code:
		return l.render("code", b)
	case render.Facts:
		return l.render("facts", b)
	case render.List:
		items, note := first(b)
		return l.render("list", items) + l.render("note", note)
	case render.Headline:
		return l.render("headline", b)
	case render.Table:
		return l.render("table", newTable(b))
	case render.Diff:
		return l.render("diff", b)
	case render.Grid:
		return l.render("grid", newGrid(b, l.titles))
	case render.Fold:
		return l.render("fold", section{Title: b.Summary, Body: l.blocks(flatten(b.Blocks))})
	}
	return ""
}

func (l *layout) render(name string, data any) template.HTML {
	var out strings.Builder
	l.err = cmp.Or(l.err, templates().ExecuteTemplate(&out, name, data))
	return template.HTML(out.String())
}
