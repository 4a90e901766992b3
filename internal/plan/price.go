package plan

import (
	"fmt"
	"strconv"
	"strings"
)

// ParsePrice reads the value of --price, which is IN,OUT or IN,OUT,CACHED.
// Without CACHED, cached input costs the same as other input.
func ParsePrice(text string) (*Price, error) {
	const maxPrice = 1e9 // so that a cost cannot overflow to infinity
	invalid := fmt.Errorf("--price must be IN,OUT or IN,OUT,CACHED per million tokens, such as 0.15,0.60, not %q", text)
	var amounts []float64
	for field := range strings.SplitSeq(text, ",") {
		amount, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		inRange := 0 <= amount && amount <= maxPrice // false for NaN
		if err != nil || !inRange {
			return nil, invalid
		}
		amounts = append(amounts, amount)
	}
	if len(amounts) == 2 {
		amounts = append(amounts, amounts[0])
	}
	if len(amounts) != 3 {
		return nil, invalid
	}
	return &Price{Input: amounts[0], Output: amounts[1], Cached: amounts[2]}, nil
}
