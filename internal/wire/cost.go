package wire

import "github.com/tidwall/gjson"

// maxReportedCost rules out a number that is no amount of dollars, such as 1e999.
const maxReportedCost = 1e9

// reportedCost returns the dollars that a usage object says were charged, or nil.
func reportedCost(usage gjson.Result) *float64 {
	const ticksPerDollar = 1e10
	var cost float64
	// Perplexity writes cost.total_cost, OpenRouter writes cost, and xAI counts in ticks.
	amount := firstOf(usage, "cost.total_cost", "cost")
	ticks := usage.Get("cost_in_usd_ticks")
	switch {
	case amount.Type == gjson.Number:
		cost = amount.Num
	case ticks.Type == gjson.Number:
		cost = ticks.Num / ticksPerDollar
	default:
		return nil
	}
	// With the user's own provider key, OpenRouter's cost is only its fee.
	if usage.Get("is_byok").Bool() {
		cost += usage.Get("cost_details.upstream_inference_cost").Num
	}
	if 0 <= cost && cost <= maxReportedCost {
		return &cost
	}
	return nil
}
