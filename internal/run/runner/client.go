package runner

import (
	"context"
	"io"
	"net/http"
	"net/url"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/proxy"
)

// A client passes rows' requests to the proxy, one attempt at a time.
type client struct {
	endpoint
	proxy *proxy.Proxy
}

// newRequest returns a request that carries the row's tags.
func (c client) newRequest(ctx context.Context, r *row, body []byte) (*http.Request, error) {
	req, err := c.api.Post(ctx, c.base, "", body)
	if err != nil {
		return nil, err
	}
	c.addHeaders(req)
	if r.settings.APIVersion != "" {
		req.URL.RawQuery = url.Values{"api-version": {r.settings.APIVersion}}.Encode()
	}
	req.Header.Set(cassettes.CaseHeader, r.caseTag)
	req.Header.Set(cassettes.RepHeader, r.rep)
	return req, nil
}

// lookUp is the [finder] for the proxy's recording.
func (c client) lookUp(ctx context.Context, r *row, body []byte) (*cassettes.Exchange, error) {
	req, err := c.newRequest(ctx, r, body)
	if err != nil {
		return nil, err
	}
	return c.proxy.Recall(req)
}

// roundTrip passes one request through the proxy, which answers it from the
// recording if it can. A provider's failure comes back as a reply. An error
// means that the proxy itself failed, and that the run must stop.
func (c client) roundTrip(ctx context.Context, r *row, body []byte) (reply, error) {
	req, err := c.newRequest(ctx, r, body)
	if err != nil {
		return reply{}, err
	}
	e := &cassettes.Exchange{Request: cassettes.Request{Method: req.Method, URL: req.URL.String(), Body: body}}
	resp, err := c.proxy.RoundTrip(req)
	if err == nil {
		e.Response = cassettes.Response{Status: resp.StatusCode, Header: resp.Header, Cut: cassettes.Cut(resp.Header.Get("X-Tooltape-Cut"))}
		e.Response.Body, err = io.ReadAll(resp.Body)
		resp.Body.Close()
	}
	if proxyErr := c.proxy.Err(); proxyErr != nil {
		return reply{}, exitcode.WithCode(exitcode.CodeUnfinished, proxyErr)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		e.Response.Cut = cassettes.CutByClient
	case err != nil && resp == nil:
		return reply{}, err
	case err != nil:
		e.Response.Cut = cassettes.CutByProvider
	}
	return replyOf(e), nil
}
