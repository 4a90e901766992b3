package proxy

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
)

// A route is an upstream with its URL parsed.
type route struct {
	name string
	base *url.URL
}

func routesOf(upstreams []cassettes.Upstream) (routes []route, err error) {
	for _, u := range upstreams {
		base, err := url.Parse(u.URL)
		if err != nil {
			return nil, fmt.Errorf("upstream %q: %w", u.Name, err)
		}
		routes = append(routes, route{u.Name, base})
	}
	return routes, nil
}

// routeFor picks, among the upstreams at u's origin, the one whose base path fits best.
func (p *Proxy) routeFor(u *url.URL) (best route, ok bool) {
	fit := -1
	for _, r := range p.routes {
		length := 0
		if strings.HasPrefix(u.Path, r.base.Path) {
			length = 1 + len(r.base.Path)
		}
		if sameOrigin(r.base, u) && length > fit {
			best, fit = r, length
		}
	}
	if fit < 0 && !p.options.Record {
		return p.routes[0], true // the address may have changed since the recording
	}
	return best, fit >= 0
}

func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host)
}

// address returns where a request for u goes on this route.
func (r route) address(u *url.URL, header http.Header) *url.URL {
	to := &url.URL{Scheme: r.base.Scheme, Host: r.base.Host, Path: u.Path, RawPath: u.RawPath, RawQuery: u.RawQuery}
	// Anthropic's SDKs add /v1 to their variable, and Vercel's expects it there.
	if header.Get("Anthropic-Version") != "" {
		base := strings.TrimSuffix(r.base.Path, "/v1")
		if rest, ok := strings.CutPrefix(u.Path, base+"/messages"); ok {
			to.Path, to.RawPath = base+"/v1/messages"+rest, ""
		}
	}
	return to
}
