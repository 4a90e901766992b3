package proxy

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A route is an upstream with its URL parsed.
type route struct {
	name string
	base *url.URL
}

// Upstreams returns the upstreams that the proxy serves.
func (p *Proxy) Upstreams() []cassettes.Upstream {
	return lists.Map(p.routes, func(r route) cassettes.Upstream { return cassettes.Upstream{Name: r.name, URL: r.base.String()} })
}

// chooseUpstreams decides which upstreams the run serves: replay serves those of
// the cassette, and recording those of the options. The manifest lists the
// served ones first, then any others that the cassette has.
func (p *Proxy) chooseUpstreams() (err error) {
	name, recorded := p.tape.Name, p.tape.Manifest.Upstreams
	served := recorded
	p.recordedNames = map[string]bool{}
	for _, e := range p.tape.Entries {
		p.recordedNames[e.Summary.Upstream] = true
	}
	if p.options.Record || len(recorded) == 0 {
		if served, err = providers.Resolve(p.options.Upstreams, recorded); err != nil {
			return err
		}
		p.adoptHostNames(served)
	}
	if p.options.Record && providers.Via(p.manifest.Via) == providers.ViaBoth {
		if served, err = providers.WithOllama(served); err != nil {
			return err
		}
	}
	for _, u := range served {
		base, err := url.Parse(u.URL)
		if err != nil {
			return fmt.Errorf("%s: upstream %q: %w", name, u.Name, err)
		}
		p.routes = append(p.routes, route{u.Name, base})
	}
	served = p.redactUpstreams(served)
	p.manifest.Upstreams = slices.Clone(served)
	for _, old := range recorded {
		i := slices.IndexFunc(served, func(u cassettes.Upstream) bool { return u.Name == old.Name })
		if i < 0 {
			p.manifest.Upstreams = append(p.manifest.Upstreams, old)
			p.options.Warn(fmt.Sprintf("%s also has recordings from %s, which this run does not serve; add the upstream %s=%[2]s to use them", name, old.URL, old.Name))
		} else if served[i].URL != old.URL {
			effect := "the old answers still count, unless you record them fresh"
			if providers.BasePath(served[i]) != providers.BasePath(old) {
				effect = "requests under the new path do not match the old ones"
			}
			p.options.Warn(fmt.Sprintf("%s was recorded from %s and the upstream is now %s; %s", name, old.URL, served[i].URL, effect))
		}
	}
	return nil
}

// redactUpstreams returns upstreams as the cassette may hold them. A path can hold a token.
func (p *Proxy) redactUpstreams(upstreams []cassettes.Upstream) []cassettes.Upstream {
	s := scrub.New(new(url.URL), nil, p.redact)
	return lists.Map(upstreams, func(u cassettes.Upstream) cassettes.Upstream {
		return cassettes.Upstream{Name: u.Name, URL: s.Address(u.URL)}
	})
}

// routeFor finds the upstream with u's scheme and host. If there are several, it
// prefers the one with the longest base path that u starts with.
func (p *Proxy) routeFor(u *url.URL) (best route, ok bool) {
	bestScore := -1
	for _, r := range p.routes {
		score := 0
		if strings.HasPrefix(u.Path, r.base.Path) {
			score = 1 + len(r.base.Path)
		}
		if sameOrigin(r.base, u) && score > bestScore {
			best, bestScore = r, score
		}
	}
	// Replay accepts any host, since the address may have changed after recording.
	if bestScore < 0 && !p.options.Record {
		return p.routes[0], true
	}
	return best, bestScore >= 0
}

func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host)
}

// address returns the provider's URL for a request that the client sent to u.
func (r route) address(u *url.URL, header http.Header) *url.URL {
	to := &url.URL{Scheme: r.base.Scheme, Host: r.base.Host, Path: u.Path, RawPath: u.RawPath, RawQuery: u.RawQuery}
	// Anthropic's SDKs append /v1 to ANTHROPIC_BASE_URL, but Vercel's SDK expects
	// the variable to include it. Add the /v1 that Vercel's requests then lack.
	if header.Get("Anthropic-Version") != "" {
		base := strings.TrimSuffix(r.base.Path, "/v1")
		if rest, ok := strings.CutPrefix(u.Path, base+"/messages"); ok {
			to.Path, to.RawPath = base+"/v1/messages"+rest, ""
		}
	}
	return to
}
