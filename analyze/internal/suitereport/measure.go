package suitereport

import (
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A measurer computes metrics and their intervals. Rows of the same case tend
// to pass or fail together, so each case is one cluster.
type measurer struct {
	metrics []string
	// bootstraps is a cache, keyed by the number of clusters.
	bootstraps map[int]*stats.Bootstrap
}

func (run *Run) measurer() measurer {
	return measurer{metrics: run.Suite.Metrics(), bootstraps: map[int]*stats.Bootstrap{}}
}

func (m measurer) measure(rows []*Row) map[string]result.Metric {
	cases := lists.GroupBy(rows, caseID)
	// Sorting keeps the intervals the same when a suite's cases are reordered.
	slices.SortFunc(cases, func(a, b []*Row) int { return strings.Compare(a[0].Case.ID, b[0].Case.ID) })
	metrics := map[string]result.Metric{}
	for _, name := range m.metrics {
		counts := make([]stats.Count, len(cases))
		for i, rows := range cases {
			counts[i] = Count(rows, name)
		}
		metrics[name] = result.Measure(m.bootstrap(len(cases)), counts)
	}
	return metrics
}

func (m measurer) bootstrap(clusters int) *stats.Bootstrap {
	if m.bootstraps[clusters] == nil {
		m.bootstraps[clusters] = stats.NewBootstrap(clusters)
	}
	return m.bootstraps[clusters]
}

// A group holds the metrics of the rows in one category or one mode.
type group struct {
	Name    string                   `json:"name"`
	Metrics map[string]result.Metric `json:"metrics"`
}

// measureGroups groups the rows by name and measures each group.
func (m measurer) measureGroups(rows []*Row, nameOf func(*Row) string) []group {
	groups := []group{}
	for _, rows := range lists.GroupBy(rows, nameOf) {
		groups = append(groups, group{Name: nameOf(rows[0]), Metrics: m.measure(rows)})
	}
	return groups
}

// Count counts the rows that pass a metric, out of those to which it applies.
func Count(rows []*Row, metric string) (count stats.Count) {
	for _, row := range rows {
		if passed, applies := row.Metrics[metric]; applies {
			count.Add(passed)
		}
	}
	return count
}
