package main

import (
	"cmp"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/run/child"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/proxy"
)

const maxWarnings = 10

// limitWarnings passes on only the first [maxWarnings] warnings. Otherwise a replay
// in which every request misses would bury the command's own output.
func limitWarnings(warn func(string)) func(string) {
	var count atomic.Int64
	return func(message string) {
		switch n := count.Add(1); {
		case n <= maxWarnings && strings.Contains(message, "\n"):
			warn(message + "\n") // A blank line separates long warnings.
		case n <= maxWarnings:
			warn(message)
		case n == maxWarnings+1:
			warn("further problems are explained only in the responses to the program")
		}
	}
}

// recordCommand returns the command line that would record the requests that this
// replay misses. The explanation of a miss suggests it.
func (r *proxyRun) recordCommand(cmd *cobra.Command, name string, m cassettes.Manifest, command []string) string {
	name, _ = location.SplitTake(name)
	words := []string{"tooltape record", plain.Quote(name)}
	addFlag := func(flag string, values ...string) {
		for _, value := range values {
			words = append(words, flag, plain.Quote(value))
		}
	}
	addFlag("--upstream", providers.Flags(m.Upstreams)...)
	addFlag("--via", lists.NonEmpty(r.proxy.Via)...)
	addFlag("--host", r.proxy.Hosts...)
	addFlag("--ignore", r.proxy.Ignore...)
	addFlag("--mask", r.proxy.Mask...)
	if m.Redacted || len(r.proxy.Redact) > 0 {
		addFlag("--redact", "REGEX") // The real pattern may be a secret.
	}
	if cmd.Flag("store").Changed {
		addFlag("--store", r.session.Store)
	}
	if cmd.Flag("listen").Changed {
		addFlag("--listen", r.listen)
	}
	if cmd.Flag("max-request").Changed {
		addFlag("--max-request", strconv.FormatInt(r.proxy.MaxRequest>>20, 10))
	}
	if len(command) > 0 {
		words = append(words, "--", child.Spell(command))
	}
	return strings.Join(words, " ")
}

const noRequestsAdvice = `
The command made no request through the proxy. If it calls a model, it may have
reached the provider directly, because its code, a config file or a .env file
sets the base URL. Make it read OPENAI_BASE_URL, ANTHROPIC_BASE_URL,
GOOGLE_GEMINI_BASE_URL or TOOLTAPE_URL.`

const noInterceptedRequestsAdvice = `
The command made no request through the proxy. If it calls a model, it may have
reached the provider directly. Name a provider that tooltape does not know with
--host or --upstream. A client that ignores HTTPS_PROXY, as Node does before
22.21, needs a base-URL variable such as OPENAI_BASE_URL, under --via both.
For a server on this machine, include the port: --host 127.0.0.1:8080.`

// summarize returns the last message of a run, such as "2 recorded, 5 replayed;
// saved agent.yaml".
func (r *proxyRun) summarize(name string, s proxy.Summary, ranCommand bool) string {
	counts := lists.NonEmpty(
		plain.NumberIfAny(s.Recorded, "recorded"),
		plain.NumberIfAny(s.Failed, "of them failed"),
		plain.NumberIfAny(s.Reused, "reused"),
		plain.NumberIfAny(s.Replayed, "replayed"),
		plain.NumberIfAny(s.Missed, "missed"),
		plain.NumberIfAny(s.Refused, "refused"),
	)
	text := cmp.Or(strings.Join(counts, ", "), "no requests")
	if r.leftovers.Unused > 0 {
		text += "; " + plain.Number(r.leftovers.Unused) + " not used"
	}
	if r.strict && r.leftovers.SkippedCases > 0 {
		text += "; " + plain.Count(r.leftovers.SkippedCases, "case") + " got no request"
	}
	if s.Saved {
		text += "; saved " + name
	} else if r.session.Record && len(counts) > 0 {
		text += "; " + name + " is unchanged"
	}
	advice := noRequestsAdvice
	if r.intercept.Via.Intercepts() {
		advice = noInterceptedRequestsAdvice
	}
	if len(counts) == 0 && ranCommand {
		text += "." + advice
	}
	return text
}
