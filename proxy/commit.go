package proxy

import (
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/tape"
)

// An attempt is a recorded exchange that a retry may supersede.
type attempt struct {
	entry   *tape.Entry
	failure string // from failureOf; set only if an earlier run recorded the entry
	ended   int    // the tick at which the exchange ended
}

// tokenRemoved marks an OAuth server's answer, whose token is not in the cassette. A
// program that is being recorded needs a real one, so the request is sent again.
// Whatever comes back, the cassette keeps the answer that it has.
const tokenRemoved = "token removed"

// failureOf describes a failure well enough to tell it from another. It returns
// "" for a response that should be replayed and not sent again.
func (p *Proxy) failureOf(e *cassettes.Exchange) string {
	if scrub.GaveToken(e.Response.Body) {
		return tokenRemoved
	}
	outcome := modelcall.Classify(e)
	// A recorded program follows a redirect, so the redirect has to replay. A
	// sweep or an eval does not follow it, so that row still needs its answer.
	followed := outcome.Kind == modelcall.Redirect && !p.options.planned()
	if outcome.Answered() || followed {
		return ""
	}
	if e.Response.Cut != "" { // the error's text would hold port numbers, which vary
		return fmt.Sprint(e.Response.Status, e.Response.Cut)
	}
	return fmt.Sprint(e.Response.Status, outcome.Turn.Error)
}

// retryable reports whether an entry is a failure that an SDK would send again.
func retryable(entry *tape.Entry) bool {
	e, err := entry.Exchange()
	return err == nil && modelcall.Classify(e).Retryable
}

// tick returns a higher number at each call. Comparing ticks tells whether one
// exchange ended before another began.
func (p *Proxy) tick() int { return int(p.clock.Add(1)) }

// commit writes an exchange to the journal and adds one to counter. The exchange
// began at the tick began. If it retries a failure in the cassette, that is earlier.
func (p *Proxy) commit(r *request, e *cassettes.Exchange, earlier attempt, began int, counter *int) error {
	e.Run = p.run
	if earlier.entry == nil {
		earlier = p.retriedFailure(r, began)
	}
	// The same failure as in the cassette is not recorded a second time, so a
	// test that expects an error leaves its cassette unchanged.
	isNew := earlier.failure == "" || earlier.failure != tokenRemoved && p.failureOf(e) != earlier.failure
	latest := earlier
	if isNew {
		latest = attempt{entry: p.tape.Codec.Pack(e, r.keys)}
		latest.entry.Supersedes = earlier.entry
		if err := p.journal.Append(&p.manifest, latest.entry); err != nil {
			p.stop(err)
			return err
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	*counter++
	if e.Response.Status >= 400 || e.Response.Cut != "" {
		p.summary.Failed++
	}
	if isNew {
		p.added = append(p.added, latest.entry)
		p.asks[r.ask].Added = latest.entry
	}
	latest.ended = p.tick()
	p.attempts[r.id] = append(p.attempts[r.id], latest)
	return nil
}

// retriedFailure returns the failure in this run that r retries, or the zero
// attempt. Attempts are decoded only here, because most requests are never repeated.
func (p *Proxy) retriedFailure(r *request, began int) attempt {
	for {
		earlier := p.popAttempt(r.id, began)
		if earlier.entry == nil || retryable(earlier.entry) {
			return earlier
		}
	}
}

// popAttempt removes and returns the first attempt at a request that the client
// was finished with at the tick began. It returns the zero attempt if there is none.
func (p *Proxy) popAttempt(id tape.RequestID, began int) attempt {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, a := range p.attempts[id] {
		// A client that times out may retry before the proxy notices that it left.
		if a.ended < began || a.entry.Summary.Response.Cut == cassettes.CutByClient {
			p.attempts[id] = slices.Delete(p.attempts[id], i, i+1)
			return a
		}
	}
	return attempt{}
}
