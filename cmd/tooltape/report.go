package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/internal/plan"
)

func newReport() *cobra.Command {
	var (
		options    analyze.Options
		thresholds []string
		price      string
		out        *output
	)
	cmd := &cobra.Command{
		Use:     "report CASSETTE",
		GroupID: groupAnalyze,
		Short:   "Grade a recording offline",
		Long: `Grade a recording offline. This needs no API key and sends nothing.

A recording made by sweep or eval is graded against the catalog or suite that it
was recorded with, unless --catalog or --suite names another. Any other
recording is summarised, or graded if you give --suite.

Grades affect the exit code only with --min. The code is then 1 if a metric is
below its threshold, or if a planned request is missing, stale or in error.`,
		Example: `  tooltape report runs/mini
  tooltape report runs/mini -o report.html
  tooltape report evals/main --suite suite.yaml --min pass=0.9`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			minimums, err := parseThresholds(thresholds)
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("price") {
				p, err := plan.ParsePrice(price)
				if err != nil {
					return err
				}
				options.Price = (*analyze.Price)(p)
			}
			recording, err := openRecording(cmd, args[0])
			if err != nil {
				return err
			}
			report, err := printReport(recording, options, out)
			if err != nil {
				return err
			}
			return report.Check(minimums)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Suite, "suite", "", "grade against the suite in `FILE`")
	flags.StringVar(&options.Catalog, "catalog", "", "grade a sweep against the catalog in `FILE`")
	flags.StringSliceVar(&thresholds, "min", nil, "exit 1 if a metric is below a rate, given as `NAME=RATE`, such as pass=0.9; repeatable")
	flags.StringVar(&price, "price", "", "dollars per million tokens, as `IN,OUT[,CACHED]` (default the recorded price)")
	flags.BoolVar(&options.Reveal, "reveal", false, "show the text of a private catalog")
	out = addOutputFlags(cmd)
	return cmd
}

// parseThresholds reads the values of --min, such as pass=0.9 or pass=90%, and
// returns each metric's minimum. If a metric is named twice, the higher rate applies.
func parseThresholds(values []string) (map[string]float64, error) {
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
			return nil, fmt.Errorf("--min %s: give a metric and a rate from 0 to 1, as in pass=0.9 or pass=90%%", value)
		}
		minimums[name] = max(minimums[name], rate)
	}
	return minimums, nil
}
