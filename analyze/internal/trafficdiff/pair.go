package trafficdiff

import (
	"strings"
	"unicode"

	"github.com/tooltape/tooltape/internal/text/lists"
)

// pair sets the partner of each conversation that both sides have. Partners always have
// the same case and rep. Each stage looks only at those that are left, and uses hashes,
// so no conversation is tried against all the others.
func pair(base, other []*thread) {
	// The keys go from the strictest to the loosest, so the surest pairs are made first.
	pairByKey(base, other, func(t *thread) digest {
		bytes := t.bytes.Bytes()
		return t.tagged(string(bytes[:]))
	})
	pairByKey(base, other, func(t *thread) digest { return t.tagged(t.first().Model, t.first().System, t.said(), t.Trajectory()) })
	pairByKey(base, other, func(t *thread) digest { return t.tagged(t.first().Model, t.first().System, t.said()) })
	pairByKey(base, other, func(t *thread) digest { return t.tagged(t.said()) })
	pairByKey(base, other, (*thread).beginning)

	candidates := groupByKey(base, func(t *thread) digest { return t.tagged() })
	for tags, threads := range groupByKey(other, func(t *thread) digest { return t.tagged() }) {
		pairByWords(candidates[tags], threads)
		if threads[0].first().Case != "" { // a test's conversation is its own, whatever it now says
			pairByKey(candidates[tags], threads, func(*thread) digest { return digest{} })
		}
	}
}

// said returns the text of all the program's messages.
func (t *thread) said() string {
	return strings.Join(lists.Map(t.messages(), func(m message) string { return m.text }), "\n")
}

func join(a, b *thread) { a.partner, b.partner = b, a }

func unpaired(threads []*thread) []*thread {
	return lists.Filter(threads, func(t *thread) bool { return t.partner == nil })
}

// groupByKey groups the conversations that have no partner yet.
func groupByKey(threads []*thread, keyOf func(*thread) digest) map[digest][]*thread {
	groups := map[digest][]*thread{}
	for _, t := range unpaired(threads) {
		key := keyOf(t)
		groups[key] = append(groups[key], t)
	}
	return groups
}

// pairByKey pairs the conversations that have equal keys, in order.
func pairByKey(base, other []*thread, keyOf func(*thread) digest) {
	candidates := groupByKey(base, keyOf)
	for key, threads := range groupByKey(other, keyOf) {
		for i := range min(len(threads), len(candidates[key])) {
			join(candidates[key][i], threads[i])
		}
	}
}

// maxSharers is the most conversations that can have a word for it to tell them apart.
const maxSharers = 8

// pairByWords pairs the conversations whose opening was edited. The candidate for each
// is the one with which it shares the most rare words, or else the next in order.
func pairByWords(base, other []*thread) {
	words := map[*thread]wordSet{}
	sharers := map[string][]*thread{}
	for _, t := range base {
		words[t] = wordsOf(t.opening())
		for word := range words[t] {
			sharers[word] = append(sharers[word], t)
		}
	}
	for _, t := range other {
		words[t] = wordsOf(t.opening())
	}
	// The closest matches go first, so that a new conversation does not take another's partner.
	for _, least := range []float64{0.9, 0.75, minLikeness} {
		for _, t := range unpaired(other) {
			if best := likeliest(words[t], sharers); best != nil && likeness(words[best], words[t]) >= least {
				join(best, t)
			}
		}
	}
	left := unpaired(base)
	for _, t := range unpaired(other) {
		if len(left) > 0 && likeness(words[left[0]], words[t]) >= minLikeness {
			join(left[0], t)
			left = left[1:]
		}
	}
}

// likeliest returns the unpaired conversation that has the most of these words, where
// a word counts for more the fewer have it. It returns nil if there is none.
func likeliest(words wordSet, sharers map[string][]*thread) (best *thread) {
	const wholeVote = 840 // divisible by every number up to maxSharers
	votes := map[*thread]int{}
	for word := range words {
		if threads := sharers[word]; len(threads) <= maxSharers {
			for _, t := range unpaired(threads) {
				votes[t] += wholeVote / len(threads)
			}
		}
	}
	for t, n := range votes {
		if best == nil || n > votes[best] || n == votes[best] && t.Last().Index < best.Last().Index {
			best = t
		}
	}
	return best
}

type wordSet map[string]bool

// wordsOf splits a text into words. In Chinese and Japanese, each character is one.
func wordsOf(text string) wordSet {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	words := wordSet{}
	for word := range strings.FieldsSeq(spaced.String()) {
		words[word] = true
	}
	return words
}

// minLikeness is the least share of their words that two versions of an opening have in common.
const minLikeness = 0.5

// likeness is 1 if two sets are equal, and 0 if they have no word in common.
func likeness(a, b wordSet) float64 {
	if len(a) > len(b) {
		a, b = b, a
	}
	shared := 0
	for word := range a {
		if b[word] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b), 1))
}
