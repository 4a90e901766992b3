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
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/weburl"
)

// defaultName is given to the first upstream when it is not a known provider.
const defaultName = "default"

// A requestedUpstream is an upstream that a run asks for. Its name may still
// change to match a recorded upstream, unless the user chose it.
type requestedUpstream struct {
	cassettes.Upstream
	namedByUser bool // it was given as NAME=URL
	builtIn     bool // it is a provider's default address, which no flag or variable set
}

// Resolve returns the upstreams for a recording run. Each given value is URL or
// NAME=URL. If none is given, Resolve returns the known providers, at their
// default addresses or wherever their variables point. It adds those too if every
// given value only names a variable, since the SDKs need somewhere else to go.
//
// Answers are looked up by upstream name. So an upstream that takes the place
// of a recorded one gets its name, and the recorded answers stay usable.
func Resolve(given []string, recorded []cassettes.Upstream) ([]cassettes.Upstream, error) {
	requested, err := requestedUpstreams(given)
	if err != nil {
		return nil, err
	}
	names := recordedNames(requested, recorded)
	var upstreams []cassettes.Upstream
	for i, r := range requested {
		if names[i] == "" {
			if r.namedByUser && slices.Contains(names, r.Name) {
				return nil, fmt.Errorf("--upstream: two upstreams are named %s", r.Name)
			}
			names[i] = unusedName(r.Name, i, names)
		}
		// [Environment] looks for an upstream that has the provider's name, and falls back to
		// the first that names no variable. A renamed default is not found by name, so put
		// it before the other defaults.
		position := len(upstreams)
		if i >= len(given) && names[i] != r.Name {
			position = len(given)
		}
		upstreams = slices.Insert(upstreams, position, cassettes.Upstream{Name: names[i], URL: r.URL})
	}
	return upstreams, nil
}

// matchRules pair a requested upstream with a recorded one, surest rule first.
var matchRules = []func(requestedUpstream, cassettes.Upstream) bool{sameName, sameURL, movedAddress}

func sameName(r requestedUpstream, old cassettes.Upstream) bool { return r.Name == old.Name }

func sameURL(r requestedUpstream, old cassettes.Upstream) bool {
	return !r.namedByUser && r.URL == old.URL
}

// movedAddress matches a server whose address changed, such as a local model
// on a new port. It never matches two different known providers.
func movedAddress(r requestedUpstream, old cassettes.Upstream) bool {
	eitherIsUnknown := r.Name == "" || old.Name == defaultName
	return !r.namedByUser && !r.builtIn && eitherIsUnknown
}

// recordedNames returns, for each requested upstream, the name of the recorded
// upstream that it matches, or "". No name is used twice.
func recordedNames(requested []requestedUpstream, recorded []cassettes.Upstream) []string {
	names := make([]string, len(requested))
	for _, matches := range matchRules {
		for i, r := range requested {
			for _, old := range recorded {
				if names[i] == "" && !slices.Contains(names, old.Name) && matches(r, old) {
					names[i] = old.Name
				}
			}
		}
	}
	return names
}

// unusedName names the upstream at index i. If the preferred name is empty or
// taken, the name is a number: "2" for the second upstream, or the next free one.
func unusedName(preferred string, i int, taken []string) string {
	name := preferred
	if i == 0 {
		name = cmp.Or(name, defaultName)
	}
	for number := i + 1; name == "" || slices.Contains(taken, name); number++ {
		name = strconv.Itoa(number)
	}
	return name
}

var nameAndURL = regexp.MustCompile(`^(\w+)=(.*)$`)

// requestedUpstreams parses the given values, and adds the defaults if the SDKs need them.
func requestedUpstreams(given []string) (requested []requestedUpstream, err error) {
	for _, value := range given {
		var r requestedUpstream
		if parts := nameAndURL.FindStringSubmatch(value); parts != nil {
			r.Name, r.namedByUser, value = parts[1], true, parts[2]
		}
		base, err := parseBaseURL(value)
		if err != nil {
			return nil, fmt.Errorf("--upstream: %w", err)
		}
		for _, p := range all {
			if !r.namedByUser && p.hosts.Match(base) {
				r.Name = p.Name
			}
		}
		r.URL = base.String()
		requested = append(requested, r)
	}
	if slices.ContainsFunc(requested, func(r requestedUpstream) bool { return !namesVariable(r.Upstream) }) {
		return requested, nil
	}
	defaults, err := defaultUpstreams()
	for _, d := range defaults {
		replaced := slices.ContainsFunc(requested, func(r requestedUpstream) bool { return Named(d.Name).servedBy(r.Upstream) })
		if !replaced {
			requested = append(requested, d)
		}
	}
	return requested, err
}

// IsUnnamed reports whether an upstream's name only stands for its position, as
// when --upstream gives a bare URL.
func IsUnnamed(u cassettes.Upstream) bool {
	_, err := strconv.Atoi(u.Name)
	return err == nil || u.Name == defaultName || strings.ContainsAny(u.Name, ".:")
}

// defaultUpstreams returns each provider at the address that its SDKs would use.
func defaultUpstreams() (requested []requestedUpstream, err error) {
	for _, p := range all {
		r := requestedUpstream{Upstream: cassettes.Upstream{Name: p.Name, URL: p.baseURL}, builtIn: true}
		if i := slices.IndexFunc(p.baseVars, isSet); i >= 0 {
			base, err := parseBaseURL(os.Getenv(p.baseVars[i]))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", p.baseVars[i], err)
			}
			r.URL, r.builtIn = base.String(), false
		}
		if r.URL != "" {
			requested = append(requested, r)
		}
	}
	return requested, nil
}

// parseBaseURL never quotes text in its errors, because text may contain a key.
func parseBaseURL(text string) (*url.URL, error) {
	u, ok := weburl.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	if !ok {
		return nil, errors.New("want a base URL that begins with http:// or https://, such as http://127.0.0.1:8080/v1")
	}
	if u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("a base URL cannot hold a user, password or query; the client sends its own credentials and parameters")
	}
	return u, nil
}

// Flags returns the --upstream values that record from the same addresses again.
// It leaves out the providers that a run would reach at those addresses anyway.
func Flags(recorded []cassettes.Upstream) (values []string) {
	recorded = lists.Filter(recorded, func(u cassettes.Upstream) bool { return u != ollamaAtHome })
	needed := lists.Filter(recorded, func(u cassettes.Upstream) bool { return !isDefault(u) })
	// A flag that does more than name a variable turns the defaults off, so they need flags too.
	if slices.ContainsFunc(needed, func(u cassettes.Upstream) bool { return !namesVariable(u) }) {
		needed = recorded
	}
	for _, u := range needed {
		if u.Name == defaultName || !simpleName.MatchString(u.Name) {
			values = append(values, u.URL)
		} else {
			values = append(values, u.Name+"="+u.URL)
		}
	}
	return values
}

// isDefault reports whether u is a provider at its own address, or where its variable points.
func isDefault(u cassettes.Upstream) bool {
	if p := Named(u.Name); p != nil && p.baseURL == u.URL {
		return true
	}
	defaults, _ := defaultUpstreams() // with a bad variable, every other address needs its flag
	return slices.ContainsFunc(defaults, func(d requestedUpstream) bool { return d.Upstream == u })
}
