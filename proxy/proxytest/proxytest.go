// Package proxytest replays a cassette in a Go test, with no key and no network.
//
// With TOOLTAPE_RECORD=1 in the environment it records what the cassette lacks,
// and with TOOLTAPE_RECORD=fresh it records everything again. It writes straight
// to the cassette, so it needs neither SQLite nor cgo.
package proxytest

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"testing"

	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/proxy"
)

// An Option changes how the test's proxy behaves.
type Option func(*proxy.Options)

// Upstream names the base URL to record from. The default is OpenAI's, or
// wherever OPENAI_BASE_URL points.
func Upstream(url string) Option {
	return func(o *proxy.Options) { o.Upstreams = append(o.Upstreams, url) }
}

// Transport sets the transport that reaches the provider while recording. Replay never
// uses it. To record from an [httptest.NewTLSServer], pass server.Client().Transport.
func Transport(rt http.RoundTripper) Option {
	return func(o *proxy.Options) { o.Transport = rt }
}

// New starts a proxy for the cassette at path. Only one test at a time may use a
// cassette. Give the code under test the client, the base URL, or both. The client
// sends every request through the proxy, even one for the provider's real address.
//
// A request that was not recorded fails the test, and the log shows how it differs
// from the nearest recorded one. New recordings are saved when the test ends.
func New(t testing.TB, path string, options ...Option) (client *http.Client, baseURL string) {
	t.Helper()
	o := proxy.Options{RecordCommand: "TOOLTAPE_RECORD=1 go test -run " + plain.Quote("^"+regexp.QuoteMeta(t.Name())+"$")}
	mode := os.Getenv("TOOLTAPE_RECORD")
	record, err := strconv.ParseBool(mode)
	o.Fresh = mode == "fresh"
	if err != nil && mode != "" && !o.Fresh {
		t.Fatalf("tooltape: TOOLTAPE_RECORD is %q; want 1 or fresh to record, or 0 to replay", mode)
	}
	o.Record = record || o.Fresh
	o.Warn = func(message string) { t.Log("tooltape: " + message) }
	for _, option := range options {
		option(&o)
	}

	p, err := proxy.Open(path, o)
	if errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("tooltape: there is no cassette %s; record it:\n  %s", path, o.RecordCommand)
	}
	if err != nil {
		t.Fatalf("tooltape: %v", err)
	}
	server := httptest.NewServer(p)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
		outcome := proxy.Done
		if t.Failed() {
			outcome = proxy.Failed
		}
		summary, err := p.Close(outcome)
		if err != nil {
			t.Errorf("tooltape: %v", err)
		}
		if n := summary.Missed + summary.Refused; n > 0 {
			t.Errorf("tooltape: %s went unanswered; the log above says why", plain.Count(n, "request"))
		}
	})
	return &http.Client{Transport: throughProxy{server, p}}, server.URL + providers.BasePath(p.Upstreams()[0])
}

// throughProxy is a transport that gives every request to the proxy, whatever its address.
type throughProxy struct {
	server *httptest.Server
	proxy  *proxy.Proxy
}

func (t throughProxy) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Host == t.server.Listener.Addr().String() {
		return t.server.Client().Transport.RoundTrip(r)
	}
	return t.proxy.RoundTrip(r)
}
