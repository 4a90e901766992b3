package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/run/spending"
)

func newRecord() *cobra.Command {
	run := &proxyRun{}
	run.session.Record = true
	var newMeter func() (*spending.Meter, error)
	cmd := &cobra.Command{
		Use:     "record CASSETTE [flags] [-- COMMAND...]",
		GroupID: groupRun,
		Short:   "Record a program's LLM traffic in a cassette",
		Long: `Run COMMAND behind a proxy, and record its LLM traffic in a cassette. A request
that the cassette already holds is replayed, so it is not paid for again.
Credentials are not saved.

COMMAND runs with HTTPS_PROXY and the SDKs' base-URL variables, such as
OPENAI_BASE_URL, set to the proxy; --via chooses one of the two. Without a
command, tooltape prints those variables and serves until you interrupt it.

Traffic to the well-known model providers is recorded, and --host or --upstream
names others. Any other host is tunnelled unread, and named at the end.

With --fresh or --prune, old exchanges are dropped only if the command exits 0
and at least one request succeeded.`,
		Example: `  tooltape record testdata/agent -- pytest
  tooltape record testdata/llm/ --fresh -- pytest -k refund
  tooltape record local --upstream http://127.0.0.1:8080/v1 -- node agent.js`,
		Args: cassetteThenCommand,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			run.meter, err = newMeter()
			if err != nil {
				return err
			}
			return run.run(cmd, args)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&run.proxy.Upstreams, "upstream", nil, "forward to the provider at this base `URL`, or NAME=URL; repeatable")
	flags.BoolVar(&run.session.Fresh, "fresh", false, "record again every test case that this run sends; requests without a case tag count as one case")
	flags.BoolVar(&run.proxy.Prune, "prune", false, "drop the recorded exchanges that the command did not use")
	flags.StringArrayVar(&run.session.Reuse, "reuse", nil, "copy matching answers from another `CASSETTE` instead of paying for them; repeatable")
	newMeter = addMeterFlags(cmd)
	run.addFlags(cmd)
	flags.Int64Var(&run.proxy.MaxResponse, "max-response", 256, "the largest response to accept, in `MiB`")
	return cmd
}
