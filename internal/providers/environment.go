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

// An upstream's name can become the name of a variable, and it may come from a
// cassette that someone else wrote. These patterns let it set a variable that
// holds an address, such as GROQ_BASE_URL, but never one like PATH.
var (
	addressVariable = regexp.MustCompile(`^[A-Z][A-Z0-9_]*_(URL|BASE|ENDPOINT|HOST)$`)
	simpleName      = regexp.MustCompile(`^\w+$`)
)

// Environment returns the NAME=value pairs that point a program at the proxy.
// The proxy serves upstreams[i] at origins[i].
func Environment(upstreams []cassettes.Upstream, origins []string, replaying bool) []string {
	env := []string{"TOOLTAPE_URL=" + origins[0]}
	for i, u := range upstreams {
		switch {
		case addressVariable.MatchString(u.Name):
			env = append(env, u.Name+"="+origins[i]+BasePath(u))
		case i > 0 && u.Name == defaultName: // it was the first upstream in an earlier run
			env = append(env, fmt.Sprintf("TOOLTAPE_URL_%d=%s", i+1, origins[i]))
		case i > 0 && simpleName.MatchString(u.Name):
			env = append(env, "TOOLTAPE_URL_"+strings.ToUpper(u.Name)+"="+origins[i])
		}
	}
	for _, p := range all {
		env = append(env, p.environment(upstreams, origins, replaying)...)
	}
	// The program must reach tooltape directly, even if the machine has an HTTP proxy.
	if anySet("HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy") {
		direct := cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY"))
		direct = strings.TrimPrefix(direct+",127.0.0.1", ",")
		env = append(env, "NO_PROXY="+direct, "no_proxy="+direct)
	}
	return env
}

// environment returns the variables for p's SDKs. If no upstream is named after
// p, they get the first upstream, so that they cannot bypass the proxy.
func (p *Provider) environment(upstreams []cassettes.Upstream, origins []string, replaying bool) (env []string) {
	i := indexOf(upstreams, p.Name)
	// Setting Azure's variable changes what OpenAI's SDK does, so a provider with
	// no default address is left alone unless it is already in use.
	inUse := i >= 0 || anySet(p.baseVars...)
	if p.baseURL == "" && !inUse {
		return nil
	}
	i = max(i, 0)
	path := BasePath(upstreams[i])
	if p.addedPath != nil {
		path = p.addedPath.ReplaceAllString(path, "")
	}
	for _, variable := range p.baseVars {
		if indexOf(upstreams, variable) < 0 { // an upstream named after the variable has set it already
			env = append(env, variable+"="+origins[i]+path)
		}
	}
	// SDKs refuse to start without a key, although a replay does not need one.
	if replaying && !anySet(p.keyVars...) && !anySet(p.tokenVars...) {
		for _, variable := range p.keyVars {
			env = append(env, variable+"="+scrub.Placeholder)
		}
	}
	return env
}

// BasePath returns the path of an upstream's base URL, such as "/v1".
func BasePath(upstream cassettes.Upstream) string {
	u, err := url.Parse(upstream.URL)
	if err != nil {
		return ""
	}
	return u.EscapedPath()
}

func indexOf(upstreams []cassettes.Upstream, name string) int {
	return slices.IndexFunc(upstreams, func(u cassettes.Upstream) bool { return u.Name == name })
}

func isSet(variable string) bool { return os.Getenv(variable) != "" }

func anySet(variables ...string) bool { return slices.ContainsFunc(variables, isSet) }
