package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/run/runner"
)

func newSweep() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sweep CASSETTE",
		GroupID: groupRun,
		Short:   "Measure tool choice by tool count, similarity and cue",
		Long: `Measure how a model's choice of tool holds up as the list grows and its tools
look more alike. A sweep varies one thing at a time. By default it sends 2,176
requests; --dry-run estimates their cost without sending any.

A request that has a recorded answer is not sent again. Run the same command to
resume, or add levels to extend the sweep. On an existing cassette, settings and
levels that you leave out keep their recorded values, except --upstream.`,
		Example: `  tooltape sweep runs/mini --model gpt-5.4-mini --price 0.75,4.5 --dry-run
  tooltape sweep runs/local --model qwen3 --upstream http://127.0.0.1:8080/v1 \
      --limit 17 --counts 1,4,16
  tooltape sweep runs/local --offline -o report.html`,
		Args: arguments(1, 1),
	}
	levels := addLevelFlags(cmd)
	var sweep runner.SweepOptions
	cmd.Flags().StringVar(&sweep.Catalog, "catalog", "", "use your own catalog `FILE`; it is private unless you add --public")
	cmd.Flags().BoolVar(&sweep.Public, "public", false, "show the catalog's text, and do not encrypt the cassette")
	system := cmd.Flags().String("system", "", "send `TEXT` as the system prompt")
	options := addRunFlags(cmd)
	out := addOutputFlags(cmd, "text", "markdown", "html", "json", "csv")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o, err := options(args[0])
		if err != nil {
			return err
		}
		o.System = ifGiven(cmd, "system", system)
		if sweep.Levels, err = levels(); err != nil {
			return err
		}
		ctx, stop := interruptible(cmd)
		recording, unfinished := runner.Sweep(ctx, o, sweep)
		stop()
		if recording != nil {
			_, err = printReport(recording, analyze.Options{}, out)
		}
		return errors.Join(unfinished, err)
	}
	return cmd
}

// addLevelFlags adds a flag for each axis, and --limit, --trials and --seed.
// Call the function that it returns after the flags are parsed. That gives
// [runner.SweepOptions.Levels], which is nil if none of these flags was given.
func addLevelFlags(cmd *cobra.Command) func() (func(sweep.Levels) sweep.Levels, error) {
	flags, defaults := cmd.Flags(), sweep.Default()
	names := []string{"limit", "trials", "seed"}
	for _, axis := range sweep.Axes {
		flags.String(axis.Flag, strings.Join(axis.Chosen(defaults), ","), axis.Help)
		names = append(names, axis.Flag)
	}
	flags.String("limit", "0", "use `N` targets, or all; 0 means one from each family")
	flags.Int("trials", defaults.Trials, "draw each tool list `N` times")
	flags.Int64("seed", defaults.Seed, "draw the tool lists with this `NUMBER` as the seed")

	return func() (func(sweep.Levels) sweep.Levels, error) {
		if !slices.ContainsFunc(names, flags.Changed) {
			return nil, nil
		}
		// Report a mistyped flag here, before the cassette is opened.
		err := applyLevelFlags(cmd, new(sweep.Levels))
		return func(levels sweep.Levels) sweep.Levels {
			_ = applyLevelFlags(cmd, &levels) // the same flags were checked above
			return levels
		}, err
	}
}

// applyLevelFlags overwrites each part of levels whose flag was given.
func applyLevelFlags(cmd *cobra.Command, levels *sweep.Levels) (err error) {
	flags := cmd.Flags()
	for _, axis := range sweep.Axes {
		if flags.Changed(axis.Flag) {
			err = cmp.Or(err, axis.Choose(levels, words(flags.Lookup(axis.Flag).Value.String())))
		}
	}
	if flags.Changed("trials") {
		levels.Trials, _ = flags.GetInt("trials")
	}
	if flags.Changed("seed") {
		levels.Seed, _ = flags.GetInt64("seed")
	}
	if flags.Changed("limit") && err == nil {
		levels.Limit, err = parseLimit(flags.Lookup("limit").Value.String())
	}
	return err
}

func parseLimit(text string) (int, error) {
	if strings.EqualFold(text, "all") {
		return sweep.AllTargets, nil
	}
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 0 {
		return 0, fmt.Errorf("--limit takes a number of targets or all, not %q", text)
	}
	return limit, nil
}

// words splits a comma-separated list, ignoring spaces and letter case.
func words(list string) []string {
	return strings.Fields(strings.ToLower(strings.ReplaceAll(list, ",", " ")))
}
