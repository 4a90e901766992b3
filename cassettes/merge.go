package cassettes

import "slices"

// Join returns the recordings one after another, under a manifest that has the
// upstreams and match rules of all, and the first plan.
func Join(parts ...*Recording) *Recording {
	joined := new(Recording)
	// The part with the most upstreams knows their order best.
	for _, part := range slices.SortedStableFunc(slices.Values(parts), func(a, b *Recording) int {
		return len(b.Manifest.Upstreams) - len(a.Manifest.Upstreams)
	}) {
		joined.Manifest.absorb(part.Manifest)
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

// absorb adds to m what it lacks of other.
func (m *Manifest) absorb(other Manifest) {
	for _, u := range other.Upstreams {
		if !slices.ContainsFunc(m.Upstreams, func(have Upstream) bool { return have.Name == u.Name }) {
			m.Upstreams = append(m.Upstreams, u)
		}
	}
	m.Ignore = union(m.Ignore, other.Ignore)
	m.Mask = union(m.Mask, other.Mask)
	m.Redacted = m.Redacted || other.Redacted
	m.Sealed = m.Sealed || other.Sealed
	if len(m.Plan) == 0 {
		m.Plan = other.Plan
	}
}

func union(a, b []string) []string {
	for _, s := range b {
		if !slices.Contains(a, s) {
			a = append(a, s)
		}
	}
	return a
}
