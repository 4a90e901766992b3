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
look more alike, varying one thing at a time. The default grid has 2,176
requests; --dry-run prices it first.

Nothing is paid for twice. Run the command again to resume, or with more levels
to widen the grid. On an existing cassette, settings and levels that are not
given are the recorded ones, except --upstream.`,
		Example: `  tooltape sweep runs/mini --model gpt-4.1-mini --price 0.4,1.6 --dry-run
  tooltape sweep runs/local --model qwen3 --upstream http://127.0.0.1:8080/v1 \
      --limit 17 --counts 1,4,16
  tooltape sweep runs/local --offline -o report.html`,
		Args: arguments(1, 1),
	}
	levels := addLevelFlags(cmd)
	var sweep runner.SweepOptions
	cmd.Flags().StringVar(&sweep.Catalog, "catalog", "", "your own catalog `FILE`, private unless --public")
	cmd.Flags().BoolVar(&sweep.Public, "public", false, "show the catalog's text and do not encrypt")
	options := addRunFlags(cmd)
	out := addOutputFlags(cmd, "text", "markdown", "html", "json", "csv")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o, err := options(args[0])
		if err != nil {
			return err
		}
		if sweep.Levels, err = levels(); err != nil {
			return err
		}
		if err := out.check(); err != nil {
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

// addLevelFlags adds a flag for each axis. The function that it returns gives
// [runner.SweepOptions.Levels] once they are parsed.
func addLevelFlags(cmd *cobra.Command) func() (func(sweep.Levels) sweep.Levels, error) {
	flags, usual := cmd.Flags(), sweep.Default()
	counts := flags.String("counts", "1,4,8,16,32,64", "a `LIST` of tool counts: 1, the control, or 4 and up")
	similarity := flags.String("similarity", strings.Join(usual.Similarities, ","), "a `LIST` of tiers for the target's three neighbours")
	cues := flags.String("cues", strings.Join(usual.Cues, ","), "a `LIST` of ways to word the query")
	fillers := flags.String("fillers", strings.Join(usual.Densities, ","), "a `LIST` of filler densities: sparse, crowded")
	descriptions := flags.String("descriptions", strings.Join(usual.Descriptions, ","), "a `LIST` of description styles: clean, terse, bare")
	limit := flags.String("limit", "0", "use `N` targets, or all; 0 is one for each family")
	trials := flags.Int("trials", usual.Trials, "draw each list `N` times")
	seed := flags.Int64("seed", usual.Seed, "the `NUMBER` from which lists are drawn")

	return func() (func(sweep.Levels) sweep.Levels, error) {
		if !slices.ContainsFunc([]string{"counts", "similarity", "cues", "fillers", "descriptions", "limit", "trials", "seed"}, flags.Changed) {
			return nil, nil
		}
		var numbers []int
		for _, word := range words(*counts) {
			n, err := strconv.Atoi(word)
			if err != nil {
				return nil, fmt.Errorf("--counts takes whole numbers, such as 1,4,16, not %q", word)
			}
			numbers = append(numbers, n)
		}
		targets, err := strconv.Atoi(*limit)
		if strings.EqualFold(*limit, "all") {
			targets = sweep.AllTargets
		} else if err != nil || targets < 0 {
			return nil, fmt.Errorf("--limit takes a number of targets or all, not %q", *limit)
		}
		return func(l sweep.Levels) sweep.Levels {
			return sweep.Levels{
				Counts:       *cmp.Or(ifGiven(cmd, "counts", &numbers), &l.Counts),
				Similarities: *cmp.Or(ifGiven(cmd, "similarity", new(words(*similarity))), &l.Similarities),
				Cues:         *cmp.Or(ifGiven(cmd, "cues", new(words(*cues))), &l.Cues),
				Densities:    *cmp.Or(ifGiven(cmd, "fillers", new(words(*fillers))), &l.Densities),
				Descriptions: *cmp.Or(ifGiven(cmd, "descriptions", new(words(*descriptions))), &l.Descriptions),
				Limit:        *cmp.Or(ifGiven(cmd, "limit", &targets), &l.Limit),
				Trials:       *cmp.Or(ifGiven(cmd, "trials", trials), &l.Trials),
				Seed:         *cmp.Or(ifGiven(cmd, "seed", seed), &l.Seed),
			}
		}, nil
	}
}

// words splits a list of levels, however it is spaced and cased.
func words(list string) []string {
	return strings.Fields(strings.ToLower(strings.ReplaceAll(list, ",", " ")))
}
