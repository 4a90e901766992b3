package plain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ShortList lists names, or the first few of many.
func ShortList(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(names[:most], ", "), Number(len(names)-most))
	}
	return strings.Join(names, ", ")
}

// List writes one or more names as "a, b or c".
func List(names []string, conjunction string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}

// ByCount returns the names that were counted, the most frequent first.
func ByCount(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}
