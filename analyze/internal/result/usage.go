package result

import (
	"fmt"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// UsageFacts presents a recording's models, requests, tokens, cost and latency
// on a page.
func UsageFacts(t usage.Totals) render.Facts {
	var facts render.Facts
	if len(t.Models) > 0 {
		facts = append(facts, render.Fact{Name: "Answered by", Value: t.ModelsText()})
	}
	requests := plain.Number(t.Requests)
	if t.FailedAttempts > 0 {
		requests += fmt.Sprintf(", of which %s failed", plain.Number(t.FailedAttempts))
	}
	facts = append(facts,
		render.Fact{Name: "Requests", Value: requests},
		render.Fact{Name: "Tokens", Value: tokensText(t)},
	)
	if cost := t.CostText(); cost != "" {
		if t.Unpriced > 0 {
			cost += "; no price for the model of " + plain.Count(t.Unpriced, "request")
		}
		facts = append(facts, render.Fact{Name: "Cost", Value: cost})
	}
	if t.Duration != nil {
		latency := fmt.Sprintf("median %s, p95 %s", Milliseconds(t.Duration.Median), Milliseconds(t.Duration.P95))
		if t.FirstByte != nil {
			latency += ", median to first byte " + Milliseconds(t.FirstByte.Median)
		}
		facts = append(facts, render.Fact{Name: "Latency", Value: latency})
	}
	return facts
}

func tokensText(t usage.Totals) string {
	if t.PromptTokens+t.CompletionTokens == 0 {
		return "not reported"
	}
	text := plain.Number(t.PromptTokens) + " in"
	cache := lists.NonEmpty(plain.NumberIfAny(t.CachedTokens, "cached"), plain.NumberIfAny(t.WrittenTokens, "written to the cache"))
	if len(cache) > 0 {
		text += " (" + strings.Join(cache, ", ") + ")"
	}
	text += fmt.Sprintf(", %s out", plain.Number(t.CompletionTokens))
	if t.WithoutUsage > 0 {
		text += "; not reported for " + plain.Count(t.WithoutUsage, "answer")
	}
	return text
}

// Milliseconds formats a time as "840 ms" or "12.3 s".
func Milliseconds(ms int64) string {
	if ms < 1000 {
		return fmt.Sprintf("%d ms", ms)
	}
	return fmt.Sprintf("%.1f s", float64(ms)/1000)
}
