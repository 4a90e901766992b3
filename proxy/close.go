package proxy

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/tape"
)

// An Outcome is how the work that used a proxy ended.
type Outcome int

// The outcomes. Only Done lets [Options.Fresh] and [Options.Prune] replace a
// cassette; without those, whatever was recorded is saved.
const (
	Done Outcome = iota
	Interrupted
	Failed
)

// A Summary says what a run did.
type Summary struct {
	// How the requests were answered.
	Recorded, Replayed, Reused, Missed, Refused int
	// Failed counts those recorded that had an error status or were cut.
	Failed int
	// Removed counts the cassette's exchanges that Fresh or Prune dropped.
	Removed int
	// Saved is false if the cassette was left as it was.
	Saved bool
	// Recording is the cassette's content with all that the run changed, saved or not.
	Recording *cassettes.Recording
}

// Close waits for the exchanges in flight, cutting short those that have not
// ended, and saves the cassette if it has changed.
func (p *Proxy) Close(outcome Outcome) (Summary, error) {
	p.mu.Lock()
	p.close()
	p.mu.Unlock()
	p.inFlight.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	summary := p.summary
	if !p.options.Record {
		summary.Recording = p.tape.Recording()
		return summary, nil
	}
	p.transport.CloseIdleConnections()

	final := &tape.Tape{Name: p.tape.Name, Manifest: p.manifest, Entries: slices.Concat(p.tape.Entries, p.added)}
	final.Settle()
	replacing := p.options.Fresh || p.options.Prune
	if replacing {
		summary.Removed = p.prune(final)
	}
	if order := p.options.Order; order != nil {
		slices.SortStableFunc(final.Entries, func(a, b *tape.Entry) int {
			return cmp.Compare(order(a.Summary.Case, a.Summary.Rep), order(b.Summary.Case, b.Summary.Rep))
		})
	}
	final.DropIdleUpstreams()

	changed := summary.Removed > 0 || p.manifestChanged(final.Manifest, outcome) ||
		slices.ContainsFunc(final.Entries, func(e *tape.Entry) bool { return e.Unsaved })
	err := p.err
	if changed && len(final.Entries) > 0 && err == nil && (!replacing || outcome == Done) {
		err = p.journal.Save(final)
		summary.Saved = err == nil
	}
	summary.Recording = final.Recording()
	return summary, err
}

// manifestChanged reports whether the manifest is worth saving by itself. An
// upstream's new address is, only when it was approved for a plan.
func (p *Proxy) manifestChanged(now cassettes.Manifest, outcome Outcome) bool {
	was, o := p.tape.Manifest, p.options
	return !bytes.Equal(was.Plan, now.Plan) || outcome == Done && !tape.SameRules(was, now) ||
		o.Plan != nil && (o.Fresh || o.Prune) && !slices.Equal(was.Upstreams, now.Upstreams)
}

// Summary says what the run has done so far.
func (p *Proxy) Summary() Summary {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.summary
}

// prune drops what the run did not use, in the cases that it saw, and counts
// how much of that was in the cassette.
func (p *Proxy) prune(final *tape.Tape) (removed int) {
	seen := map[string]bool{}
	used := map[*tape.Entry]bool{}
	for _, e := range p.added {
		used[e] = true
	}
	for id, g := range p.index.groups {
		seen[id.caseID] = seen[id.caseID] || g.asked > 0
		answers := g.answers[:min(g.asked, len(g.answers))]
		if g.recalled && g.asked == 0 {
			if answers = g.answers; len(answers) == 0 {
				answers = g.shelved
			}
		}
		for _, e := range answers {
			used[e] = true
		}
	}
	// A superseded failure stays with the next answer to the same request.
	nextKept := map[identity]bool{}
	dropped := map[*tape.Entry]bool{}
	for _, e := range slices.Backward(final.Entries) {
		id := identityOf(e)
		keep := used[e] || !seen[e.Summary.Case] && p.options.Plan == nil || e.Summary.Superseded && nextKept[id]
		nextKept[id], dropped[e] = keep, !keep
		if !keep && !e.Fresh {
			removed++
		}
	}
	final.Entries = slices.DeleteFunc(final.Entries, func(e *tape.Entry) bool { return dropped[e] })
	return removed
}
