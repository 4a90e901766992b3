// Package proxy records HTTP traffic to LLM providers and replays it.
//
// A [Proxy] is both an [http.RoundTripper], for clients in this process, and an
// [http.Handler], for any other. Replaying, it never opens a connection, and a
// request that was not recorded gets a 422 that says how it differs from the
// nearest one that was. Recording, it answers what it can from the cassette and
// streams the rest from the provider.
//
// Call [Open], make requests, then call [Proxy.Close] to save. In tests, package
// proxytest does all three.
package proxy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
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
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// The limits on bodies, after decompression, unless [Options] raise them.
const (
	defaultMaxRequest  = 64 << 20
	defaultMaxResponse = 256 << 20
)

// Options say how a proxy behaves. The zero value replays.
type Options struct {
	// Record sends on whatever the cassette has no good answer for.
	Record bool
	// Upstreams are the base URLs to record from, each as URL or NAME=URL. The
	// default is OpenAI, Anthropic and Gemini, or wherever their SDKs' variables point.
	Upstreams []string
	// Fresh records again what the cassette has; Prune drops what the run did
	// not use. Both touch only the cases that the run sees.
	Fresh, Prune bool
	// Reuse holds other recordings to copy answers from.
	Reuse []Source

	// Ignore (JSONPath) and Mask (regular expressions) take values out of the
	// match, as well as those that the cassette names.
	Ignore, Mask []string
	// Redact holds regular expressions for secrets to keep out of the recording.
	Redact []string
	// Repeat gives a request's last answer again rather than running out.
	Repeat bool
	// Faults replays failures that were superseded.
	Faults bool
	// Speed replays at that multiple of the recorded pace; 0 is instant.
	Speed float64
	// MaxRequest and MaxResponse are in bytes, after decompression; 0 is 64 and 256 MiB.
	MaxRequest, MaxResponse int64

	// Plan replaces the manifest's. A run with a plan answers for the whole
	// cassette: Fresh and Prune keep only what it used or recalled.
	Plan json.RawMessage
	// Sealed encrypts the recording. A sealed recording stays so.
	Sealed bool
	// Order ranks tags, for the order in which exchanges are saved.
	Order func(caseID, rep string) int

	// RecordCommand is what a miss suggests running to record the request.
	RecordCommand string
	// Warn hears of misses, refusals and upstreams that have moved. It may be
	// called from many goroutines.
	Warn func(message string)
}

// A Proxy stands between clients and providers. It is safe for concurrent use.
type Proxy struct {
	options   Options
	journal   Journal
	tape      *tape.Tape
	manifest  cassettes.Manifest // the tape's, with what this run adds
	routes    []route
	rules     match.Rules
	redact    []*regexp.Regexp
	run       int
	transport *http.Transport
	reuse     []lender

	closing  context.Context
	close    context.CancelFunc
	inFlight sync.WaitGroup
	clock    atomic.Int64

	mu      sync.Mutex
	index   index
	added   []*tape.Entry
	summary Summary
	err     error
	stopped chan struct{}
}

// Open returns a proxy for the cassette at path, which is held in memory and
// written by [Proxy.Close]. When recording, it need not exist yet.
func Open(path string, o Options) (*Proxy, error) {
	open := tape.Open
	if o.Record {
		open = tape.OpenToRecord
	}
	t, err := open(path)
	if err != nil {
		return nil, err
	}
	return New(file{t}, o)
}

// New returns a proxy that plays source. To record, source must be a [Journal].
func New(source Source, o Options) (p *Proxy, err error) {
	o.MaxRequest, o.MaxResponse = cmp.Or(o.MaxRequest, defaultMaxRequest), cmp.Or(o.MaxResponse, defaultMaxResponse)
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	p = &Proxy{options: o, tape: source.Tape(), stopped: make(chan struct{})}
	if p.journal, _ = source.(Journal); o.Record && p.journal == nil {
		return nil, errors.New("proxy: recording needs a Journal")
	}
	if p.redact, err = scrub.Patterns(o.Redact); err != nil {
		return nil, err
	}
	p.manifest = p.tape.Manifest
	if err := p.checkRedaction(); err != nil {
		return nil, err
	}
	p.manifest.Ignore, p.manifest.Mask = union(p.manifest.Ignore, o.Ignore), union(p.manifest.Mask, o.Mask)
	p.manifest.Redacted = p.manifest.Redacted || o.Record && len(o.Redact) > 0
	p.manifest.Sealed = p.manifest.Sealed || o.Sealed
	if len(o.Plan) > 0 {
		p.manifest.Plan = bytes.Clone(o.Plan)
	}
	if p.rules, err = match.NewRules(p.manifest.Ignore, p.manifest.Mask); err != nil {
		return nil, err
	}
	if err := p.connect(); err != nil {
		return nil, err
	}
	if p.index, err = p.indexOf(p.tape, o.Fresh); err != nil {
		return nil, err
	}
	for _, other := range o.Reuse {
		if err := p.borrowFrom(other.Tape()); err != nil {
			return nil, err
		}
	}
	p.run = 1
	for _, e := range p.tape.Entries {
		if !e.Unsaved {
			p.run = max(p.run, e.Summary.Run+1)
		}
	}
	p.closing, p.close = context.WithCancel(context.Background())
	return p, nil
}

// checkRedaction keeps a recording from being redacted only in part.
func (p *Proxy) checkRedaction() error {
	name, redacting := p.tape.Name, len(p.redact) > 0
	switch {
	case !p.options.Record || p.manifest.Redacted == redacting:
	case !redacting:
		return fmt.Errorf("%s was recorded with --redact, and this run would put back what that took out; give the same --redact, or delete the cassette's line \"redacted: true\"", name)
	case len(p.tape.Entries) > 0:
		p.options.Warn(fmt.Sprintf("--redact does not change what %s already holds; `tooltape export %s %[2]s --redact REGEX` does", name, plain.Quote(name)))
	}
	return nil
}

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	if all = slices.Compact(all); len(all) == len(a) {
		return a
	}
	return all
}

// connect settles which upstreams the run serves.
func (p *Proxy) connect() (err error) {
	recorded := p.tape.Manifest.Upstreams
	served := recorded
	if p.options.Record || len(recorded) == 0 {
		if served, err = providers.Resolve(p.options.Upstreams, recorded); err != nil {
			return err
		}
	}
	if p.routes, err = routesOf(served); err != nil {
		return fmt.Errorf("%s: %w", p.tape.Name, err)
	}
	p.manifest.Upstreams = slices.Clone(served)
	for _, was := range recorded {
		i := slices.IndexFunc(served, func(u cassettes.Upstream) bool { return u.Name == was.Name })
		if i < 0 {
			p.manifest.Upstreams = append(p.manifest.Upstreams, was)
			p.options.Warn(fmt.Sprintf("%s also has recordings from %s, which this run does not serve; add --upstream %s=%[2]s to use them", p.tape.Name, was.URL, was.Name))
		} else if served[i].URL != was.URL && p.options.Plan == nil {
			effect := "its answers still count (--fresh records them again)"
			if providers.BasePath(served[i]) != providers.BasePath(was) {
				effect = "requests under the new path do not match the old ones"
			}
			p.options.Warn(fmt.Sprintf("%s was recorded from %s and the upstream is now %s; %s", p.tape.Name, was.URL, served[i].URL, effect))
		}
	}
	if p.options.Record {
		p.transport = newTransport()
	}
	return nil
}

// Upstreams returns the upstreams that the proxy serves.
func (p *Proxy) Upstreams() []cassettes.Upstream {
	return slices.Clone(p.manifest.Upstreams[:len(p.routes)])
}

// Err returns the error that stopped the proxy from recording, if any. From
// then on it sends nothing, since the answers could not be kept.
func (p *Proxy) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}

// Stopped is closed when [Proxy.Err] is set.
func (p *Proxy) Stopped() <-chan struct{} { return p.stopped }

func (p *Proxy) stop(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err == nil {
		p.err = err
		close(p.stopped)
	}
}
