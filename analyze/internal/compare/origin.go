package compare

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/text/withhold"
	"github.com/tooltape/tooltape/internal/wire"
)

// An origin is who gave a recording's answers. Each list is sorted, and is
// empty if the recording does not say.
type origin struct {
	asked, served, apis, hosts []string
}

func originOfSweep(m cassettes.Manifest, s plan.Settings, served map[string]int) origin {
	o := origin{asked: []string{s.Model}, apis: []string{s.API}, served: slices.Sorted(maps.Keys(served))}
	for _, upstream := range m.Upstreams {
		if address, err := url.Parse(upstream.URL); err == nil {
			o.hosts = include(o.hosts, provider(address.Hostname()))
		}
	}
	return o
}

var apiNames = map[wire.Dialect]string{wire.Chat: "chat", wire.Responses: "responses"}

func originOfSteps(steps []*conversation.Step) (o origin) {
	for _, s := range steps {
		o.asked, o.served = include(o.asked, s.Model), include(o.served, s.Turn.Model)
		o.apis, o.hosts = include(o.apis, cmp.Or(apiNames[s.Dialect], string(s.Dialect))), include(o.hosts, provider(s.Host))
	}
	return o
}

func include(sorted []string, name string) []string {
	if i, found := slices.BinarySearch(sorted, name); !found && name != "" {
		return slices.Insert(sorted, i, name)
	}
	return sorted
}

// provider gives all loopback addresses one name.
func provider(host string) string {
	if net.ParseIP(host).IsLoopback() {
		return "localhost"
	}
	return strings.ToLower(host)
}

// differsFrom completes a sentence about two recordings, or returns "" if the
// same model gave both.
func (o origin) differsFrom(other origin) string {
	both := func(what string, a, b []string) string {
		return fmt.Sprintf("%s (%s against %s)", what, strings.Join(a, ", "), strings.Join(b, ", "))
	}
	differ := func(a, b []string) bool { return len(a) > 0 && len(b) > 0 && !slices.Equal(a, b) }
	switch {
	case differ(o.asked, other.asked):
		return both("ask for different models", o.asked, other.asked)
	case differ(o.hosts, other.hosts):
		return both("use different providers", o.hosts, other.hosts)
	case differ(o.apis, other.apis):
		return both("use different APIs", o.apis, other.apis)
	case differ(o.served, other.served) && !slices.ContainsFunc(o.served, func(m string) bool { return slices.Contains(other.served, m) }):
		return both("were answered by different models", o.served, other.served)
	}
	return ""
}

// settingsOf returns, by flag, what else of a plan shapes the answers.
func settingsOf(p *plan.Plan) map[string]string {
	if p == nil {
		return nil
	}
	settings := map[string]string{"--extra-body": strings.Join(strings.Fields(string(p.Settings.ExtraBody)), " ")}
	if t := p.Settings.Temperature; t != nil {
		settings["--temperature"] = fmt.Sprint(*t)
	}
	if n := p.Settings.MaxTokens; n > 0 {
		settings["--max-tokens"] = fmt.Sprint(n)
	}
	if p.Suite != nil {
		settings["--max-turns"] = fmt.Sprint(p.Suite.MaxTurns)
	}
	return settings
}

// settingChanges lists the settings that differ. The extra body may name a tool,
// so it is withheld if the catalog's text is.
func settingChanges(before, after map[string]string, withheld bool) []changes.Change {
	if before == nil || after == nil {
		return nil
	}
	var list []changes.Change
	for _, flag := range []string{"--temperature", "--max-tokens", "--max-turns", "--extra-body"} {
		was, now := before[flag], after[flag]
		if was == now {
			continue
		}
		if withheld && flag == "--extra-body" {
			was, now = withhold.Hide(was), withhold.Hide(now)
		}
		list = append(list, changes.Change{Subject: changes.Subject{Part: changes.Setting, Name: flag}, Kind: changes.Changed, Before: cmp.Or(was, "unset"), After: cmp.Or(now, "unset")})
	}
	return list
}
