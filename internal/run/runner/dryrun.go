package runner

import (
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// usualTurns is the guess at how many requests a suite's row makes, for a row
// that has not been recorded before.
const usualTurns = 2

// A forecast says what executing some work would pay for.
type forecast struct {
	rows, pendingRows int
	recordedRequests  int
	// The model decides how long a conversation lasts, so the number of
	// requests to send has a likely value and a maximum.
	likelyRequests, maxRequests int
	// usage is the estimate for the likely requests.
	usage wire.Usage
}

// cost prices the estimate. The price for long prompts applies only if the
// average prompt is long.
func (f forecast) cost(price plan.Price) float64 {
	if price.Long != nil && f.usage.Prompt/f.likelyRequests <= price.Long.Above {
		price.Long = nil
	}
	return price.Cost(f.usage)
}

// forecast estimates the work. oldSizes has the lengths of the requests that
// each row made when it was last recorded.
func (w work) forecast(oldSizes map[tags][]int) forecast {
	f := forecast{rows: len(w.tasks)}
	for _, t := range w.tasks {
		f.recordedRequests += t.answeredTurns
		if t.state == complete {
			continue
		}
		f.pendingRows++
		f.maxRequests += t.maxTurns - t.answeredTurns
		for _, size := range t.likelySizes(oldSizes[t.tags]) {
			f.likelyRequests++
			f.usage.Add(w.sample.Estimate(size))
		}
	}
	return f
}

// likelySizes guesses the lengths of the requests that a task has yet to send.
// If the row was recorded before, the guess is that it makes as many requests
// as it did then, and that they grow by as many bytes.
func (t task) likelySizes(oldSizes []int) (sizes []int) {
	oldSizes = oldSizes[:min(len(oldSizes), t.maxTurns)]
	if len(oldSizes) <= t.answeredTurns {
		turnsLeft := min(usualTurns, t.maxTurns) - t.answeredTurns
		return slices.Repeat([]int{t.requestSize}, max(1, turnsLeft))
	}
	for _, size := range oldSizes[t.answeredTurns:] {
		growth := max(0, size-oldSizes[t.answeredTurns])
		sizes = append(sizes, t.requestSize+growth)
	}
	return sizes
}

// printDryRun prints the forecast. earlierTakes is the number of the cassette's
// earlier takes that were searched for answers.
func (j *job) printDryRun(f forecast, earlierTakes int) {
	recorded := plain.Count(f.recordedRequests, "request")
	if earlierTakes > 0 {
		recorded += ", counting those in " + plain.Count(earlierTakes, "earlier take")
	}
	toPay := plain.Count(f.likelyRequests, "request")
	if f.likelyRequests != f.maxRequests {
		toPay = fmt.Sprintf("about %s in %s, and at most %s", toPay, plain.Count(f.pendingRows, j.rowNoun), plain.Number(f.maxRequests))
	}
	fmt.Fprintf(j.Out, "Planned    %s\nRecorded   %s\nTo pay for %s\n", plain.Count(f.rows, j.rowNoun), recorded, toPay)
	if f.likelyRequests == 0 {
		return
	}
	cost := "unknown without --price IN,OUT"
	if price := j.plan.Settings.Price; price != nil {
		cost = fmt.Sprintf("about %s, before any discount for cached tokens", plain.Money(f.cost(*price)))
	}
	fmt.Fprintf(j.Out, "Tokens     about %s in and %s out\nCost       %s\n", plain.Number(f.usage.Prompt), plain.Number(f.usage.Completion), cost)
}
