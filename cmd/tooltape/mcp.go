package main

import (
	"fmt"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/run/mcplink"
)

func newMCP() *cobra.Command {
	return &cobra.Command{
		Use:     "mcp NAME -- COMMAND...",
		GroupID: groupRun,
		Short:   "Wrap a stdio MCP server, so that it is recorded and replayed",
		Long: `Stand in for the stdio MCP server that COMMAND starts. Put this in the client's
configuration in place of COMMAND, where it can stay. NAME identifies the server
in cassettes.

Under "tooltape record", the server runs and its messages are recorded with the
model's traffic. Under "tooltape replay", the answers come from the cassette and
the server is never started. At any other time, this just runs COMMAND.

To file requests under a test case, set TOOLTAPE_CASE in the server's variables,
or "tooltape/case" in a request's _meta.`,
		Example: `  tooltape mcp tickets -- node server.js`,
		Args:    nameThenCommand,
		RunE: func(_ *cobra.Command, args []string) error {
			code, err := standIn(args[0], args[1:])
			if code != 0 {
				return exitcode.WithCode(code, fmt.Errorf("the MCP server %s exited with code %d", args[0], code))
			}
			return err
		},
	}
}

func standIn(name string, command []string) (code int, err error) {
	if address := mcplink.Find(); address != "" {
		return mcplink.Join(address, name, command)
	}
	return mcplink.Become(command)
}

var serverName = regexp.MustCompile(`^\w[\w.-]{0,63}$`)

// nameThenCommand accepts the arguments NAME -- COMMAND...
func nameThenCommand(cmd *cobra.Command, args []string) error {
	if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
		return fmt.Errorf("usage: %s; name the server, and put -- before its command", cmd.UseLine())
	}
	if !serverName.MatchString(args[0]) {
		return fmt.Errorf("NAME %q: use up to 64 ASCII letters, digits, _, . or -, as in tickets", args[0])
	}
	return nil
}
