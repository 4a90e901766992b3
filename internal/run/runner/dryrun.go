package runner

import (
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// dryRun says what a live run would pay for.
func (r *run) dryRun() {
	var recorded, likely, most int
	var usage wire.Usage
	for _, row := range r.chosen() {
		recorded += row.turns
		if row.state == complete {
			continue
		}
		most += r.maxTurns - row.turns
		for _, size := range r.likelySizes(row) {
			likely++
			usage.Add(r.meter.estimate(size))
		}
	}
	line := func(name, format string, args ...any) {
		fmt.Fprintf(r.Out, "%-10s %s\n", name, fmt.Sprintf(format, args...))
	}
	line("Planned", "%s", plain.Count(len(r.chosen()), r.unit))
	if r.revisited > 0 {
		line("Recorded", "%s, counting those in %s", plain.Count(recorded, "request"), plain.Count(r.revisited, "earlier take"))
	} else {
		line("Recorded", "%s", plain.Count(recorded, "request"))
	}
	if likely == most {
		line("To pay for", "%s", plain.Count(likely, "request"))
	} else {
		line("To pay for", "about %s in %s, and at most %s", plain.Count(likely, "request"), plain.Count(len(r.pending()), r.unit), plain.Number(most))
	}
	if likely == 0 {
		return
	}
	line("Tokens", "about %s in and %s out", plain.Number(usage.Prompt), plain.Number(usage.Completion))
	if r.meter.price == nil {
		line("Cost", "unknown without --price IN,OUT")
	} else {
		line("Cost", "about %s, before any discount for cached tokens", plain.Money(r.meter.price.Cost(usage)))
	}
}

// likelySizes guesses the lengths of the requests that a row still needs. If it
// was recorded before, it will probably last as long and grow as fast.
func (r *run) likelySizes(row *row) (sizes []int) {
	before := r.sizes[row.tags]
	if before = before[:min(len(before), r.maxTurns)]; len(before) <= row.turns {
		return slices.Repeat([]int{row.size}, max(1, min(turnsPerSuiteRow, r.maxTurns)-row.turns))
	}
	for _, size := range before[row.turns:] {
		sizes = append(sizes, row.size+max(0, size-before[row.turns]))
	}
	return sizes
}
