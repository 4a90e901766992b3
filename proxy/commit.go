package proxy

import (
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/tape"
)

// An attempt is a recorded outcome that a later one may supersede.
type attempt struct {
	entry   *tape.Entry
	failure string // known only for an earlier run's
	ended   int    // by Proxy.tick
}

// failureOf describes a failure well enough to tell it from another. It returns
// "" for a response that should be replayed and not sent again.
func (p *Proxy) failureOf(e *cassettes.Exchange) string {
	outcome := modelcall.Classify(e)
	// A recorded program follows a redirect, so the redirect has to replay. A
	// sweep or suite does not follow it, so that row still needs its answer.
	followed := outcome.Kind == modelcall.Redirect && p.options.Plan == nil
	if outcome.Answered() || followed {
		return ""
	}
	if e.Response.Cut != "" { // the error's text would hold port numbers, which vary
		return fmt.Sprint(e.Response.Status, e.Response.Cut)
	}
	return fmt.Sprint(e.Response.Status, outcome.Turn.Error)
}

// tick orders the starts and ends of exchanges.
func (p *Proxy) tick() int { return int(p.clock.Add(1)) }

// commit makes an exchange durable. It is the retry of earlier, if that has an
// entry, and began at the given tick.
func (p *Proxy) commit(r *request, e *cassettes.Exchange, earlier attempt, began int, counter *int) error {
	e.Run = p.run
	if earlier.entry == nil {
		earlier = p.claimFailure(r, began)
	}
	outcome := earlier
	if earlier.failure == "" || p.failureOf(e) != earlier.failure {
		entry := p.tape.Codec.Pack(e, r.keys)
		entry.Unsaved, entry.Fresh, entry.Supersedes = true, p.options.Fresh, earlier.entry
		outcome = attempt{entry: entry}
		if err := p.journal.Append(&p.manifest, entry); err != nil {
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
	if outcome.entry != earlier.entry {
		p.added = append(p.added, outcome.entry)
	}
	outcome.ended = p.tick()
	g := p.index.group(r.identity())
	g.attempts = append(g.attempts, outcome)
	return nil
}

// claimFailure finds the failure in this run that a request is the retry of.
// Attempts are judged only now, since most requests are never repeated.
func (p *Proxy) claimFailure(r *request, began int) attempt {
	for {
		p.mu.Lock()
		g := p.index.group(r.identity())
		// A client that timed out retries before the proxy has seen it go.
		i := slices.IndexFunc(g.attempts, func(a attempt) bool {
			return a.ended < began || a.entry.Summary.Response.Cut == cassettes.CutByClient
		})
		if i < 0 {
			p.mu.Unlock()
			return attempt{}
		}
		claimed := g.attempts[i]
		g.attempts = slices.Delete(g.attempts, i, i+1)
		p.mu.Unlock()
		if e, err := claimed.entry.Exchange(); err == nil && modelcall.Classify(e).Retryable {
			return claimed
		}
	}
}
