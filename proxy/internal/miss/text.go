package miss

import (
	"bytes"
	"hash/maphash"
	"unicode/utf8"

	"github.com/tooltape/tooltape/internal/text/overlap"
)

// trimShared cuts off the beginning and end that a and b share, but never cuts
// inside a word: "in Oslo now" and "in Osaka now" leave "Oslo" and "Osaka".
func trimShared(a, b []byte) (_, _ []byte) {
	head := len(bytes.TrimRightFunc(a[:overlap.Prefix(a, b)], inWord))
	a, b = a[head:], b[head:]
	tail := len(bytes.TrimLeftFunc(a[len(a)-overlap.Suffix(a, b):], inWord))
	return a[:len(a)-tail], b[:len(b)-tail]
}

// inWord reports whether r is a letter, a digit or anything beyond ASCII.
func inWord(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r >= utf8.RuneSelf
}

func betweenWords(r rune) bool { return !inWord(r) }

var seed = maphash.MakeSeed()

// changedWords returns the total length of the words that only one of a and b
// has. The order of the words does not matter.
func changedWords(a, b []byte) (changed int) {
	surplus := map[uint64]int{}
	for word := range bytes.FieldsFuncSeq(a, betweenWords) {
		surplus[maphash.Bytes(seed, word)] += len(word)
	}
	for word := range bytes.FieldsFuncSeq(b, betweenWords) {
		surplus[maphash.Bytes(seed, word)] -= len(word)
	}
	for _, n := range surplus {
		changed += abs(n)
	}
	return changed
}
