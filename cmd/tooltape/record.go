package main

import (
	"runtime/debug"

	"github.com/spf13/cobra"
)

func newRecord() *cobra.Command {
	run := &proxyRun{}
	run.session.Record = true
	cmd := &cobra.Command{
		Use:     "record CASSETTE [flags] [-- COMMAND...]",
		GroupID: groupRun,
		Short:   "Proxy a program's LLM traffic and save it",
		Long: `Proxy a program's LLM traffic and save it. What the cassette already answers
is not paid for again, and no credential is saved.

The command gets the SDKs' base-URL variables and TOOLTAPE_URL, pointed at the
proxy. Without a command, the proxy prints them and runs until interrupted.
Without --upstream it serves OpenAI, Anthropic and Gemini, or wherever their
variables already point.`,
		Example: `  tooltape record testdata/agent -- pytest
  tooltape record testdata/llm/ --fresh -- pytest -k refund
  tooltape record local --upstream http://127.0.0.1:8080/v1 -- node agent.js`,
		Args: cassetteThenCommand,
		RunE: func(cmd *cobra.Command, args []string) error {
			// The heap is mostly packed exchanges, which only pile up and cost
			// the collector nothing to scan, so it need not have room to double.
			defer debug.SetGCPercent(debug.SetGCPercent(30))
			return run.run(cmd, args)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&run.proxy.Upstreams, "upstream", nil, "a provider's base `URL`, or NAME=URL; repeatable")
	flags.BoolVar(&run.session.Fresh, "fresh", false, "record again the cases that this run sees; all untagged traffic is one case")
	flags.BoolVar(&run.proxy.Prune, "prune", false, "drop what a successful command did not use")
	flags.StringArrayVar(&run.session.Reuse, "reuse", nil, "copy answers from another `CASSETTE`; repeatable")
	run.addFlags(cmd)
	flags.Int64Var(&run.proxy.MaxResponse, "max-response", 256, "the largest response, in `MiB`")
	return cmd
}
