package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/cassettes"
)

func newCompare() *cobra.Command {
	var (
		o    analyze.CompareOptions
		gate string
	)
	cmd := &cobra.Command{
		Use:     "compare BASE OTHER...",
		GroupID: groupAnalyze,
		Short:   "Test recordings against a baseline, or review what changed",
		Long: `Compare each OTHER recording with BASE, case by case, and give a verdict:
regressed, improved or inconclusive. The report lists the cases whose results
changed, and the edits to descriptions, instructions and stubs that may explain
them. Nothing is sent.

Every recording is graded against the same expectations and checks: those of
the last recording, or those in --suite. Sweeps must share a catalog.

In CI, add --gate to exit 1 on a regression, when a planned row has no answer,
or when a case that BASE answered is still in the suite but was not run.
--gate=strict also exits 1 when a case went from always passing to always
failing. To confirm that a case fell and find the cause, use tooltape blame.

Two recordings of plain traffic, with no --suite, are not graded. The report
lists the conversations that were added, removed or changed, each edit to
prompts and tools once, the first turn at which the model's calls differ, and
tokens and cost. --gate is refused.`,
		Example: `  tooltape compare evals/main evals/branch --gate
  tooltape compare evals/main evals/branch --suite suite.yaml -o comparison.md
  tooltape compare <(git show origin/main:evals/main.yaml.zst) evals/main
  tooltape compare <(git show origin/main:testdata/agent.yaml) testdata/agent`,
		Args: arguments(2, math.MaxInt),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Suite, "suite", "", "grade every recording against the suite in `FILE`")
	flags.StringSliceVar(&o.Metrics, "metric", nil, "a `LIST` of metrics to judge (default pass, or for sweeps accuracy_when_called and call_rate)")
	flags.BoolVar(&o.AcrossModels, "across-models", false, "allow recordings of different models or providers")
	flags.BoolVar(&o.Reveal, "reveal", false, "show the text of a private catalog")
	flags.StringVar(&gate, "gate", "", "exit 1 on a regression; the `LEVEL` is on or strict")
	flags.Lookup("gate").NoOptDefVal = "on"
	readPrices := addPriceFlags(cmd)
	out := addOutputFlags(cmd, "text", "markdown", "html", "json")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		gate = strings.ToLower(gate)
		if flags.Changed("gate") && gate != "on" && gate != "strict" {
			return fmt.Errorf("--gate=%s: write --gate or --gate=strict", gate)
		}
		// In "--gate strict", the flag parser takes "strict" for a cassette's name.
		if gate == "on" && slices.Contains(args, "strict") {
			return errors.New("write --gate=strict, with the equals sign; for a cassette of that name, write strict.yaml")
		}
		prices, err := readPrices()
		if err != nil {
			return err
		}
		var recordings []*cassettes.Recording
		for _, name := range args {
			recording, err := openRecording(cmd, name)
			if err != nil {
				return err
			}
			recordings = append(recordings, recording)
		}
		o.Gate, o.Strict = gate != "", gate == "strict"
		comparison, err := compareWithPrices(recordings, o, prices)
		if err != nil {
			return err
		}
		if err := out.write(comparison.Write); err != nil || !o.Gate {
			return err
		}
		return comparison.Gate()
	}
	return cmd
}
