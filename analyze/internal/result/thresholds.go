package result

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A CaseCount is a metric's count in one case of a suite, or one target of a sweep.
type CaseCount struct {
	Name string
	stats.Count
}

// A Part holds the metrics of some of a report's trials, such as those at one count of a crowd.
type Part struct {
	// Name follows a rate in a sentence, as "among 32 tools" does.
	Name    string
	Metrics map[string]Metric
}

// Check compares metrics with their lowest allowed rates. It returns an
// [exitcode.Check] error if a rate is too low or the report has gaps, and an
// ordinary error if a threshold is NaN or names a metric that the report does not have.
func (r *Report) Check(thresholds map[string]float64) error {
	return r.check(thresholds, r.overallShortfall)
}

// CheckCases is like [Report.Check], but every case must meet each threshold.
func (r *Report) CheckCases(thresholds map[string]float64) error {
	return r.check(thresholds, r.caseShortfall)
}

// check applies the thresholds. shortfall says how a metric misses its threshold, or returns "".
func (r *Report) check(thresholds map[string]float64, shortfall func(metric string, least float64) string) error {
	var failures []string
	for _, name := range slices.Sorted(maps.Keys(thresholds)) {
		least := thresholds[name]
		m, exists := r.Metrics[name]
		switch {
		case len(r.Metrics) == 0:
			err := fmt.Errorf("cannot check %s, because this recording was not graded by a suite", name)
			return exitcode.WithHint(err, "add --suite FILE")
		case !exists:
			known := strings.Join(slices.Sorted(maps.Keys(r.Metrics)), ", ")
			return fmt.Errorf("cannot check %s: there is no such metric; this report has %s", name, known)
		case math.IsNaN(least):
			return fmt.Errorf("cannot check %s: its threshold is NaN, not a rate from 0 to 1", name)
		case m.N == 0:
			failures = append(failures, fmt.Sprintf("%s has nothing to count, so it does not reach %g", name, least))
		default:
			if failure := shortfall(name, least); failure != "" {
				failures = append(failures, failure)
			}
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

func (r *Report) overallShortfall(metric string, least float64) string {
	parts := r.Parts
	if len(parts) == 0 {
		parts = []Part{{Metrics: r.Metrics}}
	}
	var below []string
	for _, part := range parts {
		// A check whose "when" is never true in a part has nothing to fail there.
		if m := part.Metrics[metric]; m.N > 0 && m.Rate() < least {
			rate := fmt.Sprintf("%s (%s) %s", render.Percent(m.Rate()), render.Ratio(m.K, m.N), part.Name)
			below = append(below, strings.TrimSpace(rate))
		}
	}
	if len(below) == 0 {
		return ""
	}
	return fmt.Sprintf("%s is %s, below %g", metric, plain.List(below, "and"), least)
}

func (r *Report) caseShortfall(metric string, least float64) string {
	var below []string
	for _, c := range r.ByCase(metric) {
		switch {
		case c.N == 0:
			below = append(below, c.Name+" (nothing to count)")
		case c.Rate() < least:
			below = append(below, c.Name+" "+render.Ratio(c.K, c.N))
		}
	}
	if len(below) == 0 {
		return ""
	}
	return fmt.Sprintf("%s is below %g in %s", metric, least, plain.ShortList(below))
}
