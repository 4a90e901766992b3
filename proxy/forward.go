package proxy

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/contentenc"
	"github.com/tooltape/tooltape/internal/exchange/outbound"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/wire"
)

// transportFor returns the transport that sends requests to providers.
func transportFor(o Options) http.RoundTripper {
	if o.Transport != nil {
		return callersTransport{o.Transport}
	}
	proxyFor := http.ProxyFromEnvironment
	if providers.Via(o.Via).Intercepts() { // the command's own ALL_PROXY has been replaced
		proxyFor = outbound.ProxyFor
	}
	return &http.Transport{
		Proxy:               proxyFor,
		DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		ForceAttemptHTTP2:   true,
		TLSHandshakeTimeout: 10 * time.Second,
		IdleConnTimeout:     90 * time.Second,
		MaxIdleConnsPerHost: 256,
		WriteBufferSize:     32 << 10,
		DisableCompression:  true, // forward the client's Accept-Encoding, and add none
	}
}

// A callersTransport wraps [Options.Transport]. A handwritten transport, such as a
// test's stub, often leaves out parts of a response that net/http always sets.
type callersTransport struct{ http.RoundTripper }

func (t callersTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	if response.Header == nil {
		response.Header = http.Header{}
	}
	response.Body = cmp.Or[io.ReadCloser](response.Body, http.NoBody)
	if response.ContentLength == 0 && response.Body != http.NoBody {
		response.ContentLength = -1 // the length was left unset, so it is unknown
	}
	return response, nil
}

// hopByHop lists the headers that describe one connection, which a proxy must not forward.
var hopByHop = []string{"Connection", "Expect", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade"}

func dropHopByHop(h http.Header) {
	for name := range strings.SplitSeq(h.Get("Connection"), ",") {
		h.Del(strings.TrimSpace(name))
	}
	for _, name := range hopByHop {
		delete(h, name)
	}
}

// forward sends the original request to the provider. The body of the response is
// a stream, which records the exchange when it ends, and passes it to ended.
func (p *Proxy) forward(r *request, earlier attempt, ended func(*cassettes.Exchange)) (*http.Response, error) {
	// When the client leaves, the request to the provider is not cancelled at
	// once. stream.abandon does that after a grace period.
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	s := &stream{
		proxy: p, request: r, earlier: earlier, ended: ended, cancel: cancel, began: p.tick(), start: time.Now(), length: -1,
		dialect: wire.Detect(r.Method, r.address.String(), r.scrubbed.Body),
	}
	s.finder = new(wire.NewEndFinder(s.dialect))
	transport := p.transport
	if r.mcp != nil {
		watcher := p.mcp.watch(r.mcp)
		s.finder, transport = watcher, watcher
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.callbacks = []func() bool{context.AfterFunc(r.Context(), s.abandon), context.AfterFunc(p.closing, s.abandon)}

	response, err := transport.RoundTrip(r.outgoing(ctx))
	if err != nil {
		failure := errorResponse(http.StatusBadGateway, "tooltape_unreachable", r.scrubber.Text(fmt.Sprintf("no answer from %s://%s: %v", r.address.Scheme, r.address.Host, err)))
		failure.Cut = cassettes.CutUnreached
		if s.abandoned.Load() {
			failure = errorResponse(http.StatusGatewayTimeout, "tooltape_abandoned", "the client gave up before the provider answered")
			failure.Cut = cassettes.CutByClient
		}
		if !s.commit(failure, io.EOF) {
			return nil, s.end
		}
		return respond(r.Request, "recorded", failure), nil
	}

	s.status, s.header = response.StatusCode, r.scrubber.ResponseHeader(response.Header)
	s.connection, s.source = response.Body, response.Body
	if r.Method == http.MethodHead {
		s.length = 0
	} else if encoding := response.Header.Get("Content-Encoding"); encoding != "" && contentenc.Knows(encoding) && response.ContentLength != 0 {
		// The client and the cassette both get the body decompressed.
		response.Header.Del("Content-Encoding")
		response.Header.Del("Content-Length")
		response.ContentLength = -1
		if s.source, err = contentenc.NewReader(encoding, response.Body); err != nil {
			s.source = response.Body
			s.commitBody(err)
		}
	} else {
		s.length = response.ContentLength
	}
	switch {
	case s.length == 0: // the client will not read a body, so commit before it gets the headers
		s.commitBody(io.EOF)
		if s.end != io.EOF {
			return nil, s.end
		}
	case s.length > p.options.MaxResponse:
		return respond(r.Request, "refused", s.commitTooLarge()), nil
	}
	dropHopByHop(response.Header)
	response.Header[sourceHeader] = []string{"recorded"}
	response.Body, response.Request, response.TransferEncoding = s, r.Request, nil
	return response, nil
}

// outgoing returns the request for the provider, without the headers that are
// meant for the proxy.
func (r *request) outgoing(ctx context.Context) *http.Request {
	header := r.Header.Clone()
	if header == nil {
		header = http.Header{}
	}
	dropHopByHop(header)
	header.Del(cassettes.CaseHeader)
	header.Del(cassettes.RepHeader)
	if header["User-Agent"] == nil {
		header["User-Agent"] = []string{""} // keeps net/http from sending its own
	}
	out := &http.Request{Method: r.Method, URL: r.address, Header: header, ContentLength: int64(len(r.original))}
	if len(r.original) > 0 {
		out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(r.original)), nil }
		out.Body, _ = out.GetBody()
	}
	return out.WithContext(ctx)
}
