// Package proxy records HTTP traffic to LLM providers and replays it.
//
// A [Proxy] is both an [http.RoundTripper], for clients in this process, and an
// [http.Handler], for any other client. When it replays, it never opens a
// connection, and a request that was not recorded gets a 422 that says how it
// differs from the nearest recorded one. When it records, it answers what it can
// from the cassette and streams the rest from the provider.
//
// Call [Open], make requests, then call [Proxy.Close] to save. In tests, package
// proxytest does all three.
package proxy

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/proxy/internal/keep"
	"github.com/tooltape/tooltape/proxy/internal/miss"
)

// A Proxy stands between clients and providers. It is safe for concurrent use.
type Proxy struct {
	// These fields do not change after New.
	options   Options
	journal   Journal
	tape      *tape.Tape
	manifest  cassettes.Manifest // the tape's manifest with what this run adds
	routes    []route
	rules     match.Rules
	redact    []*regexp.Regexp
	run       int // the run number that new exchanges get
	transport http.RoundTripper
	recorded  map[tape.RequestID]keep.Group
	byRawKey  map[match.Key]*tape.Entry
	reuse     []otherRecording
	mcp       *mcpState

	gate modelcall.Gate // nil unless setGate was called
	// recordedNames holds the upstream of each exchange in the tape.
	recordedNames map[string]bool

	missIndex miss.Index

	closing  context.Context // done once Close is called
	close    context.CancelFunc
	inFlight sync.WaitGroup // the exchanges that Close has to wait for
	clock    atomic.Int64
	stopped  chan struct{}

	mu       sync.Mutex // guards the fields below
	requests map[tape.RequestID]keep.Use
	attempts map[tape.RequestID][]attempt // this run's exchanges that a retry may still supersede
	asks     []keep.Ask                   // empty unless recording
	added    []*tape.Entry
	summary  Summary
	err      error
}

// Open returns a proxy for the cassette at path. The proxy holds the recording in
// memory until [Proxy.Close] writes it. To record, the cassette need not exist yet.
func Open(path string, o Options) (*Proxy, error) {
	open := tape.Open
	if o.Record {
		open = tape.OpenToRecord
	}
	t, err := open(path)
	if err != nil {
		return nil, err
	}
	return New(fileJournal{t}, o)
}

// New returns a proxy that replays source. To record, source must be a [Journal].
func New(source Source, o Options) (p *Proxy, err error) {
	o.MaxRequest = cmp.Or(o.MaxRequest, defaultMaxRequest)
	o.MaxResponse = cmp.Or(o.MaxResponse, defaultMaxResponse)
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	journal, canRecord := source.(Journal)
	if o.Record && !canRecord {
		return nil, errors.New("proxy: to record, the source must be a Journal, such as a take from store.Store.Begin")
	}
	t := source.Tape()
	p = &Proxy{
		options: o, journal: journal, tape: t, manifest: manifestFor(t.Manifest, o), run: 1,
		stopped:  make(chan struct{}),
		mcp:      newMCPState(),
		byRawKey: make(map[match.Key]*tape.Entry, len(t.Entries)),
		requests: map[tape.RequestID]keep.Use{},
		attempts: map[tape.RequestID][]attempt{},
	}
	p.transport = transportFor(o)
	if p.redact, err = scrub.Patterns(o.Redact); err != nil {
		return nil, err
	}
	if err := p.checkRedaction(); err != nil {
		return nil, err
	}
	if p.rules, err = match.NewRules(p.manifest.Ignore, p.manifest.Mask); err != nil {
		return nil, err
	}
	if err := p.chooseUpstreams(); err != nil {
		return nil, err
	}
	if p.recorded, err = p.index(t, o.policy()); err != nil {
		return nil, err
	}
	for _, other := range o.Reuse {
		if err := p.addReusable(other.Tape()); err != nil {
			return nil, err
		}
	}
	for _, e := range t.Entries {
		p.byRawKey[e.RawKey] = e
		if !t.Unsaved[e] { // a run that resumes an interrupted one shares its number
			p.run = max(p.run, e.Summary.Run+1)
		}
	}
	p.closing, p.close = context.WithCancel(context.Background())
	return p, nil
}

// manifestFor returns a recording's manifest with the settings of a run added.
func manifestFor(m cassettes.Manifest, o Options) cassettes.Manifest {
	m.Ignore, m.Mask = union(m.Ignore, o.Ignore), union(m.Mask, o.Mask)
	m.Via, m.Hosts = cmp.Or(o.Via, m.Via), union(m.Hosts, o.Hosts)
	m.Redacted = m.Redacted || o.Record && len(o.Redact) > 0
	m.Sealed = m.Sealed || o.Sealed
	if len(o.Plan) > 0 {
		m.Plan = bytes.Clone(o.Plan)
	}
	return m
}

// union returns the rules of both lists, sorted. If extra adds nothing, it
// returns recorded in its own order, so that the cassette does not change.
func union(recorded, extra []string) []string {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(recorded, extra))))
	if len(all) == len(recorded) {
		return recorded
	}
	return all
}

// checkRedaction keeps a recording from being redacted only in part.
func (p *Proxy) checkRedaction() error {
	name, wasRedacted, redacting := p.tape.Name, p.tape.Manifest.Redacted, len(p.redact) > 0
	if p.options.Record && wasRedacted && !redacting {
		err := fmt.Errorf("%s was recorded with redact patterns and this run has none, so it would save the secrets that they removed", name)
		return exitcode.WithHint(err, `give the same --redact, or delete the cassette's line "redacted: true"`)
	}
	if p.options.Record && redacting && !wasRedacted && len(p.tape.Entries) > 0 {
		p.options.Warn(fmt.Sprintf("redact patterns do not change what %s already holds; `tooltape export %s %[2]s --redact REGEX` does", name, plain.Quote(name)))
	}
	return nil
}

// index groups a tape's exchanges by request, under this run's match rules.
func (p *Proxy) index(t *tape.Tape, policy keep.Policy) (groups map[tape.RequestID]keep.Group, err error) {
	if !tape.SameRules(t.Manifest, p.manifest) {
		err = t.Rekey(p.manifest)
	}
	if err == nil {
		err = p.indexMCP(t)
	}
	return keep.Answers(t, policy), err
}

// Err returns the error that stopped the proxy from recording, if any. After such
// an error the proxy sends nothing more, because it could not keep the answers.
func (p *Proxy) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}

// Stopped returns a channel that is closed when [Proxy.Err] is set.
func (p *Proxy) Stopped() <-chan struct{} { return p.stopped }

func (p *Proxy) stop(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err == nil {
		p.err = err
		close(p.stopped)
	}
}
