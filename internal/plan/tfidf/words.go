package tfidf

import (
	"iter"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Words returns the words of prose, without case. In a script that does not
// put spaces between words, each character is a word.
func Words(text string) []string {
	var words []string
	for run := range runs(text) {
		if unspaced(run[0]) {
			words = append(words, characters(run)...)
		} else {
			words = append(words, fold(run))
		}
	}
	return words
}

// Terms is [Words] for measuring similarity: camelCase is split, and a script
// without spaces gives each pair of adjacent characters, which stands in for
// a dictionary of its words.
func Terms(text string) []string {
	var terms []string
	for run := range runs(text) {
		if unspaced(run[0]) {
			terms = append(terms, bigrams(characters(run))...)
			continue
		}
		start := 0
		for i := 1; i <= len(run); i++ {
			if i == len(run) || startsHump(run, i) {
				terms, start = append(terms, fold(run[start:i])), i
			}
		}
	}
	return terms
}

// runs yields the stretches of letters, digits and marks in text, and cuts them
// where a script with spaces meets one without.
func runs(text string) iter.Seq[[]rune] {
	return func(yield func([]rune) bool) {
		for field := range strings.FieldsFuncSeq(norm.NFKC.String(text), isSeparator) {
			runes, start := []rune(field), 0
			for i := 1; i <= len(runes); i++ {
				if i == len(runes) || unspaced(runes[i]) != unspaced(runes[start]) && !unicode.IsMark(runes[i]) {
					if !yield(runes[start:i]) {
						return
					}
					start = i
				}
			}
		}
	}
}

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
}

// unspaced includes Korean, which has spaces but joins particles to its words.
func unspaced(r rune) bool {
	const longVowel = 'ー' // shared by the two kana, so in neither's table
	return r > unicode.MaxLatin1 && (r == longVowel || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// characters keeps each letter with the marks that follow it.
func characters(run []rune) []string {
	var list []string
	start := 0
	for i := 1; i <= len(run); i++ {
		if i == len(run) || !unicode.IsMark(run[i]) {
			list, start = append(list, string(run[start:i])), i
		}
	}
	return list
}

func bigrams(characters []string) []string {
	if len(characters) == 1 {
		return characters
	}
	pairs := make([]string, len(characters)-1)
	for i := range pairs {
		pairs[i] = characters[i] + characters[i+1]
	}
	return pairs
}

// startsHump finds the capitals that begin words in getHTTPResponse and listURLs.
func startsHump(run []rune, i int) bool {
	lower := func(i int) bool { return i < len(run) && unicode.IsLower(run[i]) }
	if !unicode.IsUpper(run[i]) {
		return false
	}
	plural := lower(i+1) && run[i+1] == 's' && !lower(i+2)
	return lower(i-1) || lower(i+1) && !plural
}

var folder = cases.Fold() // has no state, unlike other casers

func fold(word []rune) string { return folder.String(string(word)) }
