package miss

import (
	"cmp"
	"hash/maphash"
	"iter"
	"math"
	"net/url"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/match"
	"github.com/tooltape/tooltape/internal/tape"
)

// Distance is measured in bytes of changed words. These stand for the rest.
const (
	otherEndpoint = 1 << 20
	otherCase     = 200
	otherTag      = 10
)

// The search looks at the likeliest entries first, and settles for the best so
// far once it has done this much, in bytes. Unpacking is the cheaper work.
const (
	unpackBudget  = 320 << 20
	compareBudget = 24 << 20
)

type candidate struct {
	index int
	// penalty is the distance outside the body; floor adds the least that the body can differ by.
	penalty, floor int
}

// nearest returns the index of the most similar entry, or -1, and how it differs.
func (m Miss) nearest() (int, []match.Difference, error) {
	best, least := -1, math.MaxInt
	buffer := make([]byte, 0, 2*len(m.Request.Body)+1024)
	unpacked, compared := 0, 0
	for _, c := range m.candidates() {
		if c.floor >= least || unpacked > unpackBudget || compared > compareBudget {
			break
		}
		recorded, err := m.Tape.Entries[c.index].Request(buffer)
		if err != nil {
			return 0, nil, err
		}
		a, b := trimShared(recorded.Body, m.Request.Body)
		unpacked, compared = unpacked+len(recorded.Body), compared+len(a)+len(b)
		if distance := max(c.floor, c.penalty+changedWords(a, b)); distance < least {
			best, least = c.index, distance
		}
	}
	if best < 0 {
		return best, nil, nil
	}
	entry := m.Tape.Entries[best]
	recorded, err := entry.Request(nil)
	var differences []match.Difference
	for _, d := range []match.Difference{
		{Path: "upstream", Recorded: entry.Summary.Upstream, Now: m.Upstream},
		{Path: cassettes.CaseHeader, Recorded: orAbsent(entry.Summary.Case), Now: orAbsent(m.Case)},
		{Path: cassettes.RepHeader, Recorded: orAbsent(entry.Summary.Rep), Now: orAbsent(m.Rep)},
	} {
		if d.Recorded != d.Now {
			differences = append(differences, d)
		}
	}
	return best, append(differences, m.Rules.Differences(tape.Matched(recorded), m.Request)...), err
}

func orAbsent(tag string) any {
	if tag == "" {
		return match.Absent{}
	}
	return tag
}

func (m Miss) candidates() []candidate {
	penalties := map[string]int{} // by URL, of which there are few
	var all []candidate
	for i, e := range m.Tape.Entries {
		s := &e.Summary
		if s.Superseded {
			continue
		}
		penalty, known := penalties[s.Request.URL]
		if !known {
			if u, err := url.Parse(s.Request.URL); err != nil || m.Rules.Path(u) != m.Rules.Path(m.Request.URL) {
				penalty = otherEndpoint
			} else if m.Rules.Query(u) != m.Rules.Query(m.Request.URL) {
				penalty = otherTag
			}
			penalties[s.Request.URL] = penalty
		}
		if s.Request.Method != m.Request.Method {
			penalty += otherEndpoint
		}
		if s.Case != m.Case {
			penalty += otherCase
		}
		if s.Rep != m.Rep || s.Upstream != m.Upstream {
			penalty += otherTag
		}
		all = append(all, candidate{i, penalty, penalty + max(e.Size-m.Keys.Size, m.Keys.Size-e.Size)})
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.floor, b.floor) })
	return all
}

// trimShared cuts off the beginning and end that a and b share, in whole words.
func trimShared(a, b []byte) (_, _ []byte) {
	const block = 128 // compared at once, which is far quicker than a byte at a time
	n := min(len(a), len(b))
	head := 0
	for head+block <= n && string(a[head:head+block]) == string(b[head:head+block]) {
		head += block
	}
	for head < n && a[head] == b[head] {
		head++
	}
	for head > 0 && inWord(a[head-1]) {
		head--
	}
	a, b, n = a[head:], b[head:], n-head
	tail := 0
	for tail+block <= n && string(a[len(a)-tail-block:len(a)-tail]) == string(b[len(b)-tail-block:len(b)-tail]) {
		tail += block
	}
	for tail < n && a[len(a)-tail-1] == b[len(b)-tail-1] {
		tail++
	}
	for tail > 0 && inWord(a[len(a)-tail]) {
		tail--
	}
	return a[:len(a)-tail], b[:len(b)-tail]
}

func inWord(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c >= 0x80 }

var seed = maphash.MakeSeed()

// changedWords returns the length of the words that only one side has, whatever
// their order.
func changedWords(a, b []byte) (changed int) {
	surplus := map[uint64]int{}
	for word := range words(a) {
		surplus[maphash.Bytes(seed, word)] += len(word)
	}
	for word := range words(b) {
		surplus[maphash.Bytes(seed, word)] -= len(word)
	}
	for _, n := range surplus {
		changed += max(n, -n)
	}
	return changed
}

func words(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		start := 0
		for i := 0; i <= len(text); i++ {
			if i == len(text) || !inWord(text[i]) {
				if i > start && !yield(text[start:i]) {
					return
				}
				start = i + 1
			}
		}
	}
}
