package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/store"
)

// storePath returns the store that the user named, or "" for the default.
func storePath(cmd *cobra.Command) string {
	return cmp.Or(cmd.Flag("store").Value.String(), os.Getenv("TOOLTAPE_STORE"))
}

// openRecording opens a cassette, or an earlier take named CASSETTE@N, for reading.
func openRecording(cmd *cobra.Command, name string) (*cassettes.Recording, error) {
	warn := func(message string) { note(cmd, "%s", message) }
	return store.Store{Path: storePath(cmd), Warn: warn}.Open(name)
}
