package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/run/runner"
)

// addRunFlags adds the flags that sweep and eval share: those of [addSendFlags],
// and those that say how requests are built and which answers are used again. It
// returns a function that reads their values once the command line is parsed.
func addRunFlags(cmd *cobra.Command) func(cassette string) (runner.Options, error) {
	var o runner.Options
	flags := cmd.Flags()
	flags.StringVar(&o.Model, "model", "", "the model's `NAME` at the provider")
	flags.StringVar(&o.API, "api", "", "the `API`: chat, responses or anthropic (default chat)")
	temperature := flags.Float64("temperature", 0, "the temperature `T`; not sent unless given")
	maxTokens := flags.Int("max-tokens", 0, "end each answer after `N` tokens")
	flags.StringVar(&o.ExtraBody, "extra-body", "", "`JSON` to merge into requests; null removes a field")
	readOptions := addSendFlags(cmd, &o)
	flags.BoolVar(&o.Approve, "approve", false, "accept changes, paying only for changed requests")
	flags.BoolVar(&o.Fresh, "fresh", false, "record again what is already recorded")
	flags.StringArrayVar(&o.Reuse, "reuse", nil, "copy answers from another `CASSETTE`; repeatable")
	return func(cassette string) (runner.Options, error) {
		o.Temperature = ifGiven(cmd, "temperature", temperature)
		o.MaxTokens = ifGiven(cmd, "max-tokens", maxTokens)
		return readOptions(cassette)
	}
}

// addSendFlags adds the flags that say where requests go, how fast and at what
// cost. It returns a function that completes o once the command line is parsed.
func addSendFlags(cmd *cobra.Command, o *runner.Options) func(cassette string) (runner.Options, error) {
	flags := cmd.Flags()
	flags.StringVar(&o.Upstream, "upstream", "", "the base `URL` (default $OPENAI_BASE_URL or $ANTHROPIC_BASE_URL, or else the provider's own)")
	flags.StringVar(&o.KeyEnv, "key-env", "", "the `NAME` of the variable that holds the key (default OPENAI_API_KEY or ANTHROPIC_API_KEY)")
	flags.StringArrayVar(&o.Headers, "header", nil, "send a `HEADER`, as in 'Name: ${VAR}'; repeatable")
	flags.IntVar(&o.Parallel, "parallel", 4, "send up to `N` requests at a time")
	flags.DurationVar(&o.Timeout, "timeout", 2*time.Minute, "the `TIME` that a row may take; rows with more than 32 tools get longer")
	readPrices := addPriceFlags(cmd)
	budget := flags.Float64("budget", 0, "stop before this run costs more than `AMOUNT`; needs a price")
	flags.BoolVar(&o.DryRun, "dry-run", false, "estimate the requests and their cost, and send nothing")
	flags.BoolVar(&o.Offline, "offline", false, "replay the cassette; exit 1 if a request is not in it")
	return func(cassette string) (runner.Options, error) {
		o.Cassette, o.Store = cassette, storePath(cmd)
		o.Out, o.Notes = cmd.OutOrStdout(), cmd.ErrOrStderr()
		o.Budget = ifGiven(cmd, "budget", budget)
		// An empty value usually comes from an unset shell variable. Falling back
		// to the default could send a private prompt or a key to the wrong server.
		for _, name := range []string{"model", "upstream", "key-env", "catalog", "root"} {
			if flags.Changed(name) && strings.TrimSpace(flags.Lookup(name).Value.String()) == "" {
				return *o, fmt.Errorf("--%s is empty; give it a value or leave it out", name)
			}
		}
		var err error
		o.Prices, err = readPrices()
		return *o, err
	}
}

// ifGiven returns value if the flag was on the command line, and otherwise nil.
func ifGiven[T any](cmd *cobra.Command, flag string, value *T) *T {
	if cmd.Flags().Changed(flag) {
		return value
	}
	return nil
}
