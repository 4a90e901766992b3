package suitereport

import (
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
)

// A measurer works out metrics with intervals that are clustered by case.
type measurer struct {
	names      []string
	bootstraps map[int]*stats.Bootstrap // by number of clusters
}

func (m measurer) measure(rows []*Row) map[string]result.Metric {
	cases := groupBy(rows, func(r *Row) string { return r.Case.ID })
	slices.SortFunc(cases, func(a, b []*Row) int { return strings.Compare(a[0].Case.ID, b[0].Case.ID) })
	if m.bootstraps[len(cases)] == nil {
		m.bootstraps[len(cases)] = stats.NewBootstrap(len(cases))
	}
	metrics := map[string]result.Metric{}
	for _, name := range m.names {
		counts := make([]stats.Count, len(cases))
		for i, rows := range cases {
			counts[i] = Count(rows, name)
		}
		metrics[name] = result.Measure(m.bootstraps[len(cases)], counts)
	}
	return metrics
}

func (m measurer) slices(rows []*Row, name func(*Row) string) []slice {
	parts := []slice{}
	for _, rows := range groupBy(rows, name) {
		parts = append(parts, slice{name(rows[0]), m.measure(rows)})
	}
	return parts
}

// Count counts the rows for which a metric held, among those that it applies to.
func Count(rows []*Row, metric string) (c stats.Count) {
	for _, row := range rows {
		if held, applies := row.Metrics[metric]; applies {
			c.Add(held)
		}
	}
	return c
}

// groupBy keeps the order of the rows, within groups and between them.
func groupBy(rows []*Row, key func(*Row) string) [][]*Row {
	var groups [][]*Row
	place := map[string]int{}
	for _, row := range rows {
		k := key(row)
		if _, seen := place[k]; !seen {
			place[k], groups = len(groups), append(groups, nil)
		}
		groups[place[k]] = append(groups[place[k]], row)
	}
	return groups
}
