package proxy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/tape"
)

// Headers on the proxy's responses. The first is recorded, replayed, miss or
// refused, and the second is a [cassettes.Cut].
const (
	sourceHeader = "X-Tooltape"
	cutHeader    = "X-Tooltape-Cut"
)

// RoundTrip answers a request that is addressed to one of the upstreams. A miss
// or an unreachable provider is a response, not an error.
func (p *Proxy) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer r.Body.Close()
	}
	route, ok := p.routeFor(r.URL)
	if !ok {
		return nil, fmt.Errorf("tooltape: %s://%s is not one of the proxy's upstreams", r.URL.Scheme, r.URL.Host)
	}
	return p.answer(route, r)
}

var requestBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (p *Proxy) answer(route route, incoming *http.Request) (*http.Response, error) {
	buffer := requestBuffers.Get().(*bytes.Buffer)
	if !p.options.Record { // a recording needs the request until its answer ends
		defer requestBuffers.Put(buffer)
	}
	r, err := p.receive(route, incoming, buffer)
	if refused, ok := errors.AsType[*refusal](err); ok {
		p.count(&p.summary.Refused)
		p.options.Warn("refused a request: " + refused.reason)
		return respond(incoming, "refused", ownError(refused.status, "tooltape_refused", refused.reason)), nil
	}
	if err != nil {
		return nil, err
	}
	e, nth := p.take(r)
	if p.options.Record {
		return p.record(r, e, nth)
	}
	if e == nil {
		return p.miss(r, nth)
	}
	response, err := e.Response()
	if err != nil {
		return nil, err
	}
	return p.replay(r, e.Summary.Request.URL, response)
}

// record pays for an answer only if no recording has a good one. A failure that
// the cassette holds is tried again.
func (p *Proxy) record(r *request, e *tape.Entry, nth int) (*http.Response, error) {
	var earlier attempt
	if e != nil {
		recorded, err := e.Exchange()
		if err != nil {
			return nil, err
		}
		if earlier = (attempt{entry: e, failure: p.failureOf(recorded)}); earlier.failure == "" {
			return p.replay(r, recorded.Request.URL, recorded.Response)
		}
	}
	if err := p.begin(); err != nil {
		return nil, err
	}
	borrowed, err := p.borrow(r, nth)
	if borrowed == nil && err == nil {
		return p.forward(r, earlier)
	}
	defer p.inFlight.Done()
	if err != nil {
		return nil, err
	}
	copied := borrowed.Response
	copied.Header, copied.Body = r.scrubber.ResponseHeader(copied.Header), r.scrubber.Answer(copied.Body)
	if err := p.commit(r, r.exchange(copied), earlier, p.tick(), &p.summary.Reused); err != nil {
		return nil, err
	}
	return p.play(r, borrowed.Request.URL, borrowed.Response)
}

// begin admits one more exchange, for Close to wait for.
func (p *Proxy) begin() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err != nil {
		return p.err
	}
	if p.closing.Err() != nil {
		return errors.New("tooltape: the proxy is closed")
	}
	p.inFlight.Add(1)
	return nil
}

func (p *Proxy) count(counter *int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	*counter++
}

// Recall returns the exchange that would answer r, or nil, without using it up
// or sending anything. What it returns is kept when the rest is pruned, unless
// it is then asked for afresh: under [Options.Fresh] the cassette's own answers
// are returned too, marked as superseded.
func (p *Proxy) Recall(incoming *http.Request) (*cassettes.Exchange, error) {
	route, ok := p.routeFor(incoming.URL)
	if !ok {
		return nil, nil
	}
	r, err := p.receive(route, incoming, new(bytes.Buffer))
	if err != nil {
		return nil, err
	}
	var answers []*tape.Entry
	p.mu.Lock()
	if g := p.index.groups[r.identity()]; g != nil {
		g.recalled, answers = true, slices.Concat(g.answers, g.shelved)
	}
	p.mu.Unlock()

	var own *cassettes.Exchange
	if len(answers) > 0 {
		if own, err = answers[0].Exchange(); err != nil {
			return nil, err
		}
		if own.Superseded = p.options.Fresh && !answers[0].Fresh; len(p.reuse) == 0 || p.failureOf(own) == "" {
			return own, nil
		}
	}
	if borrowed, err := p.borrow(r, 0); borrowed != nil || err != nil {
		return borrowed, err
	}
	return own, nil
}

// ownError is an answer of the proxy's own, in a shape whose message the
// OpenAI, Anthropic and Google SDKs all display.
func ownError(status int, kind, message string) cassettes.Response {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]any{"type": "error", "error": map[string]any{ // strings and numbers cannot fail
		"type": kind, "code": status, "message": "tooltape: " + message,
	}})
	header := http.Header{"Content-Type": {"application/json"}}
	if status != http.StatusBadGateway && status != http.StatusGatewayTimeout {
		header.Set("X-Should-Retry", "false")
	}
	return cassettes.Response{Status: status, Header: header, Body: body.Bytes()}
}

// respond turns a whole response into the client's.
func respond(r *http.Request, source string, response cassettes.Response) *http.Response {
	header := response.Header
	header[sourceHeader] = []string{source}
	if response.Cut != "" {
		header.Set(cutHeader, string(response.Cut))
	}
	return &http.Response{
		Status: strconv.Itoa(response.Status) + " " + http.StatusText(response.Status), StatusCode: response.Status,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Request: r,
		Header: header, Body: io.NopCloser(bytes.NewReader(response.Body)), ContentLength: int64(len(response.Body)),
	}
}
