package main

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/internal/plan"
)

func newReport() *cobra.Command {
	var (
		options        analyze.Options
		readThresholds func() (thresholds, error)
		readPrices     func() (plan.Prices, error)
		out            *output
	)
	cmd := &cobra.Command{
		Use:     "report CASSETTE...",
		GroupID: groupAnalyze,
		Short:   "Grade a recording offline, or rank several",
		Long: `Grade a recording offline. This needs no API key and sends nothing.

A recording made by sweep or eval is graded against the catalog or suite that it
was recorded with, unless --catalog or --suite names another. Any other
recording is summarised, or graded if you give --suite.

Several sweeps, or several suites, give a leaderboard. Thresholds then apply to
each of them.

Grades affect the exit code only with --min or --min-case. The code is then 1 if
a metric is below its threshold, or if a planned request is missing, stale or in
error.`,
		Example: `  tooltape report runs/mini
  tooltape report runs/mini -o report.html
  tooltape report runs/mini runs/local runs/haiku
  tooltape report evals/main --suite suite.yaml --min pass=0.9`,
		Args: arguments(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			minimums, err := readThresholds()
			if err != nil {
				return err
			}
			prices, err := readPrices()
			if err != nil {
				return err
			}
			var reports []*analyze.Report
			for _, name := range args {
				recording, err := openRecording(cmd, name)
				if err != nil {
					return err
				}
				report, err := gradeWithPrices(recording, options, prices)
				if err != nil {
					return nameIfSeveral(err, name, args)
				}
				reports = append(reports, report)
			}
			if err := writeReports(reports, out); err != nil {
				return err
			}
			for i, report := range reports {
				if err := minimums.check(report); err != nil {
					return nameIfSeveral(err, args[i], args)
				}
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Suite, "suite", "", "grade against the suite in `FILE`")
	flags.StringVar(&options.Catalog, "catalog", "", "grade a sweep against the catalog in `FILE`")
	readThresholds = addThresholdFlags(cmd)
	readPrices = addPriceFlags(cmd)
	flags.BoolVar(&options.Reveal, "reveal", false, "show the text of a private catalog")
	out = addOutputFlags(cmd)
	return cmd
}

// writeReports writes a single report as it is, and several as a leaderboard.
func writeReports(reports []*analyze.Report, out *output) error {
	if len(reports) == 1 {
		return out.write(reports[0].Write)
	}
	board, err := analyze.Leaderboard(reports...)
	if err != nil {
		return err
	}
	return out.write(board.Write)
}

// nameIfSeveral says which recording an error is about, unless there is only one.
func nameIfSeveral(err error, name string, names []string) error {
	if len(names) == 1 {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}
