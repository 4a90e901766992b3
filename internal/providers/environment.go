package providers

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
)

// Names come from cassettes too, so they may set only variables that are for
// an address, and never PATH or its like.
var (
	addressVariable = regexp.MustCompile(`^[A-Z][A-Z0-9_]*_(URL|BASE|ENDPOINT|HOST)$`)
	simpleName      = regexp.MustCompile(`^\w+$`)
)

// Environment returns the NAME=value pairs that point a program at the proxy,
// whose origin for upstreams[i] is origins[i]. An SDK that has no upstream of
// its own gets the first, so that it cannot go around the proxy.
func Environment(upstreams []cassettes.Upstream, origins []string, replaying bool) []string {
	env := []string{"TOOLTAPE_URL=" + origins[0]}
	for i, u := range upstreams {
		switch {
		case addressVariable.MatchString(u.Name):
			env = append(env, u.Name+"="+origins[i]+BasePath(u))
		case i > 0 && u.Name == anonymous: // it was first when it was recorded
			env = append(env, fmt.Sprintf("TOOLTAPE_URL_%d=%s", i+1, origins[i]))
		case i > 0 && simpleName.MatchString(u.Name):
			env = append(env, "TOOLTAPE_URL_"+strings.ToUpper(u.Name)+"="+origins[i])
		}
	}
	for _, p := range providers {
		i := slices.IndexFunc(upstreams, func(u cassettes.Upstream) bool { return u.Name == p.name })
		// Azure's variable changes what OpenAI's SDK does, so it is not set unasked.
		if i < 0 && p.url == "" && !slices.ContainsFunc(p.variables, isSet) {
			continue
		}
		i = max(i, 0)
		base := BasePath(upstreams[i])
		if p.version != nil {
			base = p.version.ReplaceAllString(base, "")
		}
		for _, variable := range p.variables {
			if !slices.ContainsFunc(upstreams, func(u cassettes.Upstream) bool { return u.Name == variable }) {
				env = append(env, variable+"="+origins[i]+base)
			}
		}
		if replaying && !slices.ContainsFunc(slices.Concat(p.keys, p.tokens), isSet) {
			for _, key := range p.keys {
				env = append(env, key+"="+scrub.Placeholder)
			}
		}
	}
	if slices.ContainsFunc([]string{"HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"}, isSet) {
		direct := strings.TrimPrefix(cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY"))+",127.0.0.1", ",")
		env = append(env, "NO_PROXY="+direct, "no_proxy="+direct)
	}
	return env
}

// BasePath returns the path of an upstream's base URL.
func BasePath(upstream cassettes.Upstream) string {
	u, err := url.Parse(upstream.URL)
	if err != nil {
		return ""
	}
	return u.EscapedPath()
}
