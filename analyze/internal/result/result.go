// Package result holds what all reports share. The sweep, suite, traffic and
// comparison reports each fill in a [Report], which writes every output format
// and checks thresholds. The package also builds the parts of a page that
// several reports show: metrics, usage and transcripts.
package result

import (
	"fmt"
	"io"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/render/html"
)

// A Report is a graded recording or a comparison, ready to be written.
type Report struct {
	// Metrics are the rates that a threshold may name.
	Metrics map[string]Metric
	// Parts, if there are any, must each meet a threshold in place of Metrics, in
	// which a good part could hide a bad one.
	Parts []Part
	// ByCase counts a metric for each case that must meet a threshold on it.
	ByCase func(metric string) []CaseCount
	// Gaps describes the planned work that has no grade, as in "3 rows are in
	// error". If there is any, every threshold fails.
	Gaps string
	// GapsHint, if set, tells a user of the command line what to do about the gaps.
	GapsHint string

	// These functions build the report's content, and only the one for the chosen
	// format is called. A nil function means that the report has no such format.
	Page  func() *render.Document // for text, Markdown and HTML
	JSON  func() any
	CSV   func() [][]string // The first row is the header.
	JUnit func() []Test
}

// renderers maps each format that is made from a report's page to its writer.
var renderers = map[string]func(io.Writer, *render.Document) error{
	"text":     render.Text,
	"markdown": render.Markdown,
	"html":     html.Write,
}

// Write writes the report in a format.
func (r *Report) Write(w io.Writer, format string) error {
	switch {
	case renderers[format] != nil && r.Page != nil:
		return renderers[format](w, r.Page())
	case format == "json" && r.JSON != nil:
		return render.JSON(w, r.JSON())
	case format == "csv" && r.CSV != nil:
		return render.CSV(w, r.CSV())
	case format == "junit" && r.JUnit != nil:
		return writeJUnit(w, r.JUnit())
	}
	return exitcode.WithHint(fmt.Errorf("this report cannot be written as %q", format), "choose another --format")
}
