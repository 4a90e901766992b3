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
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/text/withhold"
	"github.com/tooltape/tooltape/internal/wire"
)

// An origin says where a recording's answers came from. Each list is sorted,
// and is empty if the recording does not have that information.
type origin struct {
	requestedModels []string // the models that the requests named
	answeringModels []string // the models that the responses named
	apis, hosts     []string
}

func originOfSweep(m cassettes.Manifest, s plan.Settings, served map[string]int) origin {
	o := origin{requestedModels: []string{s.Model}, apis: []string{s.API}, answeringModels: slices.Sorted(maps.Keys(served))}
	for _, upstream := range m.Upstreams {
		if address, err := url.Parse(upstream.URL); err == nil {
			o.hosts = addSorted(o.hosts, providerName(address.Hostname()))
		}
	}
	return o
}

var apiNames = map[wire.Dialect]string{wire.Chat: "chat", wire.Responses: "responses"}

func originOfSteps(steps []*conversation.Step) (o origin) {
	for _, s := range steps {
		o.requestedModels = addSorted(o.requestedModels, s.Model)
		o.answeringModels = addSorted(o.answeringModels, s.Turn.Model)
		o.apis = addSorted(o.apis, cmp.Or(apiNames[s.Dialect], string(s.Dialect)))
		o.hosts = addSorted(o.hosts, providerName(s.Host))
	}
	return o
}

// addSorted inserts name into a sorted list, unless it is empty or already there.
func addSorted(sorted []string, name string) []string {
	i, found := slices.BinarySearch(sorted, name)
	if !found && name != "" {
		return slices.Insert(sorted, i, name)
	}
	return sorted
}

// providerName normalises a host name. All loopback addresses become "localhost".
func providerName(host string) string {
	if net.ParseIP(host).IsLoopback() {
		return "localhost"
	}
	return strings.ToLower(host)
}

// describeDifference returns a phrase such as "use different APIs (chat against
// responses)", or "" if the same model answered in both recordings.
func (o origin) describeDifference(other origin) string {
	describe := func(what string, a, b []string) string {
		return fmt.Sprintf("%s (%s against %s)", what, strings.Join(a, ", "), strings.Join(b, ", "))
	}
	differ := func(a, b []string) bool { return len(a) > 0 && len(b) > 0 && !slices.Equal(a, b) }
	otherAnsweredToo := func(model string) bool { return slices.Contains(other.answeringModels, model) }
	switch {
	case differ(o.requestedModels, other.requestedModels):
		return describe("ask for different models", o.requestedModels, other.requestedModels)
	case differ(o.hosts, other.hosts):
		return describe("use different providers", o.hosts, other.hosts)
	case differ(o.apis, other.apis):
		return describe("use different APIs", o.apis, other.apis)
	case differ(o.answeringModels, other.answeringModels) && !slices.ContainsFunc(o.answeringModels, otherAnsweredToo):
		return describe("were answered by different models", o.answeringModels, other.answeringModels)
	}
	return ""
}

// settingsOf returns the plan's other settings that can affect an answer, keyed by their flag.
func settingsOf(p *plan.Plan) map[string]string {
	if p == nil {
		return nil
	}
	settings := map[string]string{"--extra-body": strings.Join(strings.Fields(string(scrub.WithoutFields(p.Settings.ExtraBody))), " ")}
	settings["--system"] = p.Settings.System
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

// settingChanges lists the settings that differ. If withheld is true it hides
// the extra body and the system prompt, which may name a tool from the private catalog.
func settingChanges(before, after map[string]string, withheld bool) (list []changes.Change) {
	if before == nil || after == nil {
		return nil
	}
	for _, flag := range []string{"--temperature", "--max-tokens", "--max-turns", "--extra-body", "--system"} {
		oldValue, newValue := before[flag], after[flag]
		if oldValue == newValue {
			continue
		}
		if withheld && (flag == "--extra-body" || flag == "--system") {
			oldValue, newValue = withhold.Hide(oldValue), withhold.Hide(newValue)
		}
		list = append(list, changes.Change{
			Subject: changes.Subject{Part: changes.Setting, Name: flag},
			Kind:    changes.Changed,
			Before:  cmp.Or(oldValue, "unset"),
			After:   cmp.Or(newValue, "unset"),
		})
	}
	return list
}
