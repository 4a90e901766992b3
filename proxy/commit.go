package proxy

import (
	"fmt"
	"net/http"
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

// failureOf describes a failure well enough to tell it from another, and is
// empty for an answer.
func failureOf(e *cassettes.Exchange) string {
	dialect, turn := modelcall.Of(e)
	status, cut := e.Response.Status, e.Response.Cut
	if dialect != "" && turn.Failure() == "" || dialect == "" && status < 400 && cut == "" || status/100 == 3 {
		return ""
	}
	if cut != "" { // its reason holds port numbers and the like
		return fmt.Sprint(status, cut)
	}
	return fmt.Sprint(status, turn.Error)
}

// retryable reports whether e is a failure that the SDKs, or a careful caller,
// would send again.
func retryable(e *cassettes.Exchange) bool {
	status := e.Response.Status
	worthIt := status < 400 || status >= 500 || slices.Contains([]int{http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}, status)
	if advice := e.Response.Header.Get("X-Should-Retry"); advice != "" {
		worthIt = advice == "true"
	}
	return worthIt && failureOf(e) != ""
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
	if earlier.failure == "" || failureOf(e) != earlier.failure {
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
		if e, err := claimed.entry.Exchange(); err == nil && retryable(e) {
			return claimed
		}
	}
}
