package yamlfile

import "strings"

// Nearest returns the known word that word is most likely a slip for, or "" if
// none is close.
func Nearest(word string, known []string) string {
	typed := []rune(strings.ToLower(word))
	best, least := "", min(max(len(typed)/3, 1), 4)+1
	for _, candidate := range known {
		meant := []rune(strings.ToLower(candidate))
		if gap := len(typed) - len(meant); max(gap, -gap) >= least || len(typed) > 200 {
			continue
		}
		if d := edits(typed, meant); d < least {
			best, least = candidate, d
		}
	}
	return best
}

// edits counts the insertions, deletions, substitutions and swaps of adjacent
// letters that turn a into b.
func edits(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range b {
			cost := last[j]
			if a[i] != b[j] {
				cost = 1 + min(cost, last[j+1], row[j])
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				cost = min(cost, older[j-1]+1)
			}
			row[j+1] = cost
		}
	}
	return row[len(b)]
}
