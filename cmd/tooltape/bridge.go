package main

import (
	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/bridge"
)

// These are [analyze.Grade] and [analyze.Compare] with the prices of --price and --prices.
var (
	gradeWithPrices   = bridge.Grade.(func(*cassettes.Recording, analyze.Options, plan.Prices) (*analyze.Report, error))
	compareWithPrices = bridge.Compare.(func([]*cassettes.Recording, analyze.CompareOptions, plan.Prices) (*analyze.Comparison, error))
)
