package proxy

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/contentenc"
	"github.com/tooltape/tooltape/internal/wire"
)

func newTransport() *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		ForceAttemptHTTP2:   true,
		TLSHandshakeTimeout: 10 * time.Second,
		IdleConnTimeout:     90 * time.Second,
		MaxIdleConnsPerHost: 256,
		WriteBufferSize:     32 << 10,
		DisableCompression:  true, // the client's own Accept-Encoding goes through
	}
}

// hopByHop headers belong to one connection.
var hopByHop = []string{"Connection", "Expect", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade"}

func dropHopByHop(h http.Header) {
	for name := range strings.SplitSeq(h.Get("Connection"), ",") {
		h.Del(strings.TrimSpace(name))
	}
	for _, name := range hopByHop {
		delete(h, name)
	}
}

// forward sends the original request to the provider. The response's body
// records itself as it is read.
func (p *Proxy) forward(r *request, earlier attempt) (*http.Response, error) {
	// The provider's request outlives the client's by a moment, to learn whether
	// the client left at the end of the answer or before it.
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	s := &stream{
		proxy: p, request: r, earlier: earlier, cancel: cancel, began: p.tick(), start: time.Now(), length: -1,
		dialect: wire.Detect(r.Method, r.address.String(), r.scrubbed.Body),
	}
	s.finder = wire.NewEndFinder(s.dialect)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unwatch = []func() bool{context.AfterFunc(r.Context(), s.abandon), context.AfterFunc(p.closing, s.abandon)}

	response, err := p.transport.RoundTrip(r.outgoing(ctx))
	if err != nil {
		failure := ownError(http.StatusBadGateway, "tooltape_unreachable", r.scrubber.Text(fmt.Sprintf("no answer from %s://%s: %v", r.address.Scheme, r.address.Host, err)))
		failure.Cut = cassettes.CutUnreached
		if s.abandoned.Load() {
			failure = ownError(http.StatusGatewayTimeout, "tooltape_abandoned", "the client gave up before the provider answered")
			failure.Cut = cassettes.CutByClient
		}
		if s.end = s.finish(failure); s.end != nil {
			return nil, s.end
		}
		s.end = io.EOF
		return respond(r.Request, "recorded", failure), nil
	}

	s.status, s.header = response.StatusCode, r.scrubber.ResponseHeader(response.Header)
	s.connection, s.source = response.Body, response.Body
	if r.Method == http.MethodHead {
		s.length = 0
	} else if coding := response.Header.Get("Content-Encoding"); coding != "" && response.ContentLength != 0 {
		response.Header.Del("Content-Encoding")
		response.Header.Del("Content-Length")
		response.ContentLength = -1
		if s.source, err = contentenc.NewReader(coding, response.Body); err != nil {
			s.source = response.Body
			s.conclude(err)
		}
	} else {
		s.length = response.ContentLength
	}
	switch {
	case s.length == 0: // the header is all that the client will wait for
		if s.conclude(io.EOF); s.end != io.EOF {
			return nil, s.end
		}
	case s.length > p.options.MaxResponse:
		return respond(r.Request, "refused", s.tooLarge()), nil
	}
	dropHopByHop(response.Header)
	response.Header[sourceHeader] = []string{"recorded"}
	response.Body, response.Request, response.TransferEncoding = s, r.Request, nil
	return response, nil
}

func (r *request) outgoing(ctx context.Context) *http.Request {
	header := r.Header.Clone()
	if header == nil {
		header = http.Header{}
	}
	dropHopByHop(header)
	header.Del(cassettes.CaseHeader)
	header.Del(cassettes.RepHeader)
	if header["User-Agent"] == nil {
		header["User-Agent"] = []string{""} // or Go would send its own
	}
	out := &http.Request{Method: r.Method, URL: r.address, Header: header, ContentLength: int64(len(r.original))}
	if len(r.original) > 0 {
		out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(r.original)), nil }
		out.Body, _ = out.GetBody()
	}
	return out.WithContext(ctx)
}
