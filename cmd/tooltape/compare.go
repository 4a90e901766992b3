package main

import (
	"errors"
	"fmt"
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
		Short:   "Test whether recordings differ from a base; --gate for CI",
		Long: `Pair each recording with the base, case by case, and give a verdict: regressed,
improved or inconclusive. Also show the cases that moved, and the changes to
descriptions, instructions and stubs that may have moved them.

All recordings are graded by the same expect and checks: the last one's, or
those of --suite. Sweeps must share a catalog. Nothing is sent.

--gate exits 1 on a regression, and when a planned row has no answer.
--gate=strict also does when a case went from always passing to never.`,
		Example: `  tooltape compare evals/main evals/branch --gate
  tooltape compare evals/main evals/branch --suite suite.yaml -o comparison.md
  tooltape compare <(git show origin/main:evals/main.yaml) evals/main`,
		Args: arguments(2, -1),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Suite, "suite", "", "grade every recording by the suite in `FILE`")
	flags.StringSliceVar(&o.Metrics, "metric", nil, "a `LIST` of metrics to judge (default pass, or for sweeps accuracy_when_called and call_rate)")
	flags.BoolVar(&o.AcrossModels, "across-models", false, "allow recordings of different models or providers")
	flags.BoolVar(&o.Reveal, "reveal", false, "show the text of a private catalog")
	flags.StringVar(&gate, "gate", "", "exit 1 on a regression; the `LEVEL` is on or strict")
	flags.Lookup("gate").NoOptDefVal = "on"
	out := addOutputFlags(cmd, "text", "markdown", "html", "json")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if gate = strings.ToLower(gate); flags.Changed("gate") && gate != "on" && gate != "strict" {
			return fmt.Errorf("--gate=%s: write --gate or --gate=strict", gate)
		}
		if gate == "on" && slices.Contains(args, "strict") {
			return errors.New("write --gate=strict, with the equals sign; for a cassette of that name, write strict.yaml")
		}
		if err := out.check(); err != nil {
			return err
		}
		recordings := make([]*cassettes.Recording, len(args))
		for i, name := range args {
			var err error
			if recordings[i], err = openRecording(cmd, name); err != nil {
				return err
			}
		}
		o.Gate, o.Strict = gate != "", gate == "strict"
		comparison, err := analyze.Compare(recordings, o)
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
