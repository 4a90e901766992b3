package runner

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// Guesses that serve until a provider has reported some usage.
const (
	bytesPerToken    = 4
	tokensPerAnswer  = 100
	turnsPerSuiteRow = 2
)

// A meter counts what a run pays for, and holds it to its budget.
type meter struct {
	price  *plan.Price
	budget *float64

	mu sync.Mutex
	// A sample of answers, recorded or new, from which estimates are made.
	sampled, sampleBytes int
	sample               wire.Usage

	sent     int
	guessed  int // of those sent, the answers that came with no usage
	paid     wire.Usage
	reserved float64 // for requests in flight
}

// observe learns from the answer to a request of size bytes.
func (m *meter) observe(size int, u wire.Usage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if u.Prompt > 0 {
		m.sampled++
		m.sampleBytes += size
		m.sample.Add(u)
	}
}

// estimate guesses the usage of a request of size bytes, with nothing cached.
func (m *meter) estimate(size int) wire.Usage {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sampled == 0 {
		return wire.Usage{Prompt: size / bytesPerToken, Completion: tokensPerAnswer}
	}
	return wire.Usage{
		Prompt:     int(float64(size) * float64(m.sample.Prompt) / float64(m.sampleBytes)),
		Completion: m.sample.Completion / m.sampled,
	}
}

// reserve sets aside the likely cost of a request, if the budget has room for
// it. The function that it returns settles the account, with nil if the
// request turned out to be recorded.
func (m *meter) reserve(size int) (settle func(*wire.Turn), err error) {
	price := cmp.Or(m.price, new(plan.Price))
	guess := m.estimate(size)
	cost := price.Cost(guess)

	m.mu.Lock()
	defer m.mu.Unlock()
	if m.budget != nil && price.Cost(m.paid)+m.reserved+cost > *m.budget {
		return nil, exitcode.Unfinished("the next request would go over the --budget of %s", plain.Money(*m.budget))
	}
	m.reserved += cost
	return func(t *wire.Turn) {
		if t != nil {
			m.observe(size, t.Usage)
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		m.reserved -= cost
		if t == nil {
			return
		}
		m.sent++
		if t.Usage.Prompt == 0 && t.Failure() == "" {
			m.guessed++
			m.paid.Add(guess) // or a provider that reports no usage would have no limit
		} else {
			m.paid.Add(t.Usage)
		}
	}, nil
}

// spent returns the number of requests sent, and their tokens and cost in words.
func (m *meter) spent() (int, string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	text := plain.Count(m.paid.Prompt+m.paid.Completion, "token")
	about := ""
	if m.guessed > 0 {
		about = "about "
	}
	if m.price != nil {
		text += ", " + about + plain.Money(m.price.Cost(m.paid))
	}
	return m.sent, about + text
}

// caveat is a sentence to follow [meter.spent], if that rests on guesses.
func (m *meter) caveat() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.guessed == 0 {
		return ""
	}
	return fmt.Sprintf(" That is an estimate: the provider reported no usage for %s.", plain.Count(m.guessed, "answer"))
}
