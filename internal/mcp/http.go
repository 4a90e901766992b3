package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tooltape/tooltape/internal/exitcode"
)

// readHTTP reads a server over streamable HTTP.
func readHTTP(ctx context.Context, t target, version string) (*Listing, error) {
	address, err := url.Parse(t.URL)
	if err != nil {
		return nil, err
	}
	c := &caller{headers: t.settings, tap: new(tap)}
	c.tap.transport = &sdk.StreamableClientTransport{
		Endpoint:             t.URL,
		HTTPClient:           &http.Client{Transport: c, CheckRedirect: sameOrigin},
		DisableStandaloneSSE: true,
		MaxEventSize:         maxBytes,
	}
	listing, err := converse(ctx, c.tap, version)
	if err == nil {
		return listing, nil
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = fmt.Errorf("cannot be reached: %w", failed.Err) // without the URL, whose query may hold a key
	}
	if ctx.Err() != nil {
		err = ended(ctx)
	}
	return nil, exitcode.Unfinished("the MCP server at %s://%s%s %w%s", address.Scheme, address.Host, address.Path, err, advice(int(c.status.Load())))
}

func advice(status int) string {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Sprintf(" (HTTP %d); give its credentials under server.headers in a suite, or with `tooltape init --header`", status)
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		return fmt.Sprintf(" (HTTP %d); the URL must be a streamable HTTP endpoint, often /mcp, and not the older /sse", status)
	}
	return ""
}

// sameOrigin keeps the headers from going to a host that the user did not name.
func sameOrigin(next *http.Request, via []*http.Request) error {
	if from, to := via[0].URL, next.URL; from.Scheme != to.Scheme || !strings.EqualFold(from.Host, to.Host) {
		return fmt.Errorf("it redirects to %s://%s%s; if you trust that address, use it", to.Scheme, to.Host, to.Path)
	}
	if len(via) == 10 {
		return errors.New("it redirects in a loop")
	}
	return nil
}

// A caller adds the user's headers to the SDK's requests.
type caller struct {
	headers map[string]string
	tap     *tap
	status  atomic.Int32 // of the last POST
}

func (c *caller) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range c.headers {
		request.Header.Set(name, strings.TrimSpace(value))
	}
	// The SDK tells only its own kinds of connection what was agreed, and a tap is not one.
	if version := c.tap.protocolVersion(); version != "" {
		request.Header.Set("Mcp-Protocol-Version", version)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if request.Method == http.MethodPost {
		c.status.Store(int32(response.StatusCode))
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxBytes)
	return response, nil
}
