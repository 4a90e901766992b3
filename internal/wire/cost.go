package wire

import "github.com/tidwall/gjson"

// maxReportedCost rules out a number that is no amount of dollars, such as 1e999.
const maxReportedCost = 1e9

// reportedCost returns the dollars that a usage object says were charged, or nil.
func reportedCost(usage gjson.Result) *float64 {
	const ticksPerDollar = 1e10
	var cost float64
	amount := firstOf(usage, "cost.total_cost", "cost") // Perplexity's, and OpenRouter's
	ticks := usage.Get("cost_in_usd_ticks")             // xAI's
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
