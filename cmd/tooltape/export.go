package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/run/session"
)

func newExport() *cobra.Command {
	var redact []string
	cmd := &cobra.Command{
		Use:     "export SOURCE... DESTINATION",
		GroupID: groupManage,
		Short:   "Convert or merge recordings",
		Long: `Write the sources, merged, as one cassette. A source may be a cassette, a
folder, a take (CASSETTE@N), or a go-vcr, vcrpy, Ruby VCR or HAR file; what a
killed run left unsaved is included. The destination's name sets its form:
.yaml, .yaml.zst or a folder/. What it held before is kept as an earlier take.`,
		Example: `  tooltape export session.har testdata/session.yaml
  tooltape export shard-1 shard-2 all.yaml.zst
  tooltape export testdata/agent@1 testdata/agent`,
		Args: arguments(2, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			last := len(args) - 1
			return session.Export(args[:last], args[last], redact, session.Options{Store: storePath(cmd), Notes: cmd.ErrOrStderr()})
		},
	}
	cmd.Flags().StringArrayVar(&redact, "redact", nil, "keep text that fits `REGEX` out of the recording; give it in replay too")
	return cmd
}
