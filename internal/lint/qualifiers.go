package lint

import (
	"slices"
	"strings"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/tfidf"
	"github.com/tooltape/tooltape/internal/withhold"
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

// in returns the qualifiers that words name.
func (qs *qualifiers) in(words []string) []int {
	var named []int
	for i, word := range words {
		for _, q := range qs.holders[word] {
			if qs.starts(q, words[i:]) && !slices.Contains(named, q) {
				named = append(named, q)
			}
		}
	}
	return named
}

// without blanks out the qualifier own, so that "premium economy" does not name
// "economy". Where own is only part of a sibling's qualifier, it stays.
func (qs *qualifiers) without(words []string, own int) (rest []string, found bool) {
	rest = slices.Clone(words)
	for i := 0; i < len(rest); {
		longest := -1
		for _, q := range qs.holders[rest[i]] {
			if qs.starts(q, rest[i:]) && (longest < 0 || len(qs.words[q]) > len(qs.words[longest])) {
				longest = q
			}
		}
		switch {
		case longest >= 0 && len(qs.words[longest]) > len(qs.words[own]):
			i += len(qs.words[longest])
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
