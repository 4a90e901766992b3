package runner

import (
	"testing"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/wire"
)

func TestSpentSaysWhenItGuesses(t *testing.T) {
	for want, usage := range map[string]wire.Usage{
		"500 tokens, $0.50": {Prompt: 450, Completion: 50},
		"about 200 tokens, about $0.20 That is an estimate: the provider reported no usage for 1 answer.": {},
	} {
		m := &meter{price: &plan.Price{Input: 1000, Output: 1000}}
		settle, err := m.reserve(400)
		if err != nil {
			t.Fatal(err)
		}
		settle(&wire.Turn{Usage: usage})
		if _, spent := m.spent(); spent+m.caveat() != want {
			t.Errorf("got %q and %q, want %q", spent, m.caveat(), want)
		}
	}
}
