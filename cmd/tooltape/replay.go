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
		Long: `Run COMMAND behind a proxy that answers its LLM requests from a cassette. This
needs no API key and no network. CASSETTE may also be a go-vcr, vcrpy, Ruby VCR
or HAR file.

COMMAND reaches the proxy as it did when it was recorded, and gets placeholders
for API keys. Without a command, tooltape prints the variables for that, and
serves until you interrupt it.

A request that is not in the cassette gets a 422 response, which says how it
differs from the nearest recorded request. tooltape then exits 1.`,
		Example: `  tooltape replay testdata/agent -- pytest
  tooltape replay testdata/agent --mask 'nonce=\w+' --speed 1 -- pytest`,
		Args: cassetteThenCommand,
		RunE: run.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&run.proxy.Repeat, "repeat", false, "repeat the last answer if a request is sent more often than it was recorded")
	flags.BoolVar(&run.proxy.Faults, "faults", false, "also replay the failures that were later retried, such as a 429")
	flags.Float64Var(&run.proxy.Speed, "speed", 0, "replay at `FACTOR` times the recorded speed (default no delay)")
	flags.BoolVar(&run.strict, "strict", false, "exit 1 if an exchange was not used, no request came, or the command asked for another host")
	run.addFlags(cmd)
	flags.StringArray("upstream", nil, "has no effect; accepted so that record's `URL` can stay on the command line")
	return cmd
}
