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
		Long: `Grade a recording offline. It needs no key and sends nothing.

A sweep or suite is graded by what it was recorded with, unless --suite or
--catalog names another. Any other recording is summarised, or graded if
--suite is given.

Grades change the exit code only under --min: it is 1 if a metric is below its
threshold, or if any planned request is missing, stale or in error.`,
		Example: `  tooltape report runs/mini
  tooltape report runs/mini -o report.html
  tooltape report evals/main --suite suite.yaml --min pass=0.9`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			least, err := parseThresholds(thresholds)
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
			if err := out.check(); err != nil {
				return err
			}
			recording, err := openRecording(cmd, args[0])
			if err != nil {
				return err
			}
			report, err := printReport(recording, options, out)
			if err != nil {
				return err
			}
			return report.Check(least)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Suite, "suite", "", "grade by the suite in `FILE`")
	flags.StringVar(&options.Catalog, "catalog", "", "grade a sweep by the catalog in `FILE`")
	flags.StringSliceVar(&thresholds, "min", nil, "exit 1 below `NAME=RATE`, as in pass=0.9; repeatable")
	flags.StringVar(&price, "price", "", "dollars per million tokens, as `IN,OUT[,CACHED]` (default the recorded price)")
	flags.BoolVar(&options.Reveal, "reveal", false, "show the text of a private catalog")
	out = addOutputFlags(cmd)
	return cmd
}

// parseThresholds reads the values of --min, each rate a fraction or a percentage.
func parseThresholds(values []string) (map[string]float64, error) {
	least := map[string]float64{}
	for _, value := range values {
		name, number, _ := strings.Cut(value, "=")
		name, number = strings.TrimSpace(name), strings.TrimSpace(number)
		if digits, ok := strings.CutSuffix(number, "%"); ok {
			number = digits + "e-2"
		}
		rate, err := strconv.ParseFloat(number, 64)
		if valid := err == nil && name != "" && 0 <= rate && rate <= 1; !valid {
			return nil, fmt.Errorf("--min %s: give a metric and a rate from 0 to 1, as in pass=0.9 or pass=90%%", value)
		}
		least[name] = max(least[name], rate)
	}
	return least, nil
}
