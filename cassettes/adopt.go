package cassettes

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/wire"
)

// endpoint matches what an SDK adds to its base URL.
var endpoint = regexp.MustCompile(`/(chat/completions|responses|v1/messages|messages|v1(beta\d*|alpha)?/(models|projects|publishers)/.*)$`)

var providerOf = map[wire.Dialect]string{wire.Chat: "openai", wire.Responses: "openai", wire.Anthropic: "anthropic", wire.Gemini: "gemini"}

// adopt makes another recorder's exchanges like our own: free of credentials,
// and each with an upstream. An origin that served a model is named after the
// SDK that would call it, and comes first.
func adopt(exchanges []*Exchange) []Upstream {
	type origin struct{ url, base, provider string }
	var origins []*origin
	byURL := map[string]*origin{}
	for _, e := range exchanges {
		u, err := url.Parse(e.Request.URL)
		if err != nil {
			u = &url.URL{Path: e.Request.URL}
		}
		s := scrub.New(u, e.Request.Header, nil)
		e.Request.URL = s.URL(u).String()
		e.Request.Header, e.Request.Body = s.RequestHeader(e.Request.Header), s.Body(e.Request.Body)
		e.Response.Header, e.Response.Body = s.ResponseHeader(e.Response.Header), s.Answer(e.Response.Body)

		e.Upstream = (&url.URL{Scheme: u.Scheme, Host: u.Host}).String()
		o := byURL[e.Upstream]
		if o == nil {
			o = &origin{url: e.Upstream}
			byURL[o.url], origins = o, append(origins, o)
		}
		if o.provider == "" {
			switch o.provider = providerOf[wire.Detect(e.Request.Method, e.Request.URL, e.Request.Body)]; {
			case o.provider == "openai" && strings.HasPrefix(u.Path, "/openai/deployments/"):
				o.provider = "azure"
			case o.provider != "":
				o.base = endpoint.ReplaceAllString(s.URL(u).EscapedPath(), "")
			}
		}
	}
	slices.SortStableFunc(origins, func(a, b *origin) int { return min(len(b.provider), 1) - min(len(a.provider), 1) })

	var upstreams []Upstream
	names, taken := map[string]string{}, map[string]bool{"": true}
	for i, o := range origins {
		name := o.provider
		if taken[name] {
			name = strconv.Itoa(i + 1)
		}
		names[o.url], taken[name] = name, true
		upstreams = append(upstreams, Upstream{name, o.url + o.base})
	}
	for _, e := range exchanges {
		e.Upstream = names[e.Upstream]
	}
	return upstreams
}
