package lint

import (
	"slices"
	"strings"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/tfidf"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// qualifiers finds a family's qualifiers in text, as whole words in any case.
// They are known by the indexes of their variants.
type qualifiers struct {
	variants []catalog.Variant
	words    [][]string
	holders  map[string][]int // the qualifiers that hold each word
}

func qualifiersOf(f catalog.Family) *qualifiers {
	qs := &qualifiers{variants: f.Variants, holders: map[string][]int{}}
	for i, v := range f.Variants {
		qs.words = append(qs.words, tfidf.Words(v.Qualifier))
		for _, word := range slices.Compact(slices.Sorted(slices.Values(qs.words[i]))) {
			qs.holders[word] = append(qs.holders[word], i)
		}
	}
	return qs
}

func (qs *qualifiers) text(q int) withhold.Text { return withhold.Text(qs.variants[q].Qualifier) }

// first returns the first qualifier with the same words as q.
func (qs *qualifiers) first(q int) int {
	return slices.IndexFunc(qs.words, func(words []string) bool { return slices.Equal(words, qs.words[q]) })
}

func (qs *qualifiers) starts(q int, words []string) bool {
	n := len(qs.words[q])
	return 0 < n && n <= len(words) && slices.Equal(words[:n], qs.words[q])
}

// longest returns the longest qualifier that words start with and its length,
// which is 0 if there is none.
func (qs *qualifiers) longest(words []string) (q, length int) {
	for _, candidate := range qs.holders[words[0]] {
		if n := len(qs.words[candidate]); n > length && qs.starts(candidate, words) {
			q, length = candidate, n
		}
	}
	return q, length
}

// in returns the qualifiers that words name.
func (qs *qualifiers) in(words []string) []int {
	var named []int
	for len(words) > 0 {
		q, length := qs.longest(words)
		if length > 0 && !slices.Contains(named, q) {
			named = append(named, q)
		}
		words = words[max(length, 1):]
	}
	return named
}

// without blanks out the qualifier own, so that "premium economy" does not name
// "economy". Where own is only part of a sibling's qualifier, it stays.
func (qs *qualifiers) without(words []string, own int) (rest []string, found bool) {
	rest = slices.Clone(words)
	for i := 0; i < len(rest); {
		switch _, length := qs.longest(rest[i:]); {
		case length > len(qs.words[own]):
			i += length
		case qs.starts(own, rest[i:]):
			clear(rest[i : i+len(qs.words[own])])
			found = true
		default:
			i++
		}
	}
	return rest, found
}

var functionWords = strings.Fields("a an and as at by for from in is no not of on or per the to with")

// distinctiveIn returns a word of the qualifier own that is among words and
// that no sibling's qualifier has. A lone letter, or character of a script
// without spaces, is not distinctive.
func (qs *qualifiers) distinctiveIn(words []string, own int) string {
	for _, word := range qs.words[own] {
		if len(qs.holders[word]) == 1 && len([]rune(word)) > 1 && !slices.Contains(functionWords, word) && slices.Contains(words, word) {
			return word
		}
	}
	return ""
}
