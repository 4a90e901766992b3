// Package html renders a [render.Document] as one file that makes no request.
//
// Everything but the transcripts is plain markup, so it reads the same without
// JavaScript and on paper. Plots are inline SVG placed by percentages, so they
// stretch to any width while their text keeps its size. Transcripts travel as
// JSON, and a small script draws only those in view.
package html

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

const (
	// mostBytes is the size that transcripts are shortened to keep a file under.
	mostBytes = 9_900_000
	// mostRows bounds each table, list and grid.
	mostRows = 1000
)

var (
	//go:embed *.tmpl
	templateFiles embed.FS
	//go:embed page.css
	pageCSS string
	//go:embed plots.css
	plotsCSS string
	//go:embed transcripts.css
	transcriptsCSS string
	//go:embed transcripts.js
	transcriptsJS string
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"tone": toneName, "at": percentage, "minus": minus, "prose": prose,
		"number": plain.Number, "share": render.PercentNumber, "points": render.Points,
		"removed": func(s render.Span) bool { return s.Op == render.Removed },
		"added":   func(s render.Span) bool { return s.Op == render.Added },
	}).ParseFS(templateFiles, "*.tmpl"))
})

// Write writes d as a whole HTML file. A document may have one
// [render.Transcripts] block, which comes last.
func Write(w io.Writer, d *render.Document) error {
	l := newLayout(d)
	body := l.render("body", l)
	if l.err != nil {
		return l.err
	}
	// Browsers hash an inline source after they have normalised its line ends.
	style := strings.ReplaceAll(pageCSS+plotsCSS+transcriptsCSS, "\r", "")
	script := strings.ReplaceAll(transcriptsJS, "\r", "")
	file := struct {
		Title, Policy string
		Style         template.CSS
		Body          template.HTML
		Script, Data  template.JS
	}{
		Title: plain.Line(d.Title),
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; img-src data:; base-uri 'none'; form-action 'none'",
			digest(style), digest(script)),
		Style:  template.CSS(style),
		Script: template.JS(script),
		// Spelling out control characters here, once, leaves no block that forgets to.
		Body: template.HTML(plain.Text(string(body))),
	}
	if len(l.transcripts.Entries) > 0 {
		data, err := pack(l.transcripts, mostBytes-len(style)-len(script)-len(file.Body))
		if err != nil {
			return err
		}
		file.Data = template.JS(data)
	}
	return templates().ExecuteTemplate(w, "file", file)
}

// digest names an inline source in a Content-Security-Policy.
func digest(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// toneName returns a tone's CSS class.
func toneName(t render.Tone) string {
	return [...]string{render.Neutral: "neutral", render.Good: "good", render.Bad: "bad", render.Warning: "warning", render.Muted: "muted"}[t]
}

// percentage writes a fraction of a plot's width or height as an SVG length.
func percentage(fraction float64) string { return fmt.Sprintf("%.2f%%", fraction*100) }

// minus sets the signs of numbers as wide as a plus, so that columns line up.
func minus(numbers string) string {
	return strings.ReplaceAll(" "+numbers, " -", " −")[1:]
}

var command = regexp.MustCompile("`((?:tooltape|report) [a-z -]+)`")

// prose escapes text, and sets as code the commands that a report suggests in it.
func prose(text string) template.HTML {
	return template.HTML(command.ReplaceAllString(template.HTMLEscapeString(text), "<code>$1</code>"))
}

// first returns as many rows as a block may have, and a note if there were more.
func first[T any](rows []T) ([]T, string) {
	if len(rows) <= mostRows {
		return rows, ""
	}
	return rows[:mostRows], fmt.Sprintf("This shows %s of %s. The JSON report has the rest.", plain.Number(mostRows), plain.Number(len(rows)))
}
