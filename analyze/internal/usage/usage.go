// Package usage adds up what a recording's model calls used: tokens, money,
// time, and the models that answered them.
package usage

import (
	"maps"
	"slices"
	"time"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// A Counter adds up model calls. Its zero value is ready for use.
type Counter struct {
	requests, failed, withoutUsage int
	tokens                         wire.Usage
	charges                        []charge
	firstBytes, durations          []time.Duration
	models                         map[string]int
}

// A charge is what one request's cost depends on.
type charge struct {
	requested, served string
	usage             wire.Usage
}

// Add counts an exchange, the model that it asked for and its decoded answer. Callers
// should pass superseded exchanges too, because the provider may have charged for a failed attempt.
func (c *Counter) Add(e *cassettes.Exchange, requested string, turn wire.Turn) {
	c.requests++
	c.tokens.Add(turn.Usage)
	if turn.Usage.Prompt+turn.Usage.Completion > 0 || turn.Usage.Cost != nil {
		c.charges = append(c.charges, charge{requested, turn.Model, turn.Usage})
	}
	if e.Superseded || turn.Failure() != "" {
		c.failed++
		return
	}
	if turn.Usage.Input == nil && turn.Usage.Output == nil {
		c.withoutUsage++
	}
	// Some other recorders store no times, so a time of zero means "unknown".
	if e.Response.FirstByte > 0 {
		c.firstBytes = append(c.firstBytes, e.Response.FirstByte)
	}
	if e.Response.Duration > 0 {
		c.durations = append(c.durations, e.Response.Duration)
	}
	if turn.Model != "" {
		if c.models == nil {
			c.models = map[string]int{}
		}
		c.models[turn.Model]++
	}
}

// Totals are the sums of a [Counter]. They are the "usage" of a JSON report.
type Totals struct {
	Requests       int `json:"requests"`
	FailedAttempts int `json:"failed_attempts"`
	// WithoutUsage counts the answers that came with no token counts. If there
	// are any, the true tokens and cost are higher than those given here.
	WithoutUsage     int `json:"answers_without_usage"`
	PromptTokens     int `json:"prompt_tokens"`
	CachedTokens     int `json:"cached_tokens"`
	WrittenTokens    int `json:"cache_write_tokens,omitempty"`
	CompletionTokens int `json:"completion_tokens"`
	// Cost is nil if there is neither a price nor a reported cost, or if CostUnknown is set.
	Cost *float64 `json:"cost"`
	// Unpriced counts the requests that Cost leaves out, because their model has no price.
	Unpriced int `json:"requests_without_price,omitempty"`
	// CostUnknown means that there are prices, but no answer could be priced.
	CostUnknown bool     `json:"-"`
	FirstByte   *Latency `json:"first_byte_ms"`
	Duration    *Latency `json:"duration_ms"`
	// Models counts answers by the model that gave them.
	Models map[string]int `json:"served_models"`
}

// Latency describes the times of the calls that succeeded, in milliseconds.
type Latency struct {
	Median int64 `json:"median"`
	P95    int64 `json:"p95"`
}

// Totals returns the sums so far.
func (c *Counter) Totals(prices plan.Prices) Totals {
	t := Totals{
		Requests:         c.requests,
		FailedAttempts:   c.failed,
		WithoutUsage:     c.withoutUsage,
		PromptTokens:     c.tokens.Prompt,
		CachedTokens:     c.tokens.Cached,
		WrittenTokens:    c.tokens.Written,
		CompletionTokens: c.tokens.Completion,
		FirstByte:        latency(c.firstBytes),
		Duration:         latency(c.durations),
		Models:           map[string]int{},
	}
	maps.Copy(t.Models, c.models)
	t.addCost(c.charges, prices)
	return t
}

// addCost prices each charge, and says how much of the cost is known.
func (t *Totals) addCost(charges []charge, prices plan.Prices) {
	total, priced := 0.0, 0
	for _, c := range charges {
		if cost, known := prices.Cost(c.requested, c.served, c.usage); known {
			total += cost
			priced++
		}
	}
	if priced == 0 && !prices.Given() {
		return
	}
	t.Unpriced = len(charges) - priced
	t.CostUnknown = priced == 0 && t.WithoutUsage+t.Unpriced > 0
	if !t.CostUnknown {
		t.Cost = new(stats.Round(total))
	}
}

// latency returns nearest-rank percentiles of the times, or nil if there are none.
func latency(times []time.Duration) *Latency {
	if len(times) == 0 {
		return nil
	}
	slices.Sort(times)
	percentile := func(p int) int64 {
		rank := (len(times)*p + 99) / 100 // rounded up
		return times[rank-1].Milliseconds()
	}
	return &Latency{Median: percentile(50), P95: percentile(95)}
}

// CostText returns the cost as far as it is known: "$1.20", "at least $1.20"
// or "unknown". It returns "" if there is no price.
func (t Totals) CostText() string {
	switch {
	case t.CostUnknown:
		return "unknown"
	case t.Cost == nil:
		return ""
	case t.WithoutUsage+t.Unpriced > 0:
		return "at least " + plain.Money(*t.Cost)
	}
	return plain.Money(*t.Cost)
}
