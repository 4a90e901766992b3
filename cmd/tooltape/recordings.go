package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/store"
)

// storePath returns the store that the user named, or "" for the default.
func storePath(cmd *cobra.Command) string {
	return cmp.Or(cmd.Flag("store").Value.String(), os.Getenv("TOOLTAPE_STORE"))
}

// openRecording opens a cassette or an earlier take for an offline command.
func openRecording(cmd *cobra.Command, name string) (*cassettes.Recording, error) {
	return store.Store{Path: storePath(cmd), Warn: func(message string) { note(cmd, "%s", message) }}.Open(name)
}

// note prints a diagnostic.
func note(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), "tooltape:", plain.Text(fmt.Sprintf(format, args...)))
}
