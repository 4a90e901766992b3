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
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/wire"
)

// A request is what a client sent, in two forms. The original goes to the
// provider. The scrubbed copy, which has no secrets, is matched and recorded.
type request struct {
	*http.Request
	address  *url.URL // the provider's URL for the request
	original []byte   // the body as the client sent it

	scrubber *scrub.Scrubber
	scrubbed match.Request
	keys     tape.Keys
	id       tape.RequestID
	ask      int      // the request's index in Proxy.asks, once it has been counted
	mcp      *mcpCall // nil unless the request is for an MCP server
}

// A refusal says why the proxy does not accept a request.
type refusal struct {
	status int
	reason string
}

func (r *refusal) Error() string { return r.reason }

// receive reads, scrubs and identifies a request. It reads the whole body into
// buffer before anything is forwarded, because a provider that starts to answer
// early would otherwise cut the request short.
func (p *Proxy) receive(route route, incoming *http.Request, buffer *bytes.Buffer) (_ *request, err error) {
	header := incoming.Header
	if strings.EqualFold(header.Get("Upgrade"), "websocket") || incoming.Method == http.MethodConnect {
		return nil, &refusal{http.StatusBadRequest, "WebSockets and CONNECT tunnels cannot be recorded; use the provider's HTTP API, with the proxy as its base URL"}
	}
	r := &request{Request: incoming, address: route.address(incoming.URL, header)}
	if incoming.Body != nil {
		if r.original, err = p.readBody(buffer, incoming.Body, incoming.ContentLength); err != nil {
			return nil, err
		}
	}
	body := r.original
	if encoding := header.Get("Content-Encoding"); encoding != "" && contentenc.Knows(encoding) && len(body) > 0 {
		if body, err = p.decodeBody(encoding, body); err != nil {
			return nil, err
		}
	}
	s := scrub.New(r.address, header, p.redact)
	if wire.Detect(r.Method, r.address.Path, body) == "" && !providers.IsHost(r.address.Hostname()) {
		s.KeepShortKey()
	}
	r.scrubber = s
	r.scrubbed = match.Request{Method: r.Method, URL: s.URL(r.address), ContentType: header.Get("Content-Type"), Body: s.Body(body)}

	// Most requests repeat a recorded one byte for byte, and need not be parsed. A
	// recorded request has no credential fields left, so neither has its repeat.
	r.keys.RawKey = match.RawKey(r.scrubbed)
	if p.options.Record || p.byRawKey[r.keys.RawKey] == nil {
		r.scrubbed.Body = s.RequestBody(body)
		r.scrubbed.URL = s.URL(r.address) // it may repeat a field's value
		r.keys.RawKey = match.RawKey(r.scrubbed)
	}
	if identical := p.byRawKey[r.keys.RawKey]; identical != nil {
		r.keys = identical.Keys
	} else if match.TooDeep(body) {
		return nil, &refusal{http.StatusBadRequest, "the request's JSON nests deeper than the limit of 1,000 levels"}
	} else {
		r.keys.Key, r.keys.Size = p.rules.Key(r.scrubbed)
	}
	r.id = tape.RequestID{
		Upstream: route.name, Key: r.keys.Key,
		Case: s.Text(header.Get(cassettes.CaseHeader)), Rep: s.Text(header.Get(cassettes.RepHeader)),
	}
	p.recognizeMCP(r)
	r.id, err = p.recordedID(r)
	return r, err
}

// readBody reads r into buffer, and refuses a body that is over the limit. The
// length is the one that the client announced, or at most 0 if it is unknown.
func (p *Proxy) readBody(buffer *bytes.Buffer, r io.Reader, length int64) ([]byte, error) {
	limit := p.options.MaxRequest
	if length <= limit {
		buffer.Reset()
		buffer.Grow(int(max(length, 0)) + bytes.MinRead)
		n, err := buffer.ReadFrom(io.LimitReader(r, limit+1))
		if err != nil || n <= limit {
			return buffer.Bytes(), err
		}
	}
	reason := fmt.Sprintf("the request is over the limit of %s; raise it with --max-request, or Options.MaxRequest in Go", size(limit))
	return nil, &refusal{http.StatusRequestEntityTooLarge, reason}
}

// decodeBody decompresses a request's body. Every error that it returns is a refusal.
func (p *Proxy) decodeBody(encoding string, body []byte) ([]byte, error) {
	decoder, err := contentenc.NewReader(encoding, bytes.NewReader(body))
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

// exchange pairs the scrubbed request with its response, ready to record.
func (r *request) exchange(response cassettes.Response) *cassettes.Exchange {
	return &cassettes.Exchange{
		Request: cassettes.Request{
			Method: r.Method, URL: r.scrubbed.URL.String(),
			Header: r.scrubber.RequestHeader(r.Header), Body: r.scrubbed.Body,
		},
		Response: response,
		Upstream: r.id.Upstream, Case: r.id.Case, Rep: r.id.Rep,
	}
}
