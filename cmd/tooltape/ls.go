package main

import (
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
		Short:   "List the takes in the store",
		Long: `List a cassette's takes, or all takes in the store of a folder (by default this
one). Every command that reads a cassette also reads a take, as CASSETTE@N.

A take is "current" if the file holds it, "unfinished" if the next run will
carry on from it, and "earlier" otherwise.`,
		Example: "  tooltape ls testdata/agent\n  tooltape show testdata/agent@1",
		Args:    arguments(0, 1),
	}
	out := addOutputFlags(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name := append(args, ".")[0]
		takes, err := store.Store{Path: storePath(cmd)}.List(name)
		if err != nil {
			return err
		}
		if len(takes) == 0 {
			note(cmd, "no takes for %s; a store lies beside its cassettes, so name a cassette or its folder", name)
		}
		return out.write(func(w io.Writer, format string) error { return writeTakes(w, format, takes) })
	}
	return cmd
}

func writeTakes(w io.Writer, format string, takes []store.Listing) error {
	if format == "json" || len(takes) == 0 {
		for _, take := range takes {
			line, err := json.Marshal(take)
			if err != nil {
				return err
			}
			if _, err := fmt.Fprintln(w, plain.JSON(string(line))); err != nil {
				return err
			}
		}
		return nil
	}
	table := render.Table{Columns: append(render.Columns("take", "state", "started (UTC)"), render.Numbers("saved", "unsaved")...)}
	for _, take := range takes {
		if take.Sealed {
			take.State += ", sealed"
		}
		started := strings.Replace(take.Started, "T", " ", 1)[:len("2006-01-02 15:04")]
		table.Add(render.Cells(fmt.Sprintf("%s@%d", take.Cassette, take.Take), take.State, started, plain.Number(take.Saved), plain.Number(take.Unsaved))...)
	}
	return render.Text(w, &render.Document{Blocks: []render.Block{table}})
}
