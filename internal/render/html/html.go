// Package html writes a [render.Document] as one self-contained file that makes
// no network requests.
//
// Everything except the transcripts is plain markup, so it also works in print
// and without JavaScript. Plots are inline SVG positioned with percentages, so
// they stretch to any width while their text keeps its size. Transcripts are
// embedded as JSON, and a small script draws them a page at a time.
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
	// maxFileBytes is the size limit for a file. Transcripts are shortened to stay under it.
	maxFileBytes = 9_900_000
	// maxRows is the most rows shown in one table, list or grid.
	maxRows = 1000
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
	//go:embed address.js
	addressJS string
	//go:embed entries.js
	entriesJS string
	//go:embed transcripts.js
	transcriptsJS string
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"tone": toneClass, "percentage": percentage, "minus": minus, "prose": prose,
		"number": plain.Number, "percentNumber": render.PercentNumber, "points": render.Points,
		"removed": func(s render.Span) bool { return s.Op == render.Removed },
		"added":   func(s render.Span) bool { return s.Op == render.Added },
	}).ParseFS(templateFiles, "*.tmpl"))
})

// Write writes d as a complete HTML file. A document may have one
// [render.Transcripts] block, which is shown last.
func Write(w io.Writer, d *render.Document) error {
	l := newLayout(d)
	body := l.render("body", l)
	if l.err != nil {
		return l.err
	}
	// Browsers normalise line endings before they check the hash of an inline style
	// or script, so the hash would not match if the source had carriage returns.
	style := strings.ReplaceAll(pageCSS+plotsCSS+transcriptsCSS, "\r", "")
	script := strings.ReplaceAll(addressJS+entriesJS+transcriptsJS, "\r", "")
	file := struct {
		Title, Policy string
		Style         template.CSS
		Body          template.HTML
		Script, Data  template.JS
	}{
		Title: plain.Line(d.Title),
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; img-src data:; base-uri 'none'; form-action 'none'",
			policyHash(style), policyHash(script)),
		Style:  template.CSS(style),
		Script: template.JS(script),
		// Control characters are escaped here for the whole body, so that no block can miss it.
		Body: template.HTML(plain.Text(string(body))),
	}
	if len(l.transcripts.Entries) > 0 {
		data, err := l.pack(maxFileBytes - len(style) - len(script) - len(file.Body))
		if err != nil {
			return err
		}
		file.Data = template.JS(data)
	}
	return templates().ExecuteTemplate(w, "file", file)
}

// policyHash returns the Content-Security-Policy entry that allows an inline style or script.
func policyHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// toneClass returns a tone's CSS class.
func toneClass(t render.Tone) string {
	return [...]string{render.Neutral: "neutral", render.Good: "good", render.Bad: "bad", render.Warning: "warning", render.Muted: "muted"}[t]
}

// percentage writes a fraction of a plot's width or height as an SVG length.
func percentage(fraction float64) string { return fmt.Sprintf("%.2f%%", fraction*100) }

// minus replaces the hyphen of each negative number with a true minus sign.
// That sign is as wide as a plus, so columns of numbers line up.
func minus(numbers string) string {
	return strings.ReplaceAll(" "+numbers, " -", " −")[1:]
}

var suggestedCommand = regexp.MustCompile("`((?:tooltape|report) [a-z -]+)`")

// prose escapes text, and formats any `tooltape ...` command in it as code.
func prose(text string) template.HTML {
	return template.HTML(suggestedCommand.ReplaceAllString(template.HTMLEscapeString(text), "<code>$1</code>"))
}

// limitRows returns the first maxRows rows, and a note for the reader if there were more.
func limitRows[T any](rows []T) ([]T, string) {
	if len(rows) <= maxRows {
		return rows, ""
	}
	return rows[:maxRows], fmt.Sprintf("This shows %s of %s. The JSON report has the rest.", plain.Number(maxRows), plain.Number(len(rows)))
}
