package html

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"unicode"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A layout is a document divided into a summary and the sections that follow it.
type layout struct {
	Title, Subtitle string
	Summary         template.HTML
	Sections        []section

	transcripts render.Transcripts
	titles      map[string]bool // the titles that have a transcript
	series      []string        // series names; a name's index picks its style, so all charts agree
	lowestRate  float64         // the bottom of the rate axis, which all charts share
	err         error           // the first template error
}

// A section is a part of the page that has an entry in the table of contents.
type section struct {
	ID, Title string
	Body      template.HTML
}

func newLayout(d *render.Document) *layout {
	l := &layout{Title: d.Title, Subtitle: d.Subtitle, titles: map[string]bool{}, lowestRate: 0.8}
	type part struct {
		heading string
		blocks  []render.Block
	}
	parts := []part{{}} // The first part is the summary, which has no heading.
	for _, b := range flatten(d.Blocks) {
		switch b := b.(type) {
		case render.Heading:
			parts = append(parts, part{heading: string(b)})
		case render.Transcripts:
			l.transcripts = b
		case render.Grid:
			if len(b.Rows) > 0 {
				parts = append(parts, part{b.Caption, []render.Block{b}})
			}
		default:
			if c, ok := b.(render.Chart); ok {
				l.extendRateAxis(c)
			}
			last := &parts[len(parts)-1]
			last.blocks = append(last.blocks, b)
		}
	}
	for _, t := range l.transcripts.Entries {
		l.titles[t.Title] = true
	}

	l.Summary = l.blocks(parts[0].blocks)
	for _, p := range parts[1:] {
		l.Sections = append(l.Sections, section{l.anchor(p.heading), p.heading, l.blocks(p.blocks)})
	}
	if len(l.transcripts.Entries) > 0 {
		l.Sections = append(l.Sections, section{"transcripts", "Transcripts",
			l.render("note", l.transcripts.Note) + l.render("transcripts", newPreview(l.transcripts))})
	}
	return l
}

// flatten removes the wrappers that choose a format, such as [render.HTMLOnly],
// and keeps the blocks that HTML shows.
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

// anchor returns an id made of the heading's words. It leaves out numbers, so a
// link to a section still works when a new run changes a count in its heading.
func (l *layout) anchor(heading string) string {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) })
	id := strings.Join(words, "-")
	taken := id == "transcripts" || slices.ContainsFunc(l.Sections, func(s section) bool { return s.ID == id })
	if id == "" || taken {
		return fmt.Sprint("section-", len(l.Sections)+1)
	}
	return id
}

// blocks renders blocks in order. Consecutive charts are drawn together, and so
// are consecutive forest plots, because they share an axis.
func (l *layout) blocks(blocks []render.Block) template.HTML {
	var out strings.Builder
	for len(blocks) > 0 {
		charts, forests := leadingRun[render.Chart](blocks), leadingRun[render.Forest](blocks)
		switch {
		case len(charts) > 0:
			out.WriteString(string(l.render("charts", l.charts(charts))))
		case len(forests) > 0:
			out.WriteString(string(l.render("forests", newForests(forests))))
		default:
			out.WriteString(string(l.block(blocks[0])))
		}
		blocks = blocks[max(len(charts), len(forests), 1):]
	}
	return template.HTML(out.String())
}

// leadingRun returns the blocks of type T at the start of the list.
func leadingRun[T render.Block](blocks []render.Block) (run []T) {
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
		items, note := limitRows(b)
		return l.render("list", lists.Map(items, l.item)) + l.render("note", note)
	case render.Headline:
		return l.render("headline", b)
	case render.Table:
		return l.render("table", l.table(b))
	case render.Diff:
		return l.render("diff", l.diff(b))
	case render.Grid:
		return l.render("grid", l.grid(b))
	case render.Fold:
		return l.render("fold", section{Title: b.Summary, Body: l.blocks(flatten(b.Blocks))})
	}
	return ""
}

// render executes a template. It keeps the first error in l.err.
func (l *layout) render(name string, data any) template.HTML {
	var out strings.Builder
	l.err = cmp.Or(l.err, templates().ExecuteTemplate(&out, name, data))
	return template.HTML(out.String())
}
