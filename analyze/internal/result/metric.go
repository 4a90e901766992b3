package result

import (
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/tally"
)

// A Metric is a rate with its 95% interval. If there were no trials,
// Low and High are nil.
type Metric struct {
	stats.Count
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
	// Note is a caveat that every format shows beside the rate.
	Note string `json:"note,omitempty"`
}

// Measure sums the counts and gives their rate an interval. There must be one
// count for each of the bootstrap's clusters.
func Measure(b *stats.Bootstrap, counts []stats.Count) Metric {
	m := Metric{Count: tally.Sum(counts)}
	if e := b.Rate(counts); e != nil {
		m.Low, m.High = &e.Low, &e.High
	}
	return m
}

// Estimate converts the rate and its interval to the type that package render prints.
// It returns nil if there were no trials.
func (m Metric) Estimate() *render.Estimate {
	if m.Low == nil {
		return nil
	}
	return &render.Estimate{Value: m.Rate(), Low: *m.Low, High: *m.High}
}

// Figure presents the metric in a page's headline.
func (m Metric) Figure(label string) render.Figure {
	return render.Figure{Label: label, Rate: m.Estimate(), Count: m.Count, Note: m.Note}
}

// Cell presents the rate and its interval in a table.
func (m Metric) Cell() render.Cell { return render.RateCell(m.Estimate()) }

// minClusters is the fewest clusters for which a page shows the interval of a
// difference. With fewer it spans most of the scale, whatever the data.
const minClusters = 8

// Difference converts an effect to the type that package render prints. It leaves
// out an interval that rests on too few clusters, and returns nil if e is nil.
func Difference(e *stats.Effect) *render.Estimate {
	switch {
	case e == nil:
		return nil
	case e.Clusters < minClusters:
		return &render.Estimate{Value: e.Value, Low: e.Value, High: e.Value, NoInterval: true}
	}
	return &render.Estimate{Value: e.Value, Low: e.Low, High: e.High}
}

// IntervalNote says why [Difference] leaves out the interval of some of the effects,
// or returns "" if it leaves out none. clusters is a plural noun, such as "cases".
func IntervalNote(effects []*stats.Effect, clusters string) string {
	if !slices.ContainsFunc(effects, func(e *stats.Effect) bool { return e != nil && e.Clusters < minClusters }) {
		return ""
	}
	return fmt.Sprintf("A difference over fewer than %d %s has no interval: it would be too wide to say anything.", minClusters, clusters)
}
