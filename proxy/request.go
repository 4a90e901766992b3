package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/contentenc"
	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/tape"
)

// A request is what a client sent, twice over: the original goes to the
// provider, and the scrubbed copy is matched and recorded.
type request struct {
	*http.Request
	address  *url.URL
	original []byte

	scrubber *scrub.Scrubber
	scrubbed match.Request
	tag      tag
	keys     tape.Keys
}

// A refusal is a request that the proxy will not take.
type refusal struct {
	status int
	reason string
}

func (r *refusal) Error() string { return r.reason }

// receive reads all of the body before anything is sent on: a server that
// starts its answer early would otherwise cut the request short.
func (p *Proxy) receive(route route, r *http.Request, into *bytes.Buffer) (*request, error) {
	if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") || r.Method == http.MethodConnect {
		return nil, &refusal{http.StatusBadRequest, "WebSockets and CONNECT tunnels cannot be recorded; use the provider's HTTP API, with the proxy as its base URL"}
	}
	req := &request{Request: r, address: route.address(r.URL, r.Header)}
	var err error
	if r.Body != nil {
		if req.original, err = p.readBody(into, r.Body, r.ContentLength); err != nil {
			return nil, err
		}
	}
	body := req.original
	if coding := r.Header.Get("Content-Encoding"); coding != "" && len(body) > 0 {
		if body, err = p.decodeBody(coding, body); err != nil {
			return nil, err
		}
	}
	s := scrub.New(req.address, r.Header, p.redact)
	req.scrubber = s
	req.scrubbed = match.Request{Method: r.Method, URL: s.URL(req.address), ContentType: r.Header.Get("Content-Type"), Body: s.Body(body)}
	req.tag = tag{route.name, s.Text(r.Header.Get(cassettes.CaseHeader)), s.Text(r.Header.Get(cassettes.RepHeader))}

	raw := match.RawKey(req.scrubbed)
	p.mu.Lock()
	known := p.index.byRawKey[raw]
	p.mu.Unlock()
	if known != nil {
		req.keys = known.Keys
		return req, nil
	}
	if match.TooDeep(body) {
		return nil, &refusal{http.StatusBadRequest, "the request's JSON nests deeper than the limit of 1,000 levels"}
	}
	req.keys.RawKey = raw
	req.keys.Key, req.keys.Size = p.rules.Key(req.scrubbed)
	return req, nil
}

func (p *Proxy) readBody(body *bytes.Buffer, r io.Reader, length int64) ([]byte, error) {
	limit := p.options.MaxRequest
	if length <= limit {
		body.Reset()
		body.Grow(int(max(length, 0)) + bytes.MinRead)
		if _, err := body.ReadFrom(io.LimitReader(r, limit+1)); err != nil || int64(body.Len()) <= limit {
			return body.Bytes(), err
		}
	}
	return nil, &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is over the limit of %s; --max-request raises it", size(limit))}
}

func (p *Proxy) decodeBody(coding string, body []byte) ([]byte, error) {
	decoder, err := contentenc.NewReader(coding, bytes.NewReader(body))
	if err == nil {
		defer decoder.Close()
		body, err = p.readBody(new(bytes.Buffer), decoder, 0)
	}
	if _, refused := errors.AsType[*refusal](err); err != nil && !refused {
		err = &refusal{http.StatusBadRequest, fmt.Sprintf("the request's body cannot be decoded as its Content-Encoding says: %v", err)}
	}
	return body, err
}

func size(n int64) string {
	if n%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d bytes", n)
}

// exchange returns the request as it is recorded, with its response.
func (r *request) exchange(response cassettes.Response) *cassettes.Exchange {
	return &cassettes.Exchange{
		Request: cassettes.Request{
			Method: r.Method, URL: r.scrubbed.URL.String(),
			Header: r.scrubber.RequestHeader(r.Header), Body: r.scrubbed.Body,
		},
		Response: response,
		Upstream: r.tag.upstream, Case: r.tag.caseID, Rep: r.tag.rep,
	}
}
