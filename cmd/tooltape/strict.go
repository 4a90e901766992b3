package main

import (
	"strings"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/proxy"
)

// checkCoverage fails a replay in which every request was answered, but which
// may not have done what the recording did.
func (r *proxyRun) checkCoverage(name string, s proxy.Summary) error {
	left := r.leftovers
	switch {
	case len(left.Unconnected) > 0:
		return exitcode.Check("replay failed: the MCP server %s never connected, so it may have run for real; "+
			"start it with `tooltape mcp`, and pass PATH or TOOLTAPE_MCP on to it", strings.Join(left.Unconnected, ", "))
	case !r.strict:
		return nil
	case len(r.traffic.OtherHosts) > 0:
		return exitcode.Check("strict replay failed: the command asked for %s; record that traffic with --host", strings.Join(r.traffic.OtherHosts, ", "))
	case s.Replayed == 0:
		return exitcode.Check("strict replay failed: no request came")
	case left.Unused > 0:
		return exitcode.Check("strict replay failed: the run did not use %s; `tooltape show %s %d` prints the first, and `record --prune` drops them",
			plain.Count(left.Unused, "exchange"), plain.Quote(name), left.FirstUnused)
	}
	return nil
}
