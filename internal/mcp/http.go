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
func readHTTP(ctx context.Context, e endpoint, version string) (*Listing, error) {
	address, err := url.Parse(e.URL)
	if err != nil {
		return nil, err
	}
	connection := new(interceptor)
	transport := &headerTransport{headers: e.settings, connection: connection}
	connection.transport = &sdk.StreamableClientTransport{
		Endpoint:             e.URL,
		HTTPClient:           &http.Client{Transport: transport, CheckRedirect: sameOrigin},
		DisableStandaloneSSE: true,
		MaxEventSize:         maxBytes,
	}
	listing, err := readListing(ctx, connection, version, e.revision)
	if err == nil {
		return listing, nil
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = fmt.Errorf("cannot be reached: %w", failed.Err) // leave out the URL, whose query may hold a key
	}
	if ctx.Err() != nil {
		err = whyCancelled(ctx)
	}
	hint := statusHint(int(transport.lastStatus.Load()))
	return nil, exitcode.Unfinished("the MCP server at %s://%s%s %w%s", address.Scheme, address.Host, address.Path, err, hint)
}

// statusHint returns advice to append to an error, for the HTTP statuses that have a usual cause.
func statusHint(status int) string {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Sprintf(" (HTTP %d); give its credentials under server.headers in a suite, or with `tooltape init --header`", status)
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		return fmt.Sprintf(" (HTTP %d); the URL must be a streamable HTTP endpoint, often /mcp, and not the older /sse", status)
	}
	return ""
}

// sameOrigin refuses redirects to another host, so the user's headers never go there.
func sameOrigin(next *http.Request, via []*http.Request) error {
	if from, to := via[0].URL, next.URL; from.Scheme != to.Scheme || !strings.EqualFold(from.Host, to.Host) {
		return fmt.Errorf("it redirects to %s://%s%s; if you trust that address, use it", to.Scheme, to.Host, to.Path)
	}
	if len(via) == 10 {
		return errors.New("it redirects in a loop")
	}
	return nil
}

// A headerTransport adds the user's headers to the SDK's requests.
type headerTransport struct {
	headers    map[string]string
	connection *interceptor
	lastStatus atomic.Int32 // the HTTP status of the latest POST
}

func (t *headerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range t.headers {
		request.Header.Set(name, strings.TrimSpace(value))
	}
	// The SDK sets this header itself only if its connection is not wrapped, and ours is.
	if version := t.connection.protocolVersion(); version != "" {
		request.Header.Set("Mcp-Protocol-Version", version)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if request.Method == http.MethodPost {
		t.lastStatus.Store(int32(response.StatusCode))
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxBytes)
	return response, nil
}
