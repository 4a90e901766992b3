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
	warnings := []string{
		plain.CountIfAny(a.stale, "item",
			"The catalog is not the one recorded, and would have asked differently for %s (%s). Those are stale and not graded.",
			mostFrequent(a.staleReasons)),
		plain.CountIfAny(len(a.Missing), "item",
			"The recording lacks %s of the %s planned%s. Run the same sweep again to finish it.",
			plain.Number(a.planned()), a.emptyCells()),
		a.warnIfAny(hasOutcome(Error), "item",
			"%s ended in error (%s), and the rates leave errors out. Run the same sweep again to retry.", mostFrequent(errorReasons)),
		a.Usage.ModelWarning(a.Settings.Model),
		a.prompts.CutWarning(),
		a.warnIfAny(hasOutcome(Truncated), "answer",
			"%s ran out of tokens before a call, which lowers the call rate. A higher --max-tokens may help."),
		a.warnIfAny(func(it *Item) bool { return it.CallInText }, "answer",
			"%s had no call, but what looks like one in the text. That points at the server's tool-call parser rather than the model."),
		plain.CountIfAny(a.unplanned, "exchange", "The report leaves out %s that the planned grid has no item for."),
		plain.CountIfAny(a.repeats, "exchange", "%s repeated an item. Each item is graded on its first answer."),
	}
	return lists.NonEmpty(warnings...)
}

func hasOutcome(outcome Outcome) func(*Item) bool {
	return func(it *Item) bool { return it.Outcome == outcome }
}

// warnIfAny is like [plain.CountIfAny] for the items that match, counted by [analysis.countApart].
func (a *analysis) warnIfAny(matches func(*Item) bool, noun, format string, args ...any) string {
	if !slices.ContainsFunc(a.all, matches) {
		return ""
	}
	count := a.countApart(matches, func(n int) string { return plain.Count(n, noun) })
	return fmt.Sprintf(format, append([]any{count}, args...)...)
}

// countApart counts the items that match, as in "3 answers plus 1 in the control".
// The control is kept apart, so that the first number is the one in the tables.
func (a *analysis) countApart(matches func(*Item) bool, spell func(int) string) string {
	headline, control := len(lists.Filter(a.headline, matches)), len(lists.Filter(a.control, matches))
	switch {
	case control == 0:
		return spell(headline)
	case headline == 0:
		return spell(control) + " in the control"
	}
	return fmt.Sprintf("%s plus %s in the control", spell(headline), plain.Number(control))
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
