package lists

import (
	"reflect"
	"strconv"
	"testing"
)

func TestLists(t *testing.T) {
	numbers := []int{3, 2, 3, 1}
	isOdd := func(n int) bool { return n%2 == 1 }
	for name, c := range map[string]struct{ got, want any }{
		"Map":                 {Map(numbers, strconv.Itoa), []string{"3", "2", "3", "1"}},
		"Map of nothing":      {Map(nil, strconv.Itoa), []string{}},
		"Filter":              {Filter(numbers, isOdd), []int{3, 3, 1}},
		"Filter to nothing":   {Filter([]int{2}, isOdd), []int(nil)},
		"NonEmpty":            {NonEmpty("", "a", "", "b"), []string{"a", "b"}},
		"NonEmpty of nothing": {NonEmpty(), []string{}},
		"GroupBy":             {GroupBy(numbers, isOdd), [][]int{{3, 3, 1}, {2}}},
		"SortedSet":           {SortedSet(numbers), []int{1, 2, 3}},
		"Union":               {Union([][]int{{1}}, [][]int{{2}, {1}, {2}}), [][]int{{1}, {2}}},
		"the input is intact": {numbers, []int{3, 2, 3, 1}},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("%s: got %#v, want %#v", name, c.got, c.want)
		}
	}
}
