package runner

import (
	"fmt"

	"github.com/tooltape/tooltape/internal/plain"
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
		for range max(1, min(turnsPerSuiteRow, r.maxTurns)-row.turns) {
			likely++
			add(&usage, r.meter.estimate(row.size))
		}
	}
	line := func(name, format string, args ...any) {
		fmt.Fprintf(r.Out, "%-10s %s\n", name, fmt.Sprintf(format, args...))
	}
	line("Planned", "%s", plain.Count(len(r.chosen()), r.unit))
	line("Recorded", "%s", plain.Count(recorded, "request"))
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
		line("Cost", "about %s, before any discount for cached tokens", money(r.meter.price.Cost(usage)))
	}
}
