// Package result is the one shape in which each kind of report, and a
// comparison, hands over what it found, and writes that shape in each format.
package result

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/render/html"
)

// A Report is a graded recording. Each function is called only for its own
// formats; a nil one means that the report has no such format.
type Report struct {
	// Metrics are the rates that a threshold may name.
	Metrics map[string]Metric
	// Gaps says which planned work has no grade, as in "3 rows are in error".
	// Unless it is empty, every threshold fails.
	Gaps string

	Page  func() *render.Document
	JSON  func() any
	CSV   func() [][]string // the header first
	JUnit func() []Test
}

// A Metric is a rate with its 95% interval. Without trials it has neither.
type Metric struct {
	stats.Count
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
	// Note is a caveat that every format shows beside the rate.
	Note string `json:"note,omitempty"`
}

// Measure returns the metric of an arm that has a count for each of b's clusters.
func Measure(b *stats.Bootstrap, counts []stats.Count) Metric {
	m := Metric{Count: stats.Sum(counts)}
	if e := b.Rate(counts); e != nil {
		m.Low, m.High = &e.Low, &e.High
	}
	return m
}

// Estimate returns the rate for a page, or nil if there were no trials.
func (m Metric) Estimate() *render.Estimate {
	if m.Low == nil {
		return nil
	}
	return &render.Estimate{Value: m.Rate(), Low: *m.Low, High: *m.High}
}

// Figure returns the metric for a headline.
func (m Metric) Figure(label string) render.Figure {
	return render.Figure{Label: label, Rate: m.Estimate(), Count: m.Count, Note: m.Note}
}

// Cell returns the rate and its interval for a table.
func (m Metric) Cell() render.Cell { return render.RateCell(m.Estimate()) }

// Difference returns an effect's estimate for a page, or nil for nil.
func Difference(e *stats.Effect) *render.Estimate {
	if e == nil {
		return nil
	}
	return new(render.Estimate(e.Estimate))
}

// renderers holds the formats that are drawn from a report's page.
var renderers = map[string]func(io.Writer, *render.Document) error{
	"text":     render.Text,
	"markdown": render.Markdown,
	"html":     html.Write,
}

// Write writes the report in a format.
func (r *Report) Write(w io.Writer, format string) error {
	switch write := renderers[format]; {
	case write != nil && r.Page != nil:
		return write(w, r.Page())
	case format == "json" && r.JSON != nil:
		return render.JSON(w, r.JSON())
	case format == "csv" && r.CSV != nil:
		return render.CSV(w, r.CSV())
	case format == "junit" && r.JUnit != nil:
		return writeJUnit(w, r.JUnit())
	}
	return fmt.Errorf("this report cannot be written as %q; choose another --format", format)
}

// Check returns an error with the exit code of a failed check if a metric is
// below its least allowed rate, and a plain error if there is no such metric.
func (r *Report) Check(least map[string]float64) error {
	var failures []string
	for _, name := range slices.Sorted(maps.Keys(least)) {
		m, ok := r.Metrics[name]
		switch {
		case len(r.Metrics) == 0:
			return fmt.Errorf("--min %s: this recording has no grades; give it some with --suite", name)
		case !ok:
			return fmt.Errorf("--min %s: there is no such metric; this report has %s",
				name, strings.Join(slices.Sorted(maps.Keys(r.Metrics)), ", "))
		case m.N == 0:
			failures = append(failures, fmt.Sprintf("%s has nothing to count, so it does not reach %g", name, least[name]))
		case m.Rate() < least[name]:
			failures = append(failures, fmt.Sprintf("%s is %s (%s), below %g",
				name, render.Percent(m.Rate()), render.Ratio(m.K, m.N), least[name]))
		}
	}
	if len(least) > 0 && r.Gaps != "" {
		failures = append(failures, r.Gaps)
	}
	if len(failures) > 0 {
		return exitcode.Check("--min is not met: %s", strings.Join(failures, "; "))
	}
	return nil
}
