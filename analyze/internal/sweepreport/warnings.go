package sweepreport

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// gaps says how many planned items have no graded answer, and why. It returns
// "" if they all have one.
func (a *analysis) gaps() string {
	var parts []string
	add := func(n int, why string) {
		if n > 0 {
			parts = append(parts, plain.Number(n)+" "+why)
		}
	}
	add(len(a.Missing), "not recorded")
	add(a.stale, "stale")
	add(countOutcomes(a.all)[Error], "in error")
	if parts == nil {
		return ""
	}
	return fmt.Sprintf("the sweep is incomplete: of %s, %s", plain.Count(a.planned(), "item"), strings.Join(parts, ", "))
}

// warnings lists what a reader must know before trusting the figures.
func (a *analysis) warnings() []string {
	errorReasons := map[string]int{}
	for _, it := range a.all {
		if it.Outcome == Error {
			errorReasons[plain.Excerpt(it.Failure, 100)]++
		}
	}
	outcomes := countOutcomes(a.all)
	warnings := []string{
		warnIfAny(a.stale, "item",
			"The catalog is not the one recorded, and would have asked differently for %s (%s). Those are stale and not graded.",
			mostFrequent(a.staleReasons)),
		warnIfAny(len(a.Missing), "item",
			"The recording lacks %s of the %s planned%s. Run the same sweep again to finish it.",
			plain.Number(a.planned()), a.emptyCells()),
		warnIfAny(outcomes[Error], "item",
			"Both headline rates leave out %s in error (%s). Run the same sweep again to retry.", mostFrequent(errorReasons)),
		a.Usage.ModelWarning(a.Settings.Model),
		warnIfAny(outcomes[Truncated], "answer",
			"%s ran out of tokens before a call, which lowers the call rate. A higher --max-tokens may help."),
		warnIfAny(countCallsInText(a.all), "answer",
			"%s without a call had what looks like one in the text. That points at the server's tool-call parser rather than the model."),
		warnIfAny(a.unplanned, "exchange", "The report leaves out %s that the planned grid has no item for."),
		warnIfAny(a.repeats, "exchange", "%s repeated an item. Each item is graded on its first answer."),
	}
	return slices.DeleteFunc(warnings, func(warning string) bool { return warning == "" })
}

// warnIfAny formats a warning about n things, or returns "" if n is 0. The
// format's first verb gets the count with its noun, such as "3 items".
func warnIfAny(n int, noun, format string, args ...any) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(format, append([]any{plain.Count(n, noun)}, args...)...)
}

// emptyCells returns a clause about the planned cells that have no graded item,
// or "" if there are none.
func (a *analysis) emptyCells() string {
	empty := map[sweep.Cell]int{} // each cell's tool count
	for _, it := range a.Missing {
		empty[it.Cell] = it.Count
	}
	for _, it := range a.all {
		delete(empty, it.Key.Cell)
	}
	if len(empty) == 0 {
		return ""
	}
	counts := slices.Compact(slices.Sorted(maps.Values(empty)))
	return fmt.Sprintf(", which leaves %s empty (tool count %s)", plain.Count(len(empty), "cell"), strings.Join(each(counts, strconv.Itoa), ", "))
}

// mostFrequent lists the three most frequent reasons with their counts.
func mostFrequent(reasons map[string]int) string {
	parts := each(plain.ByCount(reasons), func(reason string) string { return plain.Number(reasons[reason]) + " × " + reason })
	if len(parts) > 3 {
		parts = append(parts[:3], "and others")
	}
	return strings.Join(parts, "; ")
}
