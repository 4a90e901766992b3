package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/store"
)

func newRm() *cobra.Command {
	return &cobra.Command{
		Use:     "rm CASSETTE[@N]...",
		GroupID: groupManage,
		Short:   "Make the store forget takes",
		Long: `Make the store forget one take, or every take of a cassette, unsaved exchanges
included. The cassette itself is left alone.`,
		Example: "  tooltape rm testdata/agent@1",
		Args:    arguments(1, -1),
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
