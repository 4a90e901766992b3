package cassettes

import (
	"cmp"
	"slices"

	"github.com/tooltape/tooltape/internal/text/lists"
)

// Join returns one recording that holds the exchanges of all the parts, in order.
// Its manifest has the upstreams and match rules of every part, and the first plan.
func Join(parts ...*Recording) *Recording {
	joined := new(Recording)
	// The order of upstreams matters, so take it from the part that lists the most.
	mostUpstreamsFirst := slices.SortedStableFunc(slices.Values(parts), func(a, b *Recording) int {
		return len(b.Manifest.Upstreams) - len(a.Manifest.Upstreams)
	})
	for _, part := range mostUpstreamsFirst {
		joined.Manifest.merge(part.Manifest)
		joined.Foreign = joined.Foreign || part.Foreign
	}
	joined.Exchanges = func(yield func(*Exchange, error) bool) {
		for _, part := range parts {
			for e, err := range part.Exchanges {
				if !yield(e, err) || err != nil {
					return
				}
			}
		}
	}
	return joined
}

// merge adds other's upstreams, rules and flags to m, and its plan if m has none.
func (m *Manifest) merge(other Manifest) {
	for _, u := range other.Upstreams {
		if !slices.ContainsFunc(m.Upstreams, func(have Upstream) bool { return have.Name == u.Name }) {
			m.Upstreams = append(m.Upstreams, u)
		}
	}
	// Parts that came in by different ways can all be replayed only with both.
	if m.Via != "" && other.Via != "" && m.Via != other.Via {
		m.Via = "both"
	}
	m.Via = cmp.Or(m.Via, other.Via)
	m.Hosts = lists.Union(m.Hosts, other.Hosts)
	m.Ignore = lists.Union(m.Ignore, other.Ignore)
	m.Mask = lists.Union(m.Mask, other.Mask)
	m.Redacted = m.Redacted || other.Redacted
	m.Sealed = m.Sealed || other.Sealed
	if len(m.Plan) == 0 {
		m.Plan = other.Plan
	}
}
