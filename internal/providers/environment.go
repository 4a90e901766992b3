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

// An upstream's name in capitals becomes the name of a variable, and it may come
// from a cassette that someone else wrote. So it must not be able to set one that
// decides which code runs, such as PATH, or to put more than an address in it.
var (
	capitals        = regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`)
	addressVariable = regexp.MustCompile(`_(URL|BASE|ENDPOINT|HOST)$`)
	systemVariable  = regexp.MustCompile(`^([A-Z]*(PATH|HOME|LIB|OPT|DIR)|SHELL|IFS|ENV|PS4|\w+_(PROXY|OPTIONS)|` +
		`(LD|DYLD|BASH|GIT|XDG|SSL|NODE|JAVA|GEM|TOOLTAPE)_\w+|PYTHON\w+)$`)
	simplePath = regexp.MustCompile(`^[\w./~-]*$`)
	simpleName = regexp.MustCompile(`^\w+$`)
)

func namesVariable(u cassettes.Upstream) bool { return capitals.MatchString(u.Name) }

// setsVariable reports whether it is safe to set the variable that u names.
func setsVariable(u cassettes.Upstream) bool {
	harmless := !systemVariable.MatchString(u.Name) && simplePath.MatchString(BasePath(u))
	return namesVariable(u) && (addressVariable.MatchString(u.Name) || harmless)
}

// Environment returns the NAME=value pairs that point a program's SDKs at the
// proxy, which serves upstreams[i] at origins[i]. With [ViaProxy] there are none.
func Environment(upstreams []cassettes.Upstream, origins []string, via Via, replaying bool) []string {
	if via == ViaProxy {
		return nil
	}
	env := []string{"TOOLTAPE_URL=" + origins[0]}
	for i, u := range upstreams {
		if setsVariable(u) {
			env = append(env, u.Name+"="+origins[i]+BasePath(u))
		}
		switch {
		case i == 0 || namesVariable(u) && addressVariable.MatchString(u.Name):
		case u.Name == defaultName || !simpleName.MatchString(u.Name): // it was named in an earlier run
			env = append(env, fmt.Sprintf("TOOLTAPE_URL_%d=%s", i+1, origins[i]))
		default:
			env = append(env, "TOOLTAPE_URL_"+strings.ToUpper(u.Name)+"="+origins[i])
		}
	}
	for _, p := range all {
		env = append(env, p.environment(upstreams, origins, replaying && !via.Intercepts())...)
	}
	if via.Intercepts() || slices.ContainsFunc(upstreams, ollama.servedBy) {
		env = append(env, ollama.environment(upstreams, origins, false)...)
	}
	if via.Intercepts() { // the interceptor sets the keys and the proxy variables
		return env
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
// p, they get the first that names no variable, so that they cannot bypass the proxy.
func (p *Provider) environment(upstreams []cassettes.Upstream, origins []string, needsKey bool) (env []string) {
	i := indexOf(upstreams, p.Name)
	if i < 0 {
		i = slices.IndexFunc(upstreams, p.servedBy)
	}
	// Setting Azure's variable changes what OpenAI's SDK does, so a provider with
	// no default address is left alone unless it is already in use.
	inUse := i >= 0 || anySet(p.baseVars...)
	if p.baseURL == "" && !inUse {
		return nil
	}
	if i < 0 {
		i = slices.IndexFunc(upstreams, func(u cassettes.Upstream) bool { return !namesVariable(u) })
	}
	i = max(i, 0) // only a replay can lack such an upstream, and a replay sends nothing on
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
	if needsKey && !anySet(p.keyVars...) && !anySet(p.tokenVars...) {
		for _, variable := range p.keyVars {
			env = append(env, variable+"="+scrub.Placeholder)
		}
	}
	return env
}

// servedBy reports whether u is named after p, or after one of its SDKs' variables.
func (p *Provider) servedBy(u cassettes.Upstream) bool {
	return u.Name == p.Name || slices.Contains(p.baseVars, u.Name)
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
