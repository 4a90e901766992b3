package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/plan"
)

// addPriceFlags adds --price and --prices. It returns a function that reads their
// values, to be called after the command line is parsed.
func addPriceFlags(cmd *cobra.Command) func() (plan.Prices, error) {
	flags := cmd.Flags()
	values := flags.StringArray("price", nil, "dollars per million tokens; `PRICE` is [MODEL=]IN,OUT[,CACHED[,WRITE]]; repeatable")
	list := flags.String("prices", "", "read prices from `FILE`, a copy of LiteLLM's price list")
	return func() (plan.Prices, error) {
		if flags.Changed("prices") && *list == "" {
			return plan.Prices{}, errors.New("--prices is empty; give it a value or leave it out")
		}
		return plan.ReadPrices(*values, *list)
	}
}
