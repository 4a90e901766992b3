package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/mcp"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/run/runner"
)

// addCrowdFlags adds the flags that run a suite among other servers' tools. It
// returns a function that reads their values into eval's options.
func addCrowdFlags(cmd *cobra.Command) func(*runner.EvalOptions) error {
	flags := cmd.Flags()
	files := flags.StringArray("with", nil, "also offer the tools in `FILE`: a tool list, a client's config, or builtin; repeatable")
	servers := flags.StringArray("with-mcp", nil, "also offer the tools of the MCP server with this `COMMAND` or URL; repeatable")
	counts := flags.String("counts", "", "a `LIST` of how many tools to offer, the suite's own included (default all)")
	seed := flags.Int("seed", 0, "draw the other servers' tools with seed `N`")

	return func(eval *runner.EvalOptions) error {
		for _, file := range *files {
			if strings.TrimSpace(file) == "" {
				return errors.New("--with is empty; give it a file or builtin")
			}
			eval.Others = append(eval.Others, suite.Other{Server: suite.Server{File: file}, Root: "."})
		}
		for _, target := range *servers {
			server, err := mcp.Parse(target)
			if err != nil {
				return fmt.Errorf("--with-mcp: %w", err)
			}
			eval.Others = append(eval.Others, suite.Other{Server: *server, Root: "."})
		}
		for _, word := range words(*counts) {
			count, err := suite.ParseCount(word)
			if err != nil {
				return fmt.Errorf("--counts: %w", err)
			}
			eval.Counts = append(eval.Counts, count)
		}
		if flags.Changed("counts") && len(eval.Counts) == 0 {
			return errors.New("--counts is empty; give a list such as 32,64 or leave the flag out")
		}
		eval.Seed = ifGiven(cmd, "seed", seed)
		return nil
	}
}
