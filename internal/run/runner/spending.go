package runner

import (
	"fmt"
	"sync"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// These guesses are used until the provider has reported some token usage.
const (
	bytesPerToken   = 4
	tokensPerAnswer = 100
)

// A usageSample adds up the token usage of some answers and the length of their
// requests. It is used to estimate the usage of other requests.
type usageSample struct {
	answers, requestBytes int
	usage                 wire.Usage
}

// sampleOf returns the sample of one answer. It is empty if the provider
// reported no usage.
func sampleOf(requestBytes int, usage wire.Usage) usageSample {
	if usage.Prompt <= 0 {
		return usageSample{}
	}
	return usageSample{answers: 1, requestBytes: requestBytes, usage: usage}
}

func (s *usageSample) add(other usageSample) {
	s.answers += other.answers
	s.requestBytes += other.requestBytes
	s.usage.Add(other.usage)
}

// estimate guesses the usage of a request, assuming that no tokens are cached.
func (s *usageSample) estimate(requestBytes int) wire.Usage {
	if s.answers == 0 {
		return wire.Usage{Prompt: requestBytes / bytesPerToken, Completion: tokensPerAnswer}
	}
	return wire.Usage{
		Prompt:     int(float64(requestBytes) * float64(s.usage.Prompt) / float64(s.requestBytes)),
		Completion: s.usage.Completion / s.answers,
	}
}

// spending counts what a run pays for, and keeps it within its budget. It is
// safe for concurrent use.
type spending struct {
	price  *plan.Price // nil if unknown
	budget *float64    // nil for no limit; a budget needs a price

	mu       sync.Mutex
	sample   usageSample
	requests int
	paid     wire.Usage
	// unreported counts the answers that came without usage. paid includes an
	// estimate for each, or else the budget would never stop such a run.
	unreported int
	// reserved is the estimated cost of the requests in flight.
	reserved float64
}

// A reservation is the part of the budget that is set aside for one request.
type reservation struct {
	requestBytes int
	estimate     wire.Usage
	cost         float64
}

// reserve sets aside the estimated cost of a request, or returns an error if
// that would exceed the budget. The caller must then call settle.
func (s *spending) reserve(requestBytes int) (reservation, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := reservation{requestBytes: requestBytes, estimate: s.sample.estimate(requestBytes)}
	if s.budget == nil {
		return r, nil
	}
	r.cost = s.price.Cost(r.estimate)
	if s.price.Cost(s.paid)+s.reserved+r.cost > *s.budget {
		return r, exitcode.Unfinished("the next request would go over the --budget of %s", plain.Money(*s.budget))
	}
	s.reserved += r.cost
	return r, nil
}

// settle replaces a reservation with what the request really used. The outcome
// is nil if the request was not sent to the provider.
func (s *spending) settle(r reservation, got *modelcall.Outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reserved -= r.cost
	if got == nil {
		return
	}
	s.requests++
	usage := got.Turn.Usage
	s.sample.add(sampleOf(r.requestBytes, usage))
	if usage.Prompt == 0 && got.Answered() {
		s.unreported++
		usage = r.estimate
	}
	s.paid.Add(usage)
}

// total returns the tokens and the cost so far, such as "500 tokens, $0.50".
func (s *spending) total() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	about := ""
	if s.unreported > 0 {
		about = "about "
	}
	text := about + plain.Count(s.paid.Prompt+s.paid.Completion, "token")
	if s.price != nil {
		text += ", " + about + plain.Money(s.price.Cost(s.paid))
	}
	return text
}

// summary says what was sent and what it cost. Call it only when no request is
// in flight.
func (s *spending) summary() string {
	text := fmt.Sprintf("Sent %s (%s).", plain.Count(s.requests, "request"), s.total())
	if s.unreported > 0 {
		text += fmt.Sprintf(" That is an estimate: the provider reported no usage for %s.", plain.Count(s.unreported, "answer"))
	}
	return text
}
