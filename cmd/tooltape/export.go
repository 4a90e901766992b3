package main

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/run/session"
)

// redactUsage describes --redact, which record, replay and export share.
const redactUsage = "remove text that matches `REGEX` from the recording; give the same flag when you replay"

func newExport() *cobra.Command {
	var redact []string
	cmd := &cobra.Command{
		Use:     "export SOURCE... DESTINATION",
		GroupID: groupManage,
		Short:   "Convert or merge recordings",
		Long: `Merge the sources into one cassette, or convert one source to another form.

A source is a cassette, a folder, a saved version of a cassette (CASSETTE@N, see
"tooltape ls"), or a go-vcr, vcrpy, Ruby VCR or HAR file. Exchanges that a
killed run left unsaved in the store are included.

The destination's name sets its form: .yaml, .yaml.zst, or a folder if it ends
in /. If the destination exists, the store keeps its old content.`,
		Example: `  tooltape export session.har testdata/session.yaml
  tooltape export shard-1 shard-2 all.yaml.zst
  tooltape export testdata/agent@1 testdata/agent`,
		Args: arguments(2, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			last := len(args) - 1
			return session.Export(args[:last], args[last], redact, session.Options{Store: storePath(cmd), Notes: cmd.ErrOrStderr()})
		},
	}
	cmd.Flags().StringArrayVar(&redact, "redact", nil, redactUsage)
	return cmd
}
