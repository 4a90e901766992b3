// Tooltape records LLM traffic once, then replays, grades and compares it
// offline. Run "tooltape help" for its commands.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/run/child"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// Help lists the commands in the order in which [newRoot] adds them.
func init() { cobra.EnableCommandSorting = false }

func main() {
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

// run runs one command line and returns its exit code. It is the only place
// where an error becomes a message and an exit code.
func run(args []string, stdout, stderr io.Writer) int {
	err := checkWrites(stdout, func(stdout io.Writer) error { return execute(args, stdout, stderr) })
	if err != nil {
		fmt.Fprintln(stderr, "tooltape:", plain.Text(exitcode.Message(err)))
	}
	return exitcode.Code(err)
}

// execute parses args and runs the command that they name.
func execute(args []string, stdout, stderr io.Writer) error {
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	return root.Execute()
}

// The groups under which help lists the commands.
const (
	groupRun     = "run"
	groupAnalyze = "analyze"
	groupManage  = "manage"
)

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "tooltape",
		Short: "Record LLM tool-selection evals once; replay and grade them offline",
		Long: `Record LLM tool-selection evals once; replay and grade them offline.
To see it work without an API key, run "tooltape demo".

A CASSETTE is a file of recorded requests and responses. Its name sets its form:
  NAME or NAME.yaml   one YAML file
  NAME.yaml.zst       one compressed file
  NAME/               a folder with one file for each test case

Exit codes:
  0   success
  1   a check failed
  2   the usage or the input was wrong
  3   the work could not be finished, as when a provider or the disk fails

The manual is in the repository, under docs/.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.PersistentFlags().String("store", "",
		"the SQLite `FILE` that keeps unsaved exchanges and earlier versions of cassettes "+
			"(default $TOOLTAPE_STORE, or .tooltape/store.db beside the cassette)")
	root.AddGroup(
		&cobra.Group{ID: groupRun, Title: "Record and replay:"},
		&cobra.Group{ID: groupAnalyze, Title: "Analyze offline:"},
		&cobra.Group{ID: groupManage, Title: "Manage recordings:"},
	)
	root.AddCommand(
		newDemo(), newRecord(), newReplay(), newMCP(), newSweep(), newInit(), newEval(), newBlame(),
		newReport(), newCompare(), newLint(), newShow(),
		newLs(), newExport(), newRm(),
	)
	styleHelp(root)
	return root
}

// arguments returns a check that a command has from minCount to maxCount
// arguments. Its error shows the command's usage line.
func arguments(minCount, maxCount int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < minCount || len(args) > maxCount {
			return fmt.Errorf("usage: %s; see `%s --help`", cmd.UseLine(), cmd.CommandPath())
		}
		return nil
	}
}

// interruptible returns a context that is cancelled by a signal to end. A command
// uses it when it must save work or stop other processes before it exits.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), child.EndSignals()...)
}

// note prints a diagnostic to stderr.
func note(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), "tooltape:", plain.Text(fmt.Sprintf(format, args...)))
}
