package sweepreport

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// gaps says how many planned items have no graded answer, and why. It returns
// "" if they all have one.
func (a *analysis) gaps() string {
	parts := lists.NonEmpty(
		plain.NumberIfAny(len(a.Missing), "not recorded"),
		plain.NumberIfAny(a.stale, "stale"),
		plain.NumberIfAny(countOutcomes(a.all)[Error], "in error"),
	)
	if len(parts) == 0 {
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
		plain.CountIfAny(a.stale, "item",
			"The catalog is not the one recorded, and would have asked differently for %s (%s). Those are stale and not graded.",
			mostFrequent(a.staleReasons)),
		plain.CountIfAny(len(a.Missing), "item",
			"The recording lacks %s of the %s planned%s. Run the same sweep again to finish it.",
			plain.Number(a.planned()), a.emptyCells()),
		plain.CountIfAny(outcomes[Error], "item",
			"Both headline rates leave out %s in error (%s). Run the same sweep again to retry.", mostFrequent(errorReasons)),
		a.Usage.ModelWarning(a.Settings.Model),
		plain.CountIfAny(outcomes[Truncated], "answer",
			"%s ran out of tokens before a call, which lowers the call rate. A higher --max-tokens may help."),
		plain.CountIfAny(countCallsInText(a.all), "answer",
			"%s without a call had what looks like one in the text. That points at the server's tool-call parser rather than the model."),
		plain.CountIfAny(a.unplanned, "exchange", "The report leaves out %s that the planned grid has no item for."),
		plain.CountIfAny(a.repeats, "exchange", "%s repeated an item. Each item is graded on its first answer."),
	}
	return lists.NonEmpty(warnings...)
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
	return fmt.Sprintf(", which leaves %s empty (tool count %s)", plain.Count(len(empty), "cell"), strings.Join(lists.Map(counts, strconv.Itoa), ", "))
}

// mostFrequent lists the three most frequent reasons with their counts.
func mostFrequent(reasons map[string]int) string {
	parts := lists.Map(plain.ByCount(reasons), func(reason string) string { return plain.Number(reasons[reason]) + " × " + reason })
	if len(parts) > 3 {
		parts = append(parts[:3], "and others")
	}
	return strings.Join(parts, "; ")
}
