package proxy

import (
	"net/http"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/proxy/internal/keep"
)

// An Outcome is how the work that used a proxy ended.
type Outcome int

// A run with [Options.Fresh] or [Options.Prune] replaces the cassette only if it
// is Done. Any other run saves what it recorded, whatever its outcome.
const (
	Done Outcome = iota
	Interrupted
	Failed
)

// A Summary says what a run did.
type Summary struct {
	// These count the requests by how they were answered. Refused counts those
	// that were over a limit or unsupported, and those on which the proxy itself failed.
	Recorded, Replayed, Reused, Missed, Refused int
	// Failed counts the recorded exchanges that had an error status or were cut short.
	Failed int
	// Removed counts the cassette's exchanges that Fresh or Prune dropped.
	Removed int
	// Saved is false if the cassette was left as it was.
	Saved bool
	// Recording is the cassette's content with the run's changes, even if they were not saved.
	Recording *cassettes.Recording
}

// Summary says what the run has done so far.
func (p *Proxy) Summary() Summary {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.summary
}

// count adds one to a counter of p.summary.
func (p *Proxy) count(counter *int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	*counter++
}

// Close ends the run, and saves the cassette if it has changed. An exchange that
// is still in flight is cut short and recorded as such.
func (p *Proxy) Close(outcome Outcome) (Summary, error) {
	p.mu.Lock()
	p.close()
	p.mu.Unlock()
	p.inFlight.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	summary, err := p.summary, p.err
	if !p.options.Record {
		summary.Recording = p.tape.Recording()
		return summary, nil
	}
	if own, ok := p.transport.(*http.Transport); ok { // a caller's transport may have other users
		own.CloseIdleConnections()
	}

	result := keep.Apply(p.tape, keep.Run{
		Policy: p.options.policy(), Manifest: p.manifest, Order: p.options.Order,
		Requests: p.requests, Asks: p.asks, Added: p.added, Succeeded: outcome == Done,
	})
	if result.Save && err == nil {
		err = p.journal.Save(result.Tape)
		summary.Saved = err == nil
	}
	summary.Removed, summary.Recording = result.Removed, result.Tape.Recording()
	return summary, err
}
