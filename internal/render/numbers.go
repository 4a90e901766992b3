package render

import (
	"math"
	"strconv"

	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/tally"
)

// None is shown in place of a number that could not be calculated.
const None = "–"

// Percent writes a rate as "83.1%".
func Percent(rate float64) string { return PercentNumber(rate) + "%" }

// PercentNumber is [Percent] without the % sign. It never rounds to 0.0 or 100.0:
// a rate of 0.99999 is written as 99.9, so that a single failure stays visible.
func PercentNumber(rate float64) string {
	if 0 < rate && rate < 1 {
		rate = min(max(rate, 0.001), 0.999)
	}
	return formatPercentage(rate)
}

// Points writes a difference of rates in percentage points: "+4.2".
func Points(difference float64) string {
	switch digits := formatPercentage(math.Abs(difference)); {
	case digits == "0.0":
		return digits
	case difference < 0:
		return "-" + digits
	default:
		return "+" + digits
	}
}

// formatPercentage writes a fraction as a percentage with one decimal.
func formatPercentage(fraction float64) string {
	return strconv.FormatFloat(math.Round(fraction*1000)/10, 'f', 1, 64)
}

// Ratio writes successes and trials as "75/102".
func Ratio(k, n int) string { return plain.Number(k) + "/" + plain.Number(n) }

// Range writes the interval of a rate as "78.2–87.5".
func (e Estimate) Range() string { return PercentNumber(e.Low) + "–" + PercentNumber(e.High) }

// SignedRange writes the interval of a difference as "-1.0 to +4.2", or [None] if it has none.
func (e Estimate) SignedRange() string {
	if e.NoInterval {
		return None
	}
	return Points(e.Low) + " to " + Points(e.High)
}

// RateCell shows a rate with its interval, or [None] for nil.
func RateCell(e *Estimate) Cell {
	if e == nil {
		return Cell{Text: None, Tone: Muted}
	}
	return Cell{Text: Percent(e.Value), Aside: e.Range()}
}

// DifferenceCell shows a difference with its interval, or [None] for nil.
func DifferenceCell(e *Estimate) Cell {
	if e == nil {
		return Cell{Text: None, Tone: Muted}
	}
	return Cell{Text: Points(e.Value), Aside: e.SignedRange()}
}

// AxisLimit returns how far the axis must extend on each side of zero to hold
// every interval, rounded up to a multiple of 0.1.
func (f Forest) AxisLimit() float64 {
	limit := 0.1
	for _, effect := range f.Effects {
		if d := effect.Difference; d != nil {
			limit = max(limit, -d.Low, d.High)
		}
	}
	return math.Ceil(limit*10) / 10
}

// PassRate returns the share of all the row's trials that passed. It is 0 for
// a row with no trials, which needs as much attention as one that failed.
func (r GridRow) PassRate() float64 {
	total := tally.Sum(r.Scores)
	return float64(total.K) / float64(max(total.N, 1))
}
