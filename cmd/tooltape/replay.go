package main

import (
	"github.com/spf13/cobra"
)

func newReplay() *cobra.Command {
	run := &proxyRun{}
	cmd := &cobra.Command{
		Use:     "replay CASSETTE [flags] [-- COMMAND...]",
		GroupID: groupRun,
		Short:   "Answer a program's LLM traffic from a cassette",
		Long: `Answer a program's LLM traffic from a cassette, with no key and no network.

The command gets the SDKs' base-URL variables, and placeholder keys where it has
none. Without a command, the proxy prints them and runs until interrupted.
A request that was not recorded gets a 422 that says how it differs from the
nearest one, and makes the exit code 1. go-vcr, vcrpy, Ruby VCR and HAR files
replay as they are.`,
		Example: `  tooltape replay testdata/agent -- pytest
  tooltape replay testdata/agent --mask 'nonce=\w+' --speed 1 -- pytest`,
		Args: cassetteThenCommand,
		RunE: run.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&run.proxy.Repeat, "repeat", false, "give a request's last answer again when its answers run out")
	flags.BoolVar(&run.proxy.Faults, "faults", false, "also replay failures that a retry superseded")
	flags.Float64Var(&run.proxy.Speed, "speed", 0, "replay at `FACTOR` times the recorded pace (default at once)")
	run.addFlags(cmd)
	flags.StringArray("upstream", nil, "ignored, so that record's `URL` can stay on the command line")
	return cmd
}
