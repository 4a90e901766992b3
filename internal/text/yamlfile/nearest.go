package yamlfile

import "strings"

// maxTypoLength is the longest word that [Nearest] tries to correct, since the
// work grows with the square of the length.
const maxTypoLength = 200

// Nearest returns the known word that word is most likely a misspelling of, or ""
// if none is close. It ignores letter case, and allows one edit for every three
// letters: at least one and at most four.
func Nearest(word string, known []string) string {
	typed := []rune(strings.ToLower(word))
	best, maxEdits := "", min(max(len(typed)/3, 1), 4)
	for _, candidate := range known {
		letters := []rune(strings.ToLower(candidate))
		lengthGap := max(len(typed)-len(letters), len(letters)-len(typed))
		if lengthGap > maxEdits || len(typed) > maxTypoLength {
			continue
		}
		if edits := editDistance(typed, letters); edits <= maxEdits {
			best, maxEdits = candidate, edits-1 // a later candidate must be closer to win
		}
	}
	return best
}

// editDistance counts the insertions, deletions, substitutions and swaps of
// adjacent letters that turn a into b.
func editDistance(a, b []rune) int {
	// Only the last three rows of the usual table are needed.
	beforePrevious, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		beforePrevious, previous, row = previous, row, beforePrevious
		row[0] = i + 1
		for j := range b {
			cost := previous[j]
			if a[i] != b[j] {
				cost = 1 + min(cost, previous[j+1], row[j])
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				cost = min(cost, beforePrevious[j-1]+1)
			}
			row[j+1] = cost
		}
	}
	return row[len(b)]
}
