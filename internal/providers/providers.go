// Package providers names the providers behind the proxy, and knows the
// variables through which the SDKs are pointed at it.
package providers

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/text/weburl"
)

// A provider is a family of SDKs.
type provider struct {
	name, host, url string
	// variables hold the base URL, the official one first.
	variables []string
	// version is the part of a base path that the SDK adds by itself.
	version *regexp.Regexp
	// keys hold the API key; tokens are other credentials that will do instead.
	keys, tokens []string
}

var providers = []provider{
	{
		name: "openai", host: "api.openai.com", url: "https://api.openai.com/v1",
		variables: []string{"OPENAI_BASE_URL", "OPENAI_API_BASE"}, keys: []string{"OPENAI_API_KEY"},
	},
	{
		name: "anthropic", host: "api.anthropic.com", url: "https://api.anthropic.com", version: regexp.MustCompile(`/v1(/messages)?$`),
		variables: []string{"ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "ANTHROPIC_API_URL"},
		keys:      []string{"ANTHROPIC_API_KEY"}, tokens: []string{"ANTHROPIC_AUTH_TOKEN"},
	},
	{
		name: "gemini", host: "generativelanguage.googleapis.com", url: "https://generativelanguage.googleapis.com", version: regexp.MustCompile(`/v1(beta|alpha)?(/openai)?$`),
		variables: []string{"GOOGLE_GEMINI_BASE_URL"}, keys: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
	},
	{
		name: "azure", host: ".openai.azure.com", version: regexp.MustCompile(`/openai(/.*)?$`),
		variables: []string{"AZURE_OPENAI_ENDPOINT"}, keys: []string{"AZURE_OPENAI_API_KEY"}, tokens: []string{"AZURE_OPENAI_AD_TOKEN"},
	},
}

// An SDK has the variables that a provider's official clients read, and the
// base URL that they use without one.
type SDK struct{ KeyVar, BaseVar, Home string }

// SDKOf returns the SDK of a known provider, such as "openai".
func SDKOf(name string) SDK {
	p := providers[slices.IndexFunc(providers, func(p provider) bool { return p.name == name })]
	return SDK{p.keys[0], p.variables[0], p.url}
}

// anonymous is the name of a first upstream that is no provider we know.
const anonymous = "default"

// A wish is an upstream that a run asks for, and how freely it can be renamed to
// line up with the recorded ones.
type wish struct {
	cassettes.Upstream
	named     bool // by the user
	unchanged bool // a provider's own address, which nobody asked for
}

// Resolve returns the upstreams for a recording run, given as URL or NAME=URL.
// With none given they are the known providers, or wherever their variables
// point. Each takes the name of the recorded upstream that it continues.
func Resolve(given []string, recorded []cassettes.Upstream) ([]cassettes.Upstream, error) {
	wishes, err := wishesOf(given)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(wishes))
	for _, continues := range []func(wish, cassettes.Upstream) bool{
		func(w wish, r cassettes.Upstream) bool { return w.Name == r.Name },
		func(w wish, r cassettes.Upstream) bool { return !w.named && w.URL == r.URL },
		func(w wish, r cassettes.Upstream) bool {
			return !w.named && !w.unchanged && (w.Name == "" || r.Name == anonymous)
		},
	} {
		for i, w := range wishes {
			for _, r := range recorded {
				if names[i] == "" && !slices.Contains(names, r.Name) && continues(w, r) {
					names[i] = r.Name
				}
			}
		}
	}
	var upstreams []cassettes.Upstream
	for i, w := range wishes {
		if names[i] == "" && w.named && slices.Contains(names, w.Name) {
			return nil, fmt.Errorf("--upstream: two upstreams are named %s", w.Name)
		}
		if names[i] == "" {
			names[i] = freeName(w.Name, i, names)
		}
		// What stands in for an SDK under another name must come first to get its variables.
		at := len(upstreams)
		if len(given) == 0 && names[i] != w.Name {
			at = 0
		}
		upstreams = slices.Insert(upstreams, at, cassettes.Upstream{Name: names[i], URL: w.URL})
	}
	return upstreams, nil
}

func freeName(wanted string, i int, taken []string) string {
	if i == 0 {
		wanted = cmp.Or(wanted, anonymous)
	}
	for ; wanted == "" || slices.Contains(taken, wanted); i++ {
		wanted = strconv.Itoa(i + 1)
	}
	return wanted
}

var namedSpec = regexp.MustCompile(`^(\w+)=(.*)$`)

func wishesOf(given []string) (wishes []wish, err error) {
	for _, spec := range given {
		var w wish
		if m := namedSpec.FindStringSubmatch(spec); m != nil {
			w.Name, w.named, spec = m[1], true, m[2]
		}
		u, err := parse(spec)
		if err != nil {
			return nil, fmt.Errorf("--upstream: %w", err)
		}
		for _, p := range providers {
			if !w.named && strings.HasSuffix(u.Hostname(), p.host) {
				w.Name = p.name
			}
		}
		w.URL = u.String()
		wishes = append(wishes, w)
	}
	if len(given) > 0 {
		return wishes, nil
	}
	for _, p := range providers {
		w := wish{Upstream: cassettes.Upstream{Name: p.name, URL: p.url}, unchanged: true}
		if i := slices.IndexFunc(p.variables, isSet); i >= 0 {
			u, err := parse(os.Getenv(p.variables[i]))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", p.variables[i], err)
			}
			w.URL, w.unchanged = u.String(), false
		}
		if w.URL != "" {
			wishes = append(wishes, w)
		}
	}
	return wishes, nil
}

func isSet(variable string) bool { return os.Getenv(variable) != "" }

// parse does not quote the text in its errors, since a key may be in it.
func parse(text string) (*url.URL, error) {
	u, ok := weburl.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	if !ok {
		return nil, errors.New("want a base URL that begins with http:// or https://, such as http://127.0.0.1:8080/v1")
	}
	if u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("a base URL cannot hold a user, password or query; the client sends its own credentials and parameters")
	}
	return u, nil
}

// Flags returns the --upstream values that record from the same places again,
// or nil if the defaults do.
func Flags(recorded []cassettes.Upstream) (specs []string) {
	custom := false
	for _, u := range recorded {
		custom = custom || !slices.ContainsFunc(providers, func(p provider) bool { return p.name == u.Name })
		specs = append(specs, strings.TrimPrefix(u.Name+"="+u.URL, anonymous+"="))
	}
	if !custom {
		return nil
	}
	return specs
}
