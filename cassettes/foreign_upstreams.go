package cassettes

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/wire"
)

// An origin is a server, by scheme and host, that appears in another recorder's file.
type origin struct {
	url      string
	basePath string // the path of the SDK's base URL, such as /v1
	provider string // "" unless one of the requests was a call to a model
}

// scrubAndAssignUpstreams removes the credentials from another recorder's exchanges,
// and makes an upstream of each origin. The origins that served a model come first,
// and are named after the provider whose SDK would call them. The others, and a
// second origin of the same provider, are named by their position: "2", "3".
func scrubAndAssignUpstreams(exchanges []*Exchange) []Upstream {
	var origins []*origin
	byURL := map[string]*origin{}
	for _, e := range exchanges {
		u, err := url.Parse(e.Request.URL)
		if err != nil {
			u = &url.URL{Path: e.Request.URL}
		}
		s := scrub.New(u, e.Request.Header, nil)
		if wire.Detect(e.Request.Method, e.Request.URL, e.Request.Body) == "" {
			s.KeepShortKey()
		}
		e.Request.Body = s.RequestBody(e.Request.Body)
		e.Request.URL = s.URL(u).String()
		e.Request.Header = s.RequestHeader(e.Request.Header)
		e.Response.Header, e.Response.Body = s.ResponseHeader(e.Response.Header), s.Answer(e.Response.Body)

		// Until the upstreams have names, Upstream holds the origin's URL.
		e.Upstream = (&url.URL{Scheme: u.Scheme, Host: u.Host}).String()
		o := byURL[e.Upstream]
		if o == nil {
			o = &origin{url: e.Upstream}
			byURL[o.url], origins = o, append(origins, o)
		}
		if o.provider == "" {
			o.provider = wire.Detect(e.Request.Method, e.Request.URL, e.Request.Body).Provider()
			switch {
			case o.provider == "openai" && strings.HasPrefix(u.Path, "/openai/deployments/"):
				o.provider = "azure"
			case o.provider != "":
				o.basePath = wire.BasePath(s.URL(u).EscapedPath())
			}
		}
	}
	slices.SortStableFunc(origins, func(a, b *origin) int { return a.rank() - b.rank() })

	var upstreams []Upstream
	names, taken := map[string]string{}, map[string]bool{"": true}
	for i, o := range origins {
		name := o.provider
		if taken[name] {
			name = strconv.Itoa(i + 1)
		}
		names[o.url], taken[name] = name, true
		upstreams = append(upstreams, Upstream{name, o.url + o.basePath})
	}
	for _, e := range exchanges {
		e.Upstream = names[e.Upstream]
	}
	return upstreams
}

// rank sorts the origins that served a model before the others.
func (o *origin) rank() int {
	if o.provider != "" {
		return 0
	}
	return 1
}
