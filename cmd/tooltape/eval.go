package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/run/runner"
)

func newEval() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "eval CASSETTE --suite FILE",
		GroupID: groupRun,
		Short:   "Run a suite's cases against an MCP server's tool list",
		Long: `Give a model a suite's prompts and an MCP server's tools, answer its calls with
the suite's stubs, and grade the calls. The server's tools are never run.

Nothing is paid for twice. Run the command again to resume, or to add cases and
reps. A setting that you leave out is taken from the cassette, except for
--upstream and --suite.

With --with or --with-mcp, each case also runs among other servers' tools, and
the report says which of them take your cases.

With --offline it is a CI check: it exits 1, and shows the edit, if the server
or the suite has changed since the recording.`,
		Example: `  tooltape eval evals/main --suite suite.yaml --model gpt-5.4-mini
  tooltape eval evals/branch --suite suite.yaml --model gpt-5.4-mini \
      --root ../branch --reuse evals/main
  tooltape eval evals/crowd --suite suite.yaml --model gpt-5.4-mini \
      --with notion.json --with builtin --counts 32,64,128
  tooltape eval evals/main --suite suite.yaml --offline --min pass=0.9`,
		Args: arguments(1, 1),
	}
	var eval runner.EvalOptions
	flags := cmd.Flags()
	path := flags.String("suite", "", "the suite `FILE`; tooltape init writes one")
	flags.StringVar(&eval.Root, "root", "", "run the server in `DIR`, not in the suite's root")
	flags.StringSliceVar(&eval.Cases, "cases", nil, "a `LIST` of case ids, categories or globs (default all)")
	modes := flags.String("modes", "", "a `LIST` of modes: eager, deferred (default eager)")
	flags.IntVar(&eval.Reps, "reps", 0, fmt.Sprintf("run each case `N` times (default %d)", runner.DefaultReps))
	flags.IntVar(&eval.MaxTurns, "max-turns", 0, fmt.Sprintf("end a conversation after `N` requests (default %d)", runner.DefaultMaxTurns))
	readCrowd := addCrowdFlags(cmd)
	readThresholds := addThresholdFlags(cmd)
	options := addRunFlags(cmd)
	out := addOutputFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o, err := options(args[0])
		if err != nil {
			return err
		}
		if err := loadEvalOptions(cmd, &eval, *path, *modes); err != nil {
			return err
		}
		if err := readCrowd(&eval); err != nil {
			return err
		}
		minimums, err := readThresholds()
		if err != nil {
			return err
		}
		if err := minimums.checkNames(eval.Suite.Suite.Metrics()); err != nil {
			return err
		}
		ctx, stop := interruptible(cmd)
		recording, runErr := runner.Eval(ctx, o, eval)
		stop()
		if recording == nil {
			return runErr
		}
		report, err := printReport(recording, analyze.Options{Partial: len(eval.Cases) > 0}, out)
		if err := errors.Join(runErr, err); err != nil {
			return err
		}
		return minimums.check(report)
	}
	return cmd
}

// loadEvalOptions checks the flags that only eval has, and fills in eval's modes
// and suite from them.
func loadEvalOptions(cmd *cobra.Command, eval *runner.EvalOptions, path, modes string) (err error) {
	given := cmd.Flags().Changed
	switch {
	case path == "":
		return errors.New("--suite FILE is needed; `tooltape init --mcp COMMAND` writes one")
	case given("reps") && (eval.Reps < 1 || eval.Reps > suite.MaxReps):
		return fmt.Errorf("--reps must be from 1 to %d, not %d", suite.MaxReps, eval.Reps)
	case given("max-turns") && eval.MaxTurns < 1:
		return fmt.Errorf("--max-turns must be 1 or more, not %d", eval.MaxTurns)
	}
	for i, name := range eval.Cases {
		eval.Cases[i] = strings.TrimSpace(name)
	}
	for _, word := range words(modes) {
		mode, err := suite.ParseMode(word)
		if err != nil {
			return fmt.Errorf("--modes: %w", err)
		}
		eval.Modes = append(eval.Modes, mode)
	}
	noCases, noModes := given("cases") && len(eval.Cases) == 0, given("modes") && len(eval.Modes) == 0
	if noCases || noModes {
		return errors.New("--cases and --modes cannot be empty; give a list or leave the flag out")
	}
	eval.Suite, err = suite.Load(path)
	return err
}
