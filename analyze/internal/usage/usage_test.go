package usage

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/wire"
)

func TestTotals(t *testing.T) {
	var m Counter
	used := wire.Usage{Input: new(1000), Prompt: 1000, Cached: 400, Completion: 50}
	for i := range 20 {
		m.Add(&cassettes.Exchange{Response: cassettes.Response{Duration: time.Duration(20-i) * time.Second}}, "m", wire.Turn{Model: "m", Usage: used})
	}
	m.Add(&cassettes.Exchange{Superseded: true, Response: cassettes.Response{Duration: time.Hour}}, "m", wire.Turn{Model: "other", Usage: used})
	m.Add(&cassettes.Exchange{}, "m", wire.Turn{Error: "overloaded"})
	m.Add(&cassettes.Exchange{}, "m", wire.Turn{Model: "m"})
	want := Totals{
		Requests: 23, FailedAttempts: 2, WithoutUsage: 1, PromptTokens: 21000, CachedTokens: 8400, CompletionTokens: 1050,
		Cost: new(0.0399), Duration: &Latency{10_000, 19_000}, Models: map[string]int{"m": 21},
	}
	if diff := cmp.Diff(want, m.Totals(plan.OnePrice(&plan.Price{Input: 2, Output: 10, Cached: 0.5}))); diff != "" {
		t.Error(diff)
	}
}

func TestCostWithoutUsage(t *testing.T) {
	var m Counter
	price := plan.OnePrice(&plan.Price{Input: 1000})
	m.Add(&cassettes.Exchange{}, "m", wire.Turn{})
	if got := m.Totals(price); got.Cost != nil || got.CostText() != "unknown" || m.Totals(plan.Prices{}).CostText() != "" {
		t.Errorf("with no usage, the cost is %v, %q", got.Cost, got.CostText())
	}
	m.Add(&cassettes.Exchange{}, "m", wire.Turn{Usage: wire.Usage{Input: new(1000), Prompt: 1000}})
	if got := m.Totals(price).CostText(); got != "at least $1.00" {
		t.Errorf("with some usage, the cost is %q", got)
	}
}

func TestModelWarning(t *testing.T) {
	for _, c := range []struct {
		asked, served string
		warns         bool
	}{
		{"gpt-4o", "gpt-4o-2024-08-06", false},
		{"claude-3-5-haiku-latest", "claude-3-5-haiku-20241022", false},
		{"openai/gpt-4o", "gpt-4o", false},
		{"llama3", "llama3:latest", false},
		{"qwen", "/models/Qwen.gguf", false},
		{"gpt-4o", "gpt-4o-mini", true},
		{"claude-opus-4", "claude-opus-4-1", true},
		{"gpt-4o-2024-08-06", "gpt-4o-2024-11-20", true},
	} {
		if got := (Totals{Models: map[string]int{c.served: 1}}).ModelWarning(c.asked); (got != "") != c.warns {
			t.Errorf("%s answered by %s: %q", c.asked, c.served, got)
		}
	}
	got := Totals{Models: map[string]int{"a": 1, "b": 2}}.ModelWarning("a")
	if want := "The model changed during the run, so these figures mix b (2 answers), a (1 answer)."; got != want {
		t.Errorf("got %q", got)
	}
}
