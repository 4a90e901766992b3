package miss

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"sort"

	"github.com/tooltape/tooltape/internal/tape"
)

// The distance between two requests is the length in bytes of the words that
// differ in their bodies, plus a penalty for each difference outside the body.
const (
	endpointPenalty = 1 << 20 // another method or path
	casePenalty     = 200
	smallPenalty    = 10 // another query, rep or upstream
)

// The search compares words with only the likeliest entries, so that a miss stays
// quick in a large recording. It compares at most this many entries and bytes.
const (
	shortlistLength = 32
	compareBudget   = 8 << 20
)

// A candidate is an entry of the tape that may be the nearest.
type candidate struct {
	index   int
	penalty int
	// minDistance is the penalty plus the difference in the bodies' sizes. The
	// real distance cannot be less.
	minDistance int
	// estimate is the penalty plus the distance between the bodies' sketches.
	estimate int
}

// nearest returns the index of the entry that is most like the request, or -1.
func (m Miss) nearest() (best int, err error) {
	shortlist, err := m.shortlist()
	if err != nil {
		return 0, err
	}
	buffer := make([]byte, 0, 2*len(m.Request.Body)+1024)
	best, bestDistance, compared := -1, math.MaxInt, 0
	for _, c := range shortlist {
		// A sketch counts a changed byte up to eight times, and punctuation as well.
		isFarOff := (c.estimate-shortlist[0].estimate)/8 > bestDistance
		if c.minDistance >= bestDistance || isFarOff || compared > compareBudget {
			continue
		}
		recorded, err := m.Tape.Entries[c.index].Request(buffer)
		if err != nil {
			return 0, err
		}
		a, b := trimShared(recorded.Body, m.Request.Body)
		compared += len(a) + len(b) + len(recorded.Body)/16 // unpacking costs far less than comparing
		distance := max(c.minDistance, c.penalty+changedWords(a, b))
		if distance < bestDistance {
			best, bestDistance = c.index, distance
		}
	}
	return best, nil
}

// shortlist returns the likeliest entries that are not superseded, lowest estimate first.
func (m Miss) shortlist() (list []candidate, err error) {
	sketches, err := cmp.Or(m.Index, new(Index)).of(m.Tape)
	if err != nil {
		return nil, err
	}
	own := sketchOf(m.Request.Body)
	urlPenalties := map[string]int{} // most entries share a few URLs
	limit := math.MaxInt             // an entry must have a lower estimate to get on the list
	for i, e := range m.Tape.Entries {
		s := &e.Summary
		if _, known := urlPenalties[s.Request.URL]; !known {
			urlPenalties[s.Request.URL] = m.urlPenalty(s.Request.URL)
		}
		penalty := urlPenalties[s.Request.URL] + m.tagPenalty(s)
		c := candidate{index: i, penalty: penalty, minDistance: penalty + abs(e.Size-m.Size)}
		if s.Superseded || c.minDistance >= limit {
			continue
		}
		c.estimate = max(c.minDistance, penalty+own.distance(&sketches[i], limit-penalty))
		if c.estimate >= limit {
			continue
		}
		place := sort.Search(len(list), func(j int) bool { return list[j].estimate > c.estimate })
		list = slices.Insert(list, place, c)
		if len(list) >= shortlistLength {
			list = list[:shortlistLength]
			limit = list[shortlistLength-1].estimate
		}
	}
	return list, nil
}

func (m Miss) tagPenalty(s *tape.Summary) (penalty int) {
	if s.Request.Method != m.Request.Method {
		penalty += endpointPenalty
	}
	if s.Case != m.ID.Case {
		penalty += casePenalty
	}
	if s.Rep != m.ID.Rep || s.Upstream != m.ID.Upstream {
		penalty += smallPenalty
	}
	return penalty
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
