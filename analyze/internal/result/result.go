// Package result holds what all reports share. The sweep, suite, traffic and
// comparison reports each fill in a [Report], which writes every output format
// and checks thresholds. The package also builds the parts of a page that
// several reports show: metrics, usage and transcripts.
package result

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/render/html"
)

// A Report is a graded recording or a comparison, ready to be written.
type Report struct {
	// Metrics are the rates that a threshold may name.
	Metrics map[string]Metric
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

// Check compares metrics with their lowest allowed rates. It returns an
// [exitcode.Check] error if a rate is too low or the report has gaps, and an
// ordinary error if a threshold names a metric that the report does not have.
func (r *Report) Check(thresholds map[string]float64) error {
	var failures []string
	for _, name := range slices.Sorted(maps.Keys(thresholds)) {
		m, exists := r.Metrics[name]
		switch {
		case len(r.Metrics) == 0:
			err := fmt.Errorf("cannot check %s, because this recording was not graded by a suite", name)
			return exitcode.WithHint(err, "add --suite FILE")
		case !exists:
			known := strings.Join(slices.Sorted(maps.Keys(r.Metrics)), ", ")
			return fmt.Errorf("cannot check %s: there is no such metric; this report has %s", name, known)
		case m.N == 0:
			failures = append(failures, fmt.Sprintf("%s has nothing to count, so it does not reach %g", name, thresholds[name]))
		case m.Rate() < thresholds[name]:
			failures = append(failures, fmt.Sprintf("%s is %s (%s), below %g",
				name, render.Percent(m.Rate()), render.Ratio(m.K, m.N), thresholds[name]))
		}
	}
	if len(thresholds) > 0 && r.Gaps != "" {
		failures = append(failures, r.Gaps)
	}
	if len(failures) == 0 {
		return nil
	}
	err := exitcode.Check("a threshold is not met: %s", strings.Join(failures, "; "))
	if r.GapsHint != "" {
		return exitcode.WithHint(err, r.GapsHint)
	}
	return err
}
