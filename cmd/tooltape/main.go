// Tooltape records LLM traffic once, then replays, grades and compares it
// offline. Run "tooltape help" for its commands.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/text/plain"
)

func init() { cobra.EnableCommandSorting = false }

func main() {
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

// run is the one place where errors become messages and exit codes.
func run(args []string, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.Execute()
	if err != nil {
		fmt.Fprintln(stderr, "tooltape:", plain.Text(exitcode.Message(err)))
	}
	return exitcode.Code(err)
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

CASSETTE is the path of a recording. A path without an extension gets .yaml; one
that ends in .yaml.zst is compressed; one that ends in / is a folder with a file
for each case. The manual is in the repository, under docs/.

Exit codes: 0 fine, 1 a check failed, 2 bad usage or input, 3 the work could
not be finished.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.PersistentFlags().String("store", "", "the SQLite store `FILE` (default $TOOLTAPE_STORE, or .tooltape/store.db beside the cassette)")
	root.AddGroup(
		&cobra.Group{ID: groupRun, Title: "Record and replay:"},
		&cobra.Group{ID: groupAnalyze, Title: "Analyze offline:"},
		&cobra.Group{ID: groupManage, Title: "Manage recordings:"},
	)
	root.AddCommand(
		newDemo(), newRecord(), newReplay(), newSweep(), newInit(), newEval(),
		newReport(), newCompare(), newLint(), newShow(),
		newLs(), newExport(), newRm(),
	)
	styleHelp(root)
	return root
}

// arguments accepts from least to most arguments (most < 0: any number), and
// otherwise shows how the command is used.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s; see `%s --help`", cmd.UseLine(), cmd.CommandPath())
		}
		return nil
	}
}

// interruptible returns a context that ends on SIGINT or SIGTERM, for commands
// that have work to save or processes to stop.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
}
