package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/run/spending"
)

// addMeterFlags adds record's prices and --budget. It returns a function that
// makes the run's meter from them, or nil if none was given.
func addMeterFlags(cmd *cobra.Command) func() (*spending.Meter, error) {
	readPrices := addPriceFlags(cmd)
	amount := cmd.Flags().Float64("budget", 0, "refuse the model calls that would make this run cost more than `AMOUNT`; needs a price")
	return func() (*spending.Meter, error) {
		prices, err := readPrices()
		budget := ifGiven(cmd, "budget", amount)
		switch {
		case err != nil:
			return nil, err
		case budget != nil && !(*budget > 0): // also true for NaN
			return nil, errors.New("--budget must be more than zero; `tooltape replay` spends nothing")
		case budget != nil && !prices.Given():
			return nil, errors.New("--budget needs --price IN,OUT, the cost of a million tokens, or --prices FILE")
		case !prices.Given():
			return nil, nil
		}
		return &spending.Meter{Prices: prices, Budget: budget}, nil
	}
}
