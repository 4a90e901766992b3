package suite

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tooltape/tooltape/internal/text/lists"
)

// A Count is the number of tools that a row offers in a crowd, the suite's own included.
type Count int

// These two counts are not numbers of tools. They keep their meaning when a server gains a tool.
const (
	Alone    Count = 0             // the control, with no foreign tool
	Everyone Count = math.MaxInt32 // every foreign tool
)

// ParseCount reads one value of --counts.
func ParseCount(word string) (Count, error) {
	if word == "all" {
		return Everyone, nil
	}
	n, err := strconv.Atoi(word)
	if err != nil || n < 1 || Count(n) >= Everyone {
		return 0, fmt.Errorf("%q is neither a number of tools nor \"all\"", word)
	}
	return Count(n), nil
}

// String returns "alone", "32 tools" or "all tools".
func (c Count) String() string {
	switch c {
	case Alone:
		return "alone"
	case Everyone:
		return "all tools"
	}
	return fmt.Sprintf("%d tools", c)
}

// tagSuffix returns what the count adds to a row's case tag. The control adds
// nothing, so it is the same row as in a recording without a crowd.
func (c Count) tagSuffix() string {
	switch c {
	case Alone:
		return ""
	case Everyone:
		return "@crowd-all"
	}
	return fmt.Sprintf("@crowd-%d", c)
}

// Size returns how many tools are offered at a count, to a case that asks for no optional host tool.
func (s *Suite) Size(count Count) int {
	own := len(s.Tools) + len(s.hostTools(new(Case)))
	switch count {
	case Alone:
		return own
	case Everyone:
		return own + len(s.Crowd.Tools)
	}
	return int(count)
}

// CountsOf returns the counts that any of the selections asks for, in ascending order.
func CountsOf(selections ...Selection) (counts []Count) {
	for _, selection := range selections {
		if len(selection.Counts) == 0 {
			counts = append(counts, Alone)
		}
		counts = append(counts, selection.Counts...)
	}
	return lists.SortedSet(counts)
}

// HasCrowd reports whether any of the selections asks for rows with foreign tools.
func HasCrowd(selections ...Selection) bool {
	return slices.ContainsFunc(CountsOf(selections...), func(count Count) bool { return count != Alone })
}
