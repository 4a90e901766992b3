// Package lists has the operations on slices that the standard library lacks.
// No function changes the elements of the slice that it is given.
package lists

import (
	"cmp"
	"reflect"
	"slices"
)

// Map converts each element. The result is never nil, so JSON shows an empty
// one as [] and not as null.
func Map[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

// Filter returns the elements that keep accepts, or nil if there are none.
func Filter[T any](list []T, keep func(T) bool) (kept []T) {
	for _, element := range list {
		if keep(element) {
			kept = append(kept, element)
		}
	}
	return kept
}

// NonEmpty returns the texts that are not "". The result is never nil.
func NonEmpty(texts ...string) []string {
	return slices.DeleteFunc(append([]string{}, texts...), func(text string) bool { return text == "" })
}

// GroupBy gathers the elements that have the same key. The groups, and the
// elements in each, are in order of first appearance.
func GroupBy[T any, Key comparable](list []T, keyOf func(T) Key) [][]T {
	var groups [][]T
	position := map[Key]int{}
	for _, element := range list {
		key := keyOf(element)
		if _, seen := position[key]; !seen {
			position[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[position[key]] = append(groups[position[key]], element)
	}
	return groups
}

// SortedSet returns the distinct elements in ascending order.
func SortedSet[T cmp.Ordered](list []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(list)))
}

// Union appends to a each element of b that it lacks. Elements are compared deeply.
func Union[T any](a, b []T) []T {
	for _, element := range b {
		if !slices.ContainsFunc(a, func(have T) bool { return reflect.DeepEqual(have, element) }) {
			a = append(a, element)
		}
	}
	return a
}
