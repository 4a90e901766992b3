package plain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// ShortList joins names with commas. It shows at most eight, and counts the rest.
func ShortList(names []string) string {
	const maxShown = 8
	if len(names) > maxShown {
		return fmt.Sprintf("%s and %s more", strings.Join(names[:maxShown], ", "), Number(len(names)-maxShown))
	}
	return strings.Join(names, ", ")
}

// List joins one or more names, with the conjunction before the last: "a, b or c".
func List(names []string, conjunction string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}

// ByCount returns the keys of counts, from the highest count to the lowest.
// Ties are in alphabetical order.
func ByCount(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}

// CompareNumbers orders texts by the whole numbers that they spell. Any other text counts as 0.
func CompareNumbers(a, b string) int {
	x, _ := strconv.Atoi(a)
	y, _ := strconv.Atoi(b)
	return x - y
}
