// Package spending counts what a run pays for, and keeps it within its budget.
package spending

import (
	"errors"
	"fmt"
	"sync"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// ErrOverBudget matches the error with which a budget stops a run.
var ErrOverBudget = errors.New("the next request would go over the --budget")

// A Meter counts one run's requests, tokens and cost. It is safe for concurrent use.
type Meter struct {
	Prices plan.Prices
	Budget *float64 // nil for no limit; a budget needs a price for each model

	mu       sync.Mutex
	sample   Sample
	requests int
	tokens   wire.Usage
	cost     float64
	// priced and unpriced count the requests whose cost is known, and is not.
	priced, unpriced int
	// unreported counts the answers that came without usage. The totals include
	// an estimate for each, or else the budget would never stop such a run.
	unreported int
	// reserved is the estimated cost of the requests in flight.
	reserved float64
}

// Learn adds recorded answers to those from which the meter estimates requests.
func (m *Meter) Learn(s Sample) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sample.Add(s)
}

// A Reservation is the part of the budget that is set aside for one request.
type Reservation struct {
	model        string
	requestBytes int
	estimate     wire.Usage
	cost         float64
}

// Reserve sets aside the estimated cost of a request, or returns an error if
// that would exceed the budget. Unless it does, the caller must call Settle.
func (m *Meter) Reserve(model string, requestBytes int) (Reservation, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := Reservation{model: model, requestBytes: requestBytes, estimate: m.sample.Estimate(requestBytes)}
	if m.Budget == nil {
		return r, nil
	}
	r.cost, _ = m.Prices.Cost(model, "", r.estimate)
	if m.cost+m.reserved+r.cost > *m.Budget {
		return r, exitcode.Unfinished("%w of %s", ErrOverBudget, plain.Money(*m.Budget))
	}
	m.reserved += r.cost
	return r, nil
}

// Settle replaces a reservation with what the request really used. The outcome
// is nil if the request was not sent to the provider.
func (m *Meter) Settle(r Reservation, got *modelcall.Outcome) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.reserved -= r.cost
	if got == nil {
		return
	}
	m.requests++
	usage := got.Turn.Usage
	m.sample.Add(SampleOf(r.requestBytes, usage))
	// An answer that is cut off is paid for too, though its usage never arrives.
	wasBilled := got.Answered() || got.Turn.Unfinished
	if wasBilled && usage.Prompt == 0 && usage.Cost == nil {
		m.unreported++
		usage = r.estimate
	}
	m.tokens.Add(usage)
	cost, known := m.Prices.Cost(r.model, got.Turn.Model, usage)
	m.cost += cost
	if known {
		m.priced++
	} else if usage.Prompt > 0 {
		m.unpriced++
	}
}

// Total returns the tokens and the cost so far, such as "500 tokens, $0.50".
func (m *Meter) Total() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	about := ""
	if m.unreported > 0 {
		about = "about "
	}
	text := about + plain.Count(m.tokens.Prompt+m.tokens.Completion, "token")
	switch {
	case m.priced == 0:
		return text
	case m.unpriced > 0:
		return text + ", at least " + plain.Money(m.cost)
	}
	return text + ", " + about + plain.Money(m.cost)
}

// Summary says what was sent and what it cost. Call it only when no request is
// in flight.
func (m *Meter) Summary() string {
	text := fmt.Sprintf("Sent %s (%s).", plain.Count(m.requests, "request"), m.Total())
	if m.unreported > 0 {
		text += fmt.Sprintf(" That is an estimate: the provider reported no usage for %s.", plain.Count(m.unreported, "answer"))
	}
	if m.unpriced > 0 && m.Prices.Given() {
		text += fmt.Sprintf(" There is no price for the model of %s.", plain.Count(m.unpriced, "request"))
	}
	return text
}
