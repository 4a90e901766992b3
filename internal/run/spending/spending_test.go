package spending

import (
	"testing"

	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/wire"
)

func TestSummarySaysWhenItIsAnEstimate(t *testing.T) {
	for want, usage := range map[string]wire.Usage{
		"Sent 1 request (500 tokens, $0.50).": {Prompt: 450, Completion: 50},
		"Sent 1 request (about 200 tokens, about $0.20). That is an estimate: the provider reported no usage for 1 answer.": {},
	} {
		s := &Meter{Prices: plan.OnePrice(&plan.Price{Input: 1000, Output: 1000})}
		reserved, err := s.Reserve("m", 400)
		if err != nil {
			t.Fatal(err)
		}
		s.Settle(reserved, &modelcall.Outcome{Kind: modelcall.Answer, Turn: wire.Turn{Usage: usage}})
		if got := s.Summary(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRequestsInFlightCountAgainstTheBudget(t *testing.T) {
	s := &Meter{Prices: plan.OnePrice(&plan.Price{Input: 1000, Output: 1000}), Budget: new(0.3)}
	first, err := s.Reserve("m", 400) // estimated at $0.20
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.Reserve("m", 400); err == nil {
		t.Error("a budget of $0.30 allowed two requests of $0.20")
	}
	s.Settle(first, nil)
	if _, err := s.Reserve("m", 400); err != nil {
		t.Errorf("after the first request was released: %v", err)
	}
}
