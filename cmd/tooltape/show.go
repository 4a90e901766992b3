package main

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/cmd/tooltape/internal/show"
)

func newShow() *cobra.Command {
	o := show.Options{Index: show.All}
	cmd := &cobra.Command{
		Use:     "show CASSETTE [INDEX]",
		Short:   "List a recording's exchanges, or print one as a conversation",
		GroupID: groupAnalyze,
		Long: `List a recording's exchanges, or print the one at INDEX as a conversation.
An exchange is one request and its response, and they are numbered from 0.
CASSETTE may also be a go-vcr, vcrpy, Ruby VCR or HAR file.

--format json prints one line for each exchange, with the model's tool calls,
text and token counts. The text of a private catalog is hidden unless you give
--reveal.`,
		Example: `  tooltape show testdata/agent
  tooltape show testdata/agent 3
  tooltape show session.har --format json`,
		Args: arguments(1, 2),
	}
	cmd.Flags().BoolVar(&o.Reveal, "reveal", false, "show the text of a private catalog")
	out := addOutputFlags(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 2 {
			index, err := strconv.Atoi(args[1])
			if err != nil || index < 0 {
				return fmt.Errorf("INDEX %q: give an exchange's number, from 0, or leave it out to list them", args[1])
			}
			o.Index = index
		}
		r, err := openRecording(cmd, args[0])
		if err != nil {
			return err
		}
		return out.write(func(w io.Writer, format string) error {
			o.JSON = format == "json"
			return show.Write(w, r, o)
		})
	}
	return cmd
}
