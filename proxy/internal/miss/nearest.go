package miss

import (
	"cmp"
	"math"
	"net/url"
	"slices"
)

// The distance between two requests is the length in bytes of the words that
// differ in their bodies, plus a penalty for each difference outside the body.
const (
	endpointPenalty = 1 << 20 // another method or path
	casePenalty     = 200
	smallPenalty    = 10 // another query, rep or upstream
)

// The search tries the likeliest entries first. So that a miss stays quick in a
// large recording, it stops once it has unpacked or compared this many bytes.
const (
	unpackBudget  = 320 << 20
	compareBudget = 8 << 20
)

// A candidate is an entry of the tape that may be the nearest.
type candidate struct {
	index   int
	penalty int
	// minDistance is the penalty plus the difference in the bodies' sizes. The
	// real distance cannot be less.
	minDistance int
	// unshared is the length of both bodies without their common beginning and end.
	unshared int
}

// nearest returns the index of the entry that is most like the request, or -1.
//
// It works in two passes. The first cuts off the beginning and end that two bodies
// share, which is cheap and finds a single edit among thousands of requests. The
// second compares the words of the most promising candidates.
func (m Miss) nearest() (best int, err error) {
	buffer := make([]byte, 0, 2*len(m.Request.Body)+1024)
	var shortlist []candidate
	maxDistance, unpacked := math.MaxInt, 0 // the nearest entry is no further than maxDistance
	for _, c := range m.candidates() {
		if c.minDistance > maxDistance || unpacked > unpackBudget {
			break
		}
		recorded, err := m.Tape.Entries[c.index].Request(buffer)
		if err != nil {
			return 0, err
		}
		a, b := trimShared(recorded.Body, m.Request.Body)
		c.unshared = len(a) + len(b)
		unpacked += len(recorded.Body)
		maxDistance = min(maxDistance, max(c.minDistance, c.penalty+c.unshared))
		shortlist = append(shortlist, c)
	}
	// Two small edits far apart leave much unshared, so that length gets little weight.
	slices.SortStableFunc(shortlist, func(a, b candidate) int {
		return cmp.Compare(a.minDistance+a.unshared/16, b.minDistance+b.unshared/16)
	})

	best, bestDistance, compared := -1, math.MaxInt, 0
	for _, c := range shortlist {
		if c.minDistance >= bestDistance || compared > compareBudget {
			continue
		}
		recorded, err := m.Tape.Entries[c.index].Request(buffer)
		if err != nil {
			return 0, err
		}
		compared += c.unshared + len(recorded.Body)/16 // unpacking costs far less than comparing
		distance := max(c.minDistance, c.penalty+changedWords(trimShared(recorded.Body, m.Request.Body)))
		if distance < bestDistance {
			best, bestDistance = c.index, distance
		}
	}
	return best, nil
}

// candidates returns the entries that are not superseded, lowest minDistance first.
func (m Miss) candidates() []candidate {
	urlPenalties := map[string]int{} // most entries share a few URLs
	var all []candidate
	for i, e := range m.Tape.Entries {
		s := &e.Summary
		if s.Superseded {
			continue
		}
		penalty, known := urlPenalties[s.Request.URL]
		if !known {
			penalty = m.urlPenalty(s.Request.URL)
			urlPenalties[s.Request.URL] = penalty
		}
		if s.Request.Method != m.Request.Method {
			penalty += endpointPenalty
		}
		if s.Case != m.ID.Case {
			penalty += casePenalty
		}
		if s.Rep != m.ID.Rep || s.Upstream != m.ID.Upstream {
			penalty += smallPenalty
		}
		all = append(all, candidate{index: i, penalty: penalty, minDistance: penalty + abs(e.Size-m.Size)})
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.minDistance, b.minDistance) })
	return all
}

func (m Miss) urlPenalty(recordedURL string) int {
	u, err := url.Parse(recordedURL)
	switch {
	case err != nil || m.Rules.Path(u) != m.Rules.Path(m.Request.URL):
		return endpointPenalty
	case m.Rules.Query(u) != m.Rules.Query(m.Request.URL):
		return smallPenalty
	}
	return 0
}

func abs(n int) int { return max(n, -n) }
