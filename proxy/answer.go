package proxy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/proxy/internal/keep"
	"github.com/tooltape/tooltape/proxy/internal/miss"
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

// answer is where every request arrives, from RoundTrip or from a handler.
func (p *Proxy) answer(route route, incoming *http.Request) (*http.Response, error) {
	buffer := requestBuffers.Get().(*bytes.Buffer)
	answerFrom := p.record
	if !p.options.Record {
		answerFrom = p.replayOrMiss
		defer requestBuffers.Put(buffer) // only recording needs the body after this returns
	}
	r, err := p.receive(route, incoming, buffer)
	if refused, ok := errors.AsType[*refusal](err); ok {
		p.refuse("refused a request: " + refused.reason)
		return respond(incoming, "refused", errorResponse(refused.status, "tooltape_refused", refused.reason)), nil
	}
	if err != nil {
		return nil, err // the client did not send the whole request
	}
	var response *http.Response
	if r.mcp != nil {
		response, err = p.answerMCP(r)
	} else {
		response, err = answerFrom(r, p.countRequest(r))
	}
	// Close reports the error that stopped the recording, so it is not repeated
	// for each request.
	if err != nil && err != errClosed && p.Err() == nil {
		p.refuseAfterFailure(err)
	}
	return response, err
}

// refuse counts a request that got no proper answer, which fails the run, and says why.
func (p *Proxy) refuse(why string) {
	p.count(&p.summary.Refused)
	p.options.Warn(why)
}

// refuseAfterFailure reports an error or a panic in the proxy itself. The client
// gets an error too, but a program may swallow that and exit 0.
func (p *Proxy) refuseAfterFailure(cause any) {
	p.refuse(fmt.Sprint("the proxy failed to answer a request: ", cause))
}

// countRequest notes that the run made r, and returns how many identical
// requests came before it.
func (p *Proxy) countRequest(r *request) (nth int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	use := p.requests[r.id]
	use.Asked++
	p.requests[r.id] = use
	if p.options.Record {
		r.ask = len(p.asks)
		p.asks = append(p.asks, keep.Ask{ID: r.id})
	}
	return use.Asked - 1
}

// replayOrMiss answers the nth identical request from the cassette alone.
func (p *Proxy) replayOrMiss(r *request, nth int) (*http.Response, error) {
	group := p.recorded[r.id]
	if len(group.Answers) == 0 {
		return p.miss(r, nth)
	}
	e := group.Answers[min(nth, len(group.Answers)-1)]
	if nth >= len(group.Answers) && !p.options.Repeat {
		// If the last answer is a failure, the client ran out of retries while it
		// was recorded. It retries as often now, and gets that failure each time.
		retrying := nth < len(group.Answers)+group.Superseded && retryable(e)
		if !retrying {
			return p.miss(r, nth)
		}
	}
	response, err := e.Response()
	if err != nil {
		return nil, err
	}
	return p.replay(r, e.Summary.Request.URL, response)
}

// miss tells the client and the user why the cassette cannot answer r.
func (p *Proxy) miss(r *request, nth int) (*http.Response, error) {
	group := p.recorded[r.id]
	message, err := miss.Miss{
		Tape: p.tape, Index: &p.missIndex, Rules: p.rules, RecordCommand: p.options.RecordCommand,
		Request: r.scrubbed, ID: r.id, Size: r.keys.Size,
		Nth: nth, Answers: len(group.Answers) + len(group.Stale), Superseded: group.Superseded,
		LacksRedact: p.manifest.Redacted && len(p.redact) == 0,
	}.Explain()
	if err != nil {
		return nil, err
	}
	message = r.scrubber.Text(message) // the suggested command may contain the API key
	p.count(&p.summary.Missed)
	p.options.Warn(message)
	return respond(r.Request, "miss", errorResponse(http.StatusUnprocessableEntity, "tooltape_miss", message)), nil
}

// record answers the nth identical request from the cassette, or else from a
// reused recording, or else from the provider. A recorded failure is no answer,
// so that request is sent again.
func (p *Proxy) record(r *request, nth int) (*http.Response, error) {
	var earlier attempt
	if answers := p.recorded[r.id].Answers; nth < len(answers) {
		recorded, err := answers[nth].Exchange()
		if err != nil {
			return nil, err
		}
		earlier = attempt{entry: answers[nth], failure: p.failureOf(recorded)}
		if earlier.failure == "" {
			return p.replay(r, recorded.Request.URL, recorded.Response)
		}
	}
	reusable, err := p.reusableAnswer(r, nth)
	if err == nil {
		err = p.beginExchange()
	}
	if err != nil {
		return nil, err
	}
	if reusable == nil {
		return p.forwardIfAdmitted(r, earlier)
	}
	return p.copyAnswer(r, reusable, earlier)
}

var errClosed = errors.New("tooltape: the proxy is closed")

// beginExchange adds an exchange to p.inFlight, unless the proxy has stopped or
// closed. Whoever commits the exchange calls p.inFlight.Done.
func (p *Proxy) beginExchange() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err != nil {
		return p.err
	}
	if p.closing.Err() != nil {
		return errClosed
	}
	p.inFlight.Add(1)
	return nil
}

// Recall returns the exchange that would answer a request, or nil. It sends
// nothing, and does not use the answer up.
//
// Fresh and Prune keep a recalled exchange, unless the run goes on to make the
// request. Under [Options.Fresh], Recall also returns the cassette's old answers,
// with Superseded set to show that the request would be sent again.
func (p *Proxy) Recall(incoming *http.Request) (*cassettes.Exchange, error) {
	route, ok := p.routeFor(incoming.URL)
	if !ok {
		return nil, nil
	}
	r, err := p.receive(route, incoming, new(bytes.Buffer))
	if err != nil {
		return nil, err
	}
	var own *cassettes.Exchange
	group := p.recorded[r.id]
	if entries := slices.Concat(group.Answers, group.Stale); len(entries) > 0 {
		p.markRecalled(r.id)
		if own, err = entries[0].Exchange(); err != nil {
			return nil, err
		}
		own.Superseded = len(group.Answers) == 0
		if len(p.reuse) == 0 || p.failureOf(own) == "" {
			return own, nil
		}
	}
	reusable, err := p.reusableAnswer(r, 0)
	return cmp.Or(reusable, own), err
}

func (p *Proxy) markRecalled(id tape.RequestID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests[id] = keep.Use{Asked: p.requests[id].Asked, Recalled: true}
}
