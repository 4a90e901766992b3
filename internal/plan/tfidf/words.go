package tfidf

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Words splits text into case-folded words. In a script that has no spaces
// between words, such as Chinese, each character counts as a word.
func Words(text string) []string {
	var words []string
	for _, run := range runs(text) {
		if unspaced(run[0]) {
			words = append(words, characters(run)...)
		} else {
			words = append(words, fold(run))
		}
	}
	return words
}

// Terms splits text into the terms by which similarity is measured. Unlike
// [Words], it splits camelCase. In a script without spaces, each pair of adjacent
// characters is a term, because finding the real words would need a dictionary.
func Terms(text string) []string {
	var terms []string
	for _, run := range runs(text) {
		if unspaced(run[0]) {
			terms = append(terms, bigrams(characters(run))...)
			continue
		}
		for _, word := range splitBefore(run, startsCamelWord) {
			terms = append(terms, fold(word))
		}
	}
	return terms
}

// runs returns each unbroken run of letters, digits and combining marks in text.
// A run also ends where a script with spaces meets one without.
func runs(text string) (all [][]rune) {
	for field := range strings.FieldsFuncSeq(norm.NFKC.String(text), isSeparator) {
		runes := []rune(field)
		inUnspaced := unspaced(runes[0])
		changesScript := func(runes []rune, i int) bool {
			if unicode.IsMark(runes[i]) || unspaced(runes[i]) == inUnspaced {
				return false
			}
			inUnspaced = !inUnspaced
			return true
		}
		all = append(all, splitBefore(runes, changesScript)...)
	}
	return all
}

// splitBefore cuts runes before each index at which startsPart is true. It asks
// about each index from 1 upwards, once.
func splitBefore(runes []rune, startsPart func(runes []rune, i int) bool) (parts [][]rune) {
	start := 0
	for i := 1; i < len(runes); i++ {
		if startsPart(runes, i) {
			parts = append(parts, runes[start:i])
			start = i
		}
	}
	return append(parts, runes[start:])
}

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
}

// unspaced reports whether r belongs to a script that has no spaces between
// words. Korean has spaces, but is included because it attaches particles to words.
func unspaced(r rune) bool {
	const longVowel = 'ー' // Hiragana and Katakana share it, so neither table lists it
	return r > unicode.MaxLatin1 && (r == longVowel || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// characters splits a run into letters, each with the combining marks after it.
func characters(run []rune) (list []string) {
	startsLetter := func(runes []rune, i int) bool { return !unicode.IsMark(runes[i]) }
	for _, character := range splitBefore(run, startsLetter) {
		list = append(list, string(character))
	}
	return list
}

// bigrams returns each pair of adjacent characters, or the only character.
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

// startsCamelWord reports whether run[i] is a capital that starts a word. So
// getHTTPResponse splits into get, HTTP and Response, and listURLs into list and URLs.
func startsCamelWord(run []rune, i int) bool {
	if !unicode.IsUpper(run[i]) {
		return false
	}
	isLower := func(i int) bool { return i < len(run) && unicode.IsLower(run[i]) }
	beforePluralS := isLower(i+1) && run[i+1] == 's' && !isLower(i+2)
	return isLower(i-1) || (isLower(i+1) && !beforePluralS)
}

var folder = cases.Fold() // unlike other casers, it is safe for concurrent use

func fold(word []rune) string { return folder.String(string(word)) }
