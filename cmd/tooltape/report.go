package main

import (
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
		Use:     "report CASSETTE",
		GroupID: groupAnalyze,
		Short:   "Grade a recording offline",
		Long: `Grade a recording offline. This needs no API key and sends nothing.

A recording made by sweep or eval is graded against the catalog or suite that it
was recorded with, unless --catalog or --suite names another. Any other
recording is summarised, or graded if you give --suite.

Grades affect the exit code only with --min or --min-case. The code is then 1 if
a metric is below its threshold, or if a planned request is missing, stale or in
error.`,
		Example: `  tooltape report runs/mini
  tooltape report runs/mini -o report.html
  tooltape report evals/main --suite suite.yaml --min pass=0.9`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			minimums, err := readThresholds()
			if err != nil {
				return err
			}
			prices, err := readPrices()
			if err != nil {
				return err
			}
			recording, err := openRecording(cmd, args[0])
			if err != nil {
				return err
			}
			report, err := analyze.GradeWithPrices(recording, options, prices)
			if err != nil {
				return err
			}
			if err := out.write(report.Write); err != nil {
				return err
			}
			return minimums.check(report)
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
