package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan/bridge"
	"github.com/tooltape/tooltape/internal/run/runner"
	"github.com/tooltape/tooltape/internal/run/spending"
)

func newBlame() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "blame BASE OTHER",
		GroupID: groupRun,
		Short:   "Confirm the cases that got worse, and name the edit that did it",
		Long: `Take two recordings that eval made, and run each case that fell again on both
sides until its fall is confirmed or cleared. Then revert edits until one is
proved to be the cause. It needs no server and no checkout: the model and its
settings are those of the recordings.

The fresh rows go into a cassette of their own. Run the command again to resume.
Commit that cassette, and --offline replays the inquiry in CI with no key.

--gate exits 1 on a confirmed or unsettled case, and wherever compare --gate
would.`,
		Example: `  tooltape blame evals/main evals/branch --dry-run
  tooltape blame evals/main evals/branch --gate
  tooltape blame evals/main evals/branch --gate --offline --accept in-stock`,
		Args: arguments(2, 2),
	}
	flags := cmd.Flags()
	name := flags.String("cassette", "", "record the inquiry in `CASSETTE` (default OTHER.blame.yaml.zst)")
	gate := flags.Bool("gate", false, "exit 1 on a regression")
	accepted := flags.StringSlice("accept", nil, "let the loss of a `CASE` through the gate; an id, category or glob; repeatable")
	options := addSendFlags(cmd, new(runner.Options))
	out := addOutputFlags(cmd, "text", "markdown", "html", "json")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		base, baseErr := openRecording(cmd, args[0])
		other, otherErr := openRecording(cmd, args[1])
		if err := cmp.Or(baseErr, otherErr); err != nil {
			return err
		}
		inquiry, err := bridge.Blame(base, other)
		if err != nil {
			return err
		}
		if err := inquiry.Accept(*accepted); err != nil {
			return fmt.Errorf("--accept: %w", err)
		}
		cassette, err := inquiryCassette(*name, args[1])
		if err != nil {
			return err
		}
		if path := location.Resolve(cassette); out.path == path || sameFile(out.path, path) {
			return fmt.Errorf("-o %s: that would overwrite the inquiry's cassette; name another file", out.path)
		}
		o, err := options(cassette)
		if err != nil {
			return err
		}

		var recording *cassettes.Recording
		var runErr error
		if inquiry.HasSuspects() {
			ctx, stop := interruptible(cmd)
			recording, runErr = runner.Blame(ctx, o, inquiry.Work())
			stop()
			if recording == nil {
				return runErr
			}
		}
		report, err := inquiry.Report(recording, *gate)
		if err != nil {
			return errors.Join(runErr, err)
		}
		if o.DryRun {
			return report.WriteForecast(o.Out)
		}
		if err := out.write(report.Write); err != nil {
			return errors.Join(runErr, err)
		}
		if o.Offline {
			runErr = report.CheckComplete()
		}
		if !*gate {
			return runErr
		}
		return withGate(runErr, report.Gate())
	}
	return cmd
}

// withGate combines the ends of the run and of the gate. A gate that fails within
// the user's own budget exits 1, but a provider's failure keeps its own exit code.
func withGate(runErr, gateErr error) error {
	err := errors.Join(gateErr, runErr)
	if runErr != nil && !errors.Is(runErr, spending.ErrOverBudget) {
		return exitcode.WithCode(exitcode.Code(runErr), err)
	}
	return err
}

// cassetteEnding matches what follows a cassette's name in its path.
var cassetteEnding = regexp.MustCompile(`(?i)(\.ya?ml)?(\.zst)?[/\\]*$`)

// inquiryCassette returns the cassette that the user named, or else one beside the second recording.
func inquiryCassette(named, other string) (string, error) {
	if named != "" {
		return named, nil
	}
	path := location.Resolve(other)
	info, err := os.Stat(path)
	if err != nil || info.Mode()&fs.ModeNamedPipe != 0 {
		return "", fmt.Errorf("%s is not a file beside which to keep the inquiry; name one with --cassette", other)
	}
	return cassetteEnding.ReplaceAllString(path, "") + ".blame.yaml.zst", nil
}
