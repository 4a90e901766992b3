package trafficdiff

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/rpc"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A requestGroup counts the exchanges of one title that are in no conversation. It
// is also their JSON.
type requestGroup struct {
	Title string `json:"request"`
	// These go by request. An exchange is changed if it got another answer.
	Added     int `json:"added"`
	Removed   int `json:"removed"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
}

func (g *requestGroup) differing() int { return g.Added + g.Removed + g.Changed }

// describeOther names an exchange that is not a model call, and returns the part of
// its answer that is compared. Ports and JSON-RPC ids are left out, because they
// differ from run to run.
func describeOther(e *cassettes.Exchange) (title string, answer []byte) {
	portless := *e
	where := e.Request.URL
	if address, err := url.Parse(where); err == nil {
		address.Host = strings.TrimSuffix(address.Host, ":"+address.Port())
		portless.Request.URL, where = address.String(), address.Host+address.Path
	}
	title = modelcall.MCPTitle(&portless)
	if title == "" {
		return e.Request.Method + " " + where, e.Response.Body
	}
	messages := rpc.Messages(e.Response.Body)
	if len(messages) == 0 {
		return "MCP " + title, e.Response.Body
	}
	for _, m := range messages {
		answer = append(answer, canonical(string(m.WithID("0").Raw))...)
	}
	return "MCP " + title, answer
}

// compareOtherRequests returns a group for each title. Those that differ most come first.
func compareOtherRequests(base, other *side) []*requestGroup {
	isOther := func(e exchange) bool { return e.title != "" }
	before, after := lists.Filter(base.exchanges, isOther), lists.Filter(other.exchanges, isOther)
	unchanged, before, after := takeCommon(before, after, func(e exchange) exchange { return e })
	changed, removed, added := takeCommon(before, after, func(e exchange) exchange { return exchange{title: e.title, request: e.request} })

	groups := map[string]*requestGroup{}
	groupOf := func(e exchange) *requestGroup {
		if groups[e.title] == nil {
			groups[e.title] = &requestGroup{Title: e.title}
		}
		return groups[e.title]
	}
	for _, e := range unchanged {
		groupOf(e).Unchanged++
	}
	for _, e := range changed {
		groupOf(e).Changed++
	}
	for _, e := range removed {
		groupOf(e).Removed++
	}
	for _, e := range added {
		groupOf(e).Added++
	}
	sorted := slices.AppendSeq([]*requestGroup{}, maps.Values(groups))
	slices.SortFunc(sorted, func(a, b *requestGroup) int {
		return cmp.Or(b.differing()-a.differing(), strings.Compare(a.Title, b.Title))
	})
	return sorted
}

// takeCommon pairs the exchanges of a and b that have equal keys. It returns one of
// each pair, and what is left of the two lists.
func takeCommon(a, b []exchange, keyOf func(exchange) exchange) (common, restOfA, restOfB []exchange) {
	unpaired := map[exchange]int{} // counts the exchanges of a that have no partner yet
	for _, e := range a {
		unpaired[keyOf(e)]++
	}
	for _, e := range b {
		if unpaired[keyOf(e)] > 0 {
			unpaired[keyOf(e)]--
			common = append(common, e)
		} else {
			restOfB = append(restOfB, e)
		}
	}
	for _, e := range a {
		if unpaired[keyOf(e)] > 0 {
			unpaired[keyOf(e)]--
			restOfA = append(restOfA, e)
		}
	}
	return common, restOfA, restOfB
}
