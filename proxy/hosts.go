package proxy

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/providers"
)

// hostHandler returns a handler for requests that a client addressed to origin
// itself, as it does through HTTPS_PROXY. The origin need not be an upstream's.
// When the proxy records, it sends the requests there, whatever the host.
func (p *Proxy) hostHandler(origin *url.URL) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		base := &url.URL{Scheme: origin.Scheme, Host: origin.Host}
		address := *base
		address.Path = r.URL.Path
		served, ok := p.routeFor(&address)
		if ok && sameOrigin(served.base, base) && !p.recordedAtHost(served) {
			p.serve(served, w, r)
		} else {
			p.serve(route{name: p.nameAt(base), base: base}, w, r)
		}
	})
}

// recordedAtHost reports whether the cassette holds the answers of a route's host
// under the host's name, and none under the route's.
func (p *Proxy) recordedAtHost(r route) bool {
	return p.recordedNames[r.base.Host] && !p.recordedNames[r.name]
}

// nameAt returns the name under which the exchanges with an origin are kept, when
// the run serves no upstream there. It is the name that they would have had through
// a base-URL variable if there is one, and otherwise the host.
func (p *Proxy) nameAt(origin *url.URL) string {
	if p.recordedNames[origin.Host] {
		return origin.Host
	}
	for _, u := range p.manifest.Upstreams {
		if base, err := url.Parse(u.URL); err == nil && sameOrigin(base, origin) {
			return u.Name
		}
	}
	name := providers.NameAt(origin)
	// While recording, two servers must not share a name. In replay, the name
	// counts for more than the address, which may have changed.
	taken := slices.ContainsFunc(p.manifest.Upstreams, func(u cassettes.Upstream) bool { return u.Name == name })
	if name == "" || taken && p.options.Record {
		return origin.Host
	}
	return name
}

// adoptHostNames gives a new, unnamed upstream the name of its host if the cassette
// has exchanges under that name, so that they are not paid for again.
func (p *Proxy) adoptHostNames(served []cassettes.Upstream) {
	for i, u := range served {
		base, err := url.Parse(u.URL)
		if err == nil && providers.IsUnnamed(u) && p.recordedAtHost(route{name: u.Name, base: base}) {
			served[i].Name = base.Host
		}
	}
}
