package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/store"
)

func newLs() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ls [CASSETTE|DIR]",
		GroupID: groupManage,
		Short:   "List the saved versions of cassettes in the store",
		Long: `List the takes in the store. A take is a saved version of a cassette. Every
command that reads a cassette can also read a take, named CASSETTE@N.

Give a cassette to list its takes, or a folder to list all the takes in that
folder's store. The default is the current folder.

A take is in one of three states:
  current      the cassette file holds this version
  unfinished   a run stopped before saving it; the next run continues from it
  earlier      any other version`,
		Example: "  tooltape ls testdata/agent\n  tooltape show testdata/agent@1",
		Args:    arguments(0, 1),
	}
	out := addOutputFlags(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		name := cmp.Or(cmd.Flags().Arg(0), ".")
		takes, err := store.Store{Path: storePath(cmd)}.List(name)
		if err != nil {
			return err
		}
		if len(takes) == 0 {
			note(cmd, "no takes for %s; a store is kept beside its cassettes, so name a cassette or its folder", name)
		}
		return out.write(func(w io.Writer, format string) error { return writeTakes(w, format, takes) })
	}
	return cmd
}

// writeTakes writes a table, or one line of JSON for each take. If there are no
// takes it writes nothing.
func writeTakes(w io.Writer, format string, takes []store.Listing) error {
	if format == "text" && len(takes) > 0 {
		return render.Text(w, &render.Document{Blocks: []render.Block{takesTable(takes)}})
	}
	for _, take := range takes {
		line, _ := json.Marshal(take) // A listing holds only strings, numbers and booleans.
		if _, err := fmt.Fprintln(w, plain.JSON(string(line))); err != nil {
			return err
		}
	}
	return nil
}

func takesTable(takes []store.Listing) render.Table {
	table := render.Table{Columns: append(render.Columns("take", "state", "started (UTC)"), render.Numbers("saved", "unsaved")...)}
	for _, take := range takes {
		if take.Sealed {
			take.State += ", sealed"
		}
		started := strings.Replace(take.Started, "T", " ", 1)[:len("2006-01-02 15:04")]
		name := fmt.Sprintf("%s@%d", take.Cassette, take.Take)
		table.Add(render.Cells(name, take.State, started, plain.Number(take.Saved), plain.Number(take.Unsaved))...)
	}
	return table
}
