package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/analyze"
)

// thresholds hold each metric's lowest allowed rate: overall from --min, and in
// every case from --min-case.
type thresholds struct{ overall, eachCase map[string]float64 }

// addThresholdFlags adds --min and --min-case to cmd, and returns a function that reads them.
func addThresholdFlags(cmd *cobra.Command) func() (thresholds, error) {
	overallValues := cmd.Flags().StringSlice("min", nil, "exit 1 below `NAME=RATE`, as in pass=0.9; repeatable")
	caseValues := cmd.Flags().StringSlice("min-case", nil, "exit 1 if any one case is below `NAME=RATE`; repeatable")
	return func() (thresholds, error) {
		overall, overallErr := parseThresholds("--min", *overallValues)
		eachCase, caseErr := parseThresholds("--min-case", *caseValues)
		return thresholds{overall, eachCase}, cmp.Or(overallErr, caseErr)
	}
}

// parseThresholds reads the values of a flag, such as pass=0.9 or pass=90%, and
// returns each metric's minimum. If a metric is named twice, the higher rate applies.
func parseThresholds(flag string, values []string) (map[string]float64, error) {
	minimums := map[string]float64{}
	for _, value := range values {
		name, number, _ := strings.Cut(value, "=")
		name, number = strings.TrimSpace(name), strings.TrimSpace(number)
		if percent, ok := strings.CutSuffix(number, "%"); ok {
			number = percent + "e-2" // Dividing by 100 would add a rounding error.
		}
		rate, err := strconv.ParseFloat(number, 64)
		isRate := err == nil && 0 <= rate && rate <= 1
		if name == "" || !isRate {
			return nil, fmt.Errorf("%s %s: give a metric and a rate from 0 to 1, as in pass=0.9 or pass=90%%", flag, value)
		}
		minimums[name] = max(minimums[name], rate)
	}
	return minimums, nil
}

// checkNames checks the thresholds against a suite's metrics, so that a typo is
// caught before the run is paid for.
func (t thresholds) checkNames(metrics []string) error {
	unknown := func(flag string, minimums map[string]float64) error {
		for _, name := range slices.Sorted(maps.Keys(minimums)) {
			if !slices.Contains(metrics, name) {
				return fmt.Errorf("%s %s: the suite's metrics are %s", flag, name, strings.Join(metrics, ", "))
			}
		}
		return nil
	}
	return cmp.Or(unknown("--min", t.overall), unknown("--min-case", t.eachCase))
}

// check applies both kinds of threshold. Bad input, such as an unknown metric,
// is reported in place of any threshold that is not met.
func (t thresholds) check(report *analyze.Report) error {
	results := []error{report.Check(t.overall), report.CheckCases(t.eachCase)}
	for _, err := range results {
		if err != nil && !errors.Is(err, analyze.ErrCheckFailed) {
			return err
		}
	}
	return errors.Join(results...)
}
