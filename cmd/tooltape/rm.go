package main

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/store"
)

func newRm() *cobra.Command {
	return &cobra.Command{
		Use:     "rm CASSETTE[@N]...",
		GroupID: groupManage,
		Short:   "Delete saved versions of cassettes from the store",
		Long: `Delete takes from the store. A take is a saved version of a cassette, and
"tooltape ls" lists them.

CASSETTE@N deletes one take. CASSETTE deletes all of that cassette's takes,
including exchanges that a killed run left unsaved. The cassette file itself is
never changed.`,
		Example: "  tooltape rm testdata/agent@1",
		Args:    arguments(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, name := range args {
				removed, err := store.Store{Path: storePath(cmd)}.Remove(name)
				if err != nil {
					return err
				}
				note(cmd, "%s: forgot %s", name, plain.Count(removed, "take"))
			}
			return nil
		},
	}
}
