// Package usage adds up what a recording's model calls used: tokens, money,
// time, and the models that answered them.
package usage

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// A Meter counts model calls. Its zero value is ready for use.
type Meter struct {
	requests, failed, unmetered int
	tokens                      wire.Usage
	firstBytes, durations       []time.Duration
	models                      map[string]int
}

// Add counts an exchange and its decoded answer. Give it superseded exchanges
// too: a failed attempt is counted, and may have been paid for.
func (m *Meter) Add(e *cassettes.Exchange, t wire.Turn) {
	m.requests++
	m.tokens.Add(t.Usage)
	if e.Superseded || t.Failure() != "" {
		m.failed++
		return
	}
	if t.Usage.Input == nil && t.Usage.Output == nil {
		m.unmetered++
	}
	// Some recorders keep no times.
	if e.Response.FirstByte > 0 {
		m.firstBytes = append(m.firstBytes, e.Response.FirstByte)
	}
	if e.Response.Duration > 0 {
		m.durations = append(m.durations, e.Response.Duration)
	}
	if t.Model != "" {
		if m.models == nil {
			m.models = map[string]int{}
		}
		m.models[t.Model]++
	}
}

// Totals are what a [Meter] counted, as reports show it.
type Totals struct {
	Requests       int `json:"requests"`
	FailedAttempts int `json:"failed_attempts"`
	// Unmetered answers came with no token counts, so tokens and cost are too low.
	Unmetered        int      `json:"answers_without_usage"`
	PromptTokens     int      `json:"prompt_tokens"`
	CachedTokens     int      `json:"cached_tokens"`
	CompletionTokens int      `json:"completion_tokens"`
	Cost             *float64 `json:"cost"` // nil without a price, or if CostUnknown
	// CostUnknown means that there is a price, and no usage to put it on.
	CostUnknown bool     `json:"-"`
	FirstByte   *Latency `json:"first_byte_ms"`
	Duration    *Latency `json:"duration_ms"`
	// Models counts answers by the model that gave them.
	Models map[string]int `json:"served_models"`
}

// Latency describes the times of whole answers, in milliseconds.
type Latency struct {
	Median int64 `json:"median"`
	P95    int64 `json:"p95"`
}

// Totals sums the meter up. Price may be nil.
func (m *Meter) Totals(price *plan.Price) Totals {
	t := Totals{
		Requests: m.requests, FailedAttempts: m.failed, Unmetered: m.unmetered,
		PromptTokens: m.tokens.Prompt, CachedTokens: m.tokens.Cached, CompletionTokens: m.tokens.Completion,
		FirstByte: latency(m.firstBytes), Duration: latency(m.durations), Models: m.models,
	}
	if t.Models == nil {
		t.Models = map[string]int{}
	}
	t.CostUnknown = price != nil && t.Unmetered > 0 && t.PromptTokens+t.CompletionTokens == 0
	if price != nil && !t.CostUnknown {
		t.Cost = new(stats.Round(price.Cost(m.tokens)))
	}
	return t
}

func latency(times []time.Duration) *Latency {
	if len(times) == 0 {
		return nil
	}
	slices.Sort(times)
	percentile := func(p int) int64 { return times[(len(times)*p+99)/100-1].Milliseconds() }
	return &Latency{percentile(50), percentile(95)}
}

// Facts describes the totals for a page.
func (t Totals) Facts() render.Facts {
	var facts render.Facts
	if len(t.Models) > 0 {
		facts = append(facts, render.Fact{Name: "Answered by", Value: t.served()})
	}
	requests := plain.Number(t.Requests)
	if t.FailedAttempts > 0 {
		requests += fmt.Sprintf(", of which %s failed", plain.Number(t.FailedAttempts))
	}
	facts = append(facts, render.Fact{Name: "Requests", Value: requests}, render.Fact{Name: "Tokens", Value: t.tokenText()})
	if cost := t.CostText(); cost != "" {
		facts = append(facts, render.Fact{Name: "Cost", Value: cost})
	}
	if t.Duration != nil {
		parts := []string{"median " + Milliseconds(t.Duration.Median), "p95 " + Milliseconds(t.Duration.P95)}
		if t.FirstByte != nil {
			parts = append(parts, "median to first byte "+Milliseconds(t.FirstByte.Median))
		}
		facts = append(facts, render.Fact{Name: "Latency", Value: strings.Join(parts, ", ")})
	}
	return facts
}

func (t Totals) tokenText() string {
	if t.PromptTokens+t.CompletionTokens == 0 {
		return "not reported"
	}
	s := plain.Number(t.PromptTokens) + " in"
	if t.CachedTokens > 0 {
		s += fmt.Sprintf(" (%s cached)", plain.Number(t.CachedTokens))
	}
	s += fmt.Sprintf(", %s out", plain.Number(t.CompletionTokens))
	if t.Unmetered > 0 {
		s += fmt.Sprintf("; not reported for %s", plain.Count(t.Unmetered, "answer"))
	}
	return s
}

// CostText writes the cost as far as it is known. It is empty without a price.
func (t Totals) CostText() string {
	switch {
	case t.CostUnknown:
		return "unknown"
	case t.Cost == nil:
		return ""
	case t.Unmetered > 0:
		return "at least " + plain.Money(*t.Cost)
	}
	return plain.Money(*t.Cost)
}

// Milliseconds writes a time as "840 ms" or "12.3 s".
func Milliseconds(ms int64) string {
	if ms < 1000 {
		return fmt.Sprintf("%d ms", ms)
	}
	return fmt.Sprintf("%.1f s", float64(ms)/1000)
}
