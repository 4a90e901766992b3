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
Exchanges are numbered from 0. It reads go-vcr, vcrpy, Ruby VCR and HAR files
too.

--format json prints a line for each exchange, with the model's calls, text and
token counts. A private catalog's text is withheld unless --reveal is given.`,
		Example: `  tooltape show testdata/agent
  tooltape show testdata/agent 3
  tooltape show session.har --format json`,
		Args: arguments(1, 2),
	}
	cmd.Flags().BoolVar(&o.Reveal, "reveal", false, "show the text of a private catalog")
	out := addOutputFlags(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := out.check(); err != nil {
			return err
		}
		if len(args) == 2 {
			var err error
			if o.Index, err = strconv.Atoi(args[1]); err != nil || o.Index < 0 {
				return fmt.Errorf("INDEX %q: give an exchange's number, from 0, or leave it out to list them", args[1])
			}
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
