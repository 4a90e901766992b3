package miss

import (
	"cmp"
	"hash/maphash"
	"iter"
	"math"
	"net/url"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/tape"
)

// Distance is measured in bytes of changed words. These stand for the rest.
const (
	otherEndpoint = 1 << 20
	otherCase     = 200
	otherTag      = 10
)

// The search looks at the likeliest entries first, and settles for the best so
// far once it has unpacked and compared this many bytes.
const (
	unpackBudget  = 320 << 20
	compareBudget = 8 << 20
)

type candidate struct {
	index int
	// penalty is the distance outside the body; floor adds the least that the body can differ by.
	penalty, floor int
	// unshared is the length of both bodies, less the beginning and end that they share.
	unshared int
}

// search returns the index of the most similar entry, or -1. Trimming what two
// bodies share is cheap and finds a single edit among thousands; only the best
// by that measure have their words compared.
func (m Miss) search() (best int, err error) {
	buffer := make([]byte, 0, 2*len(m.Request.Body)+1024)
	trimmed := func(c candidate) (a, b []byte, size int, err error) {
		recorded, err := m.Tape.Entries[c.index].Request(buffer)
		a, b = trimShared(recorded.Body, m.Request.Body)
		return a, b, len(recorded.Body), err
	}
	var shortlist []candidate
	ceiling, unpacked := math.MaxInt, 0
	for _, c := range m.candidates() {
		if c.floor > ceiling || unpacked > unpackBudget {
			break
		}
		a, b, size, err := trimmed(c)
		if err != nil {
			return 0, err
		}
		c.unshared, unpacked = len(a)+len(b), unpacked+size
		shortlist, ceiling = append(shortlist, c), min(ceiling, max(c.floor, c.penalty+c.unshared))
	}
	slices.SortStableFunc(shortlist, func(a, b candidate) int { return cmp.Compare(a.floor+a.unshared/16, b.floor+b.unshared/16) })

	best, least, compared := -1, math.MaxInt, 0
	for _, c := range shortlist {
		if c.floor >= least || compared > compareBudget {
			continue
		}
		a, b, size, err := trimmed(c)
		if err != nil {
			return 0, err
		}
		compared += c.unshared + size/16
		if distance := max(c.floor, c.penalty+changedWords(a, b)); distance < least {
			best, least = c.index, distance
		}
	}
	return best, nil
}

// nearest returns the index of the most similar entry, or -1, and how it differs.
func (m Miss) nearest() (int, []match.Difference, error) {
	best, err := m.search()
	if best < 0 || err != nil {
		return best, nil, err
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
		all = append(all, candidate{index: i, penalty: penalty, floor: penalty + max(e.Size-m.Keys.Size, m.Keys.Size-e.Size)})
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
