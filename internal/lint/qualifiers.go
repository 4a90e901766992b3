package lint

import (
	"slices"
	"strings"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/tfidf"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// qualifiers searches text for a family's qualifiers: the phrases that tell its
// variants apart. It matches whole words and ignores letter case. In its methods,
// qualifier i is the one that belongs to variants[i].
type qualifiers struct {
	variants []catalog.Variant
	words    [][]string       // the words of each qualifier
	byWord   map[string][]int // the qualifiers that contain each word
}

func qualifiersOf(f catalog.Family) *qualifiers {
	qs := &qualifiers{variants: f.Variants, byWord: map[string][]int{}}
	for i, v := range f.Variants {
		qs.words = append(qs.words, tfidf.Words(v.Qualifier))
		for _, word := range lists.SortedSet(qs.words[i]) {
			qs.byWord[word] = append(qs.byWord[word], i)
		}
	}
	return qs
}

func (qs *qualifiers) text(q int) withhold.Text { return withhold.Text(qs.variants[q].Qualifier) }

// isDuplicate reports whether an earlier variant has the same qualifier as q.
func (qs *qualifiers) isDuplicate(q int) bool {
	return slices.ContainsFunc(qs.words[:q], func(words []string) bool { return slices.Equal(words, qs.words[q]) })
}

// isPrefix reports whether words begin with the qualifier at index q.
func (qs *qualifiers) isPrefix(q int, words []string) bool {
	n := len(qs.words[q])
	return 0 < n && n <= len(words) && slices.Equal(words[:n], qs.words[q])
}

// longestPrefix returns the longest qualifier that words begin with, and its length in
// words. The length is 0 if there is none.
func (qs *qualifiers) longestPrefix(words []string) (q, length int) {
	for _, candidate := range qs.byWord[words[0]] {
		if n := len(qs.words[candidate]); n > length && qs.isPrefix(candidate, words) {
			q, length = candidate, n
		}
	}
	return q, length
}

// findAll returns the qualifiers that appear in words.
func (qs *qualifiers) findAll(words []string) []int {
	var found []int
	for len(words) > 0 {
		q, length := qs.longestPrefix(words)
		if length > 0 && !slices.Contains(found, q) {
			found = append(found, q)
		}
		words = words[max(length, 1):]
	}
	return found
}

// remove blanks out a variant's own qualifier in words, and reports whether it was
// there. The caller can then search the rest for the siblings' qualifiers.
//
// A longer qualifier always wins. For example, "economy plus" counts only as the
// variant "economy plus", and never as the variant "economy".
func (qs *qualifiers) remove(words []string, own int) (rest []string, found bool) {
	rest = slices.Clone(words)
	for i := 0; i < len(rest); {
		_, length := qs.longestPrefix(rest[i:])
		switch {
		case length > len(qs.words[own]):
			i += length
		case qs.isPrefix(own, rest[i:]):
			clear(rest[i : i+len(qs.words[own])])
			found = true
		default:
			i++
		}
	}
	return rest, found
}

var stopWords = strings.Fields("a an and as at by for from in is no not of on or per the to with")

// distinctiveWord returns a word from words that would reveal the variant,
// because no qualifier but its own has it. It returns "" if there is none. Stop words
// and single characters, such as one Chinese character, reveal too little to count.
func (qs *qualifiers) distinctiveWord(words []string, own int) string {
	for _, word := range qs.words[own] {
		meaningful := len([]rune(word)) > 1 && !slices.Contains(stopWords, word)
		if meaningful && len(qs.byWord[word]) == 1 && slices.Contains(words, word) {
			return word
		}
	}
	return ""
}
