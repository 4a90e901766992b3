package plan

import (
	"fmt"
	"strconv"
	"strings"
)

// ParsePrice reads the value of --price. Cached input costs the same as other
// input unless it has a price of its own.
func ParsePrice(text string) (*Price, error) {
	const most = 1e9 // so that a cost is always finite
	bad := fmt.Errorf("--price must be IN,OUT or IN,OUT,CACHED per million tokens, such as 0.15,0.60, not %q", text)
	var amounts []float64
	for field := range strings.SplitSeq(text, ",") {
		amount, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if valid := err == nil && 0 <= amount && amount <= most; !valid {
			return nil, bad
		}
		amounts = append(amounts, amount)
	}
	if len(amounts) == 2 {
		amounts = append(amounts, amounts[0])
	}
	if len(amounts) != 3 {
		return nil, bad
	}
	return &Price{Input: amounts[0], Output: amounts[1], Cached: amounts[2]}, nil
}
