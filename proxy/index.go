package proxy

import (
	"fmt"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/tape"
)

// A tag says whose a request is. Requests share answers only under one tag.
type tag struct{ upstream, caseID, rep string }

type identity struct {
	tag
	key match.Key
}

func identityOf(e *tape.Entry) identity {
	return identity{tag{e.Summary.Upstream, e.Summary.Case, e.Summary.Rep}, e.Key}
}

func (r *request) identity() identity { return identity{r.tag, r.keys.Key} }

// A group is everything recorded for one request.
type group struct {
	// answers are given out in order, once each.
	answers []*tape.Entry
	// shelved are the cassette's own answers while it is being recorded afresh.
	shelved []*tape.Entry
	// skipped counts the superseded failures that are not among the answers.
	skipped int
	asked   int
	// recalled keeps the group through pruning.
	recalled bool
	// attempts are this run's outcomes that a retry may yet supersede.
	attempts []attempt
}

type index struct {
	groups   map[identity]*group
	byRawKey map[match.Key]*tape.Entry
}

func (x index) group(id identity) *group {
	g := x.groups[id]
	if g == nil {
		g = new(group)
		x.groups[id] = g
	}
	return g
}

func (p *Proxy) indexOf(t *tape.Tape, fresh bool) (index, error) {
	x := index{make(map[identity]*group, len(t.Entries)), make(map[match.Key]*tape.Entry, len(t.Entries))}
	if !tape.SameRules(t.Manifest, p.manifest) {
		if err := t.Rekey(p.rules); err != nil {
			return x, err
		}
	}
	for _, e := range t.Entries {
		x.byRawKey[e.RawKey] = e
		g := x.group(identityOf(e))
		switch {
		case e.Summary.Superseded && !p.options.Faults:
			g.skipped++
		case fresh && !e.Fresh:
			g.shelved = append(g.shelved, e)
		default:
			g.answers = append(g.answers, e)
		}
	}
	return x, nil
}

// take uses up the request's next answer, if it has one, and counts the request
// among those like it, from 0.
func (p *Proxy) take(r *request) (e *tape.Entry, nth int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	g := p.index.group(r.identity())
	nth = g.asked
	g.asked++
	switch {
	case nth < len(g.answers):
		e = g.answers[nth]
	case p.options.Record || len(g.answers) == 0:
	case p.options.Repeat || nth < len(g.answers)+g.skipped && g.endsInFailure():
		e = g.answers[len(g.answers)-1]
	}
	return e, nth
}

// endsInFailure reports whether the client ran out of retries when it was
// recorded. It will then retry as often in replay.
func (g *group) endsInFailure() bool {
	last, err := g.answers[len(g.answers)-1].Exchange()
	return err == nil && modelcall.Classify(last).Retryable
}

// A lender is another recording, whose answers can be copied.
type lender struct {
	index
	// only is the name of its upstream if it has just one, which then stands for any.
	only string
}

func (p *Proxy) borrowFrom(t *tape.Tape) error {
	if t.Manifest.Sealed && !p.manifest.Sealed {
		return fmt.Errorf("--reuse: %s is sealed, and its answers cannot be copied into a recording that is not", t.Name)
	}
	x, err := p.indexOf(t, false)
	l := lender{index: x}
	if len(t.Manifest.Upstreams) == 1 {
		l.only = t.Manifest.Upstreams[0].Name
	}
	p.reuse = append(p.reuse, l)
	return err
}

// borrow returns another recording's good answer to the nth such request, or nil.
func (p *Proxy) borrow(r *request, nth int) (*cassettes.Exchange, error) {
	for _, l := range p.reuse {
		id := r.identity()
		if l.only != "" {
			id.upstream = l.only
		}
		if g := l.groups[id]; g != nil && nth < len(g.answers) {
			e, err := g.answers[nth].Exchange()
			if err != nil || p.failureOf(e) == "" {
				return e, err
			}
		}
	}
	return nil, nil
}
