package sweepreport

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// gaps says how many planned items have no answer to grade, or is empty.
func (s *Sweep) gaps() string {
	failed := 0
	for i := range s.Items {
		if !s.Items[i].Answered() {
			failed++
		}
	}
	var parts []string
	for i, n := range []int{len(s.Missing), s.staleItems(), failed} {
		if n > 0 {
			parts = append(parts, plain.Number(n)+" "+[]string{"not recorded", "stale", "in error"}[i])
		}
	}
	if parts == nil {
		return ""
	}
	return fmt.Sprintf("the sweep is incomplete: of %s, %s", plain.Count(s.planned(), "item"), strings.Join(parts, ", "))
}

// warnings lists what a reader must know before trusting the figures.
func (a *analysis) warnings() []string {
	warnings := []string{}
	warn := func(n int, noun, format string, args ...any) {
		if n > 0 {
			warnings = append(warnings, fmt.Sprintf(format, append([]any{plain.Count(n, noun)}, args...)...))
		}
	}
	warn(a.staleItems(), "item", "The catalog is not the one recorded, and would have asked differently for %s (%s). Those are stale and not graded.",
		commonest(a.stale))
	warn(len(a.Missing), "item", "The recording lacks %s of the %s planned%s. Run the same sweep again to finish it.",
		plain.Number(a.planned()), a.emptyCells())
	reasons := map[string]int{}
	for _, it := range a.all {
		if !it.Answered() {
			reasons[plain.Excerpt(it.Failure, 100)]++
		}
	}
	outcomes := outcomesOf(a.all)
	warn(outcomes[Error], "item", "Both headline rates leave out %s in error (%s). Run the same sweep again to retry.", commonest(reasons))
	if warning := a.Usage.ModelWarning(a.Settings.Model); warning != "" {
		warnings = append(warnings, warning)
	}
	warn(outcomes[Truncated], "answer", "%s ran out of tokens before a call, which lowers the call rate. A higher --max-tokens may help.")
	warn(count(a.all, func(it *Item) bool { return it.CallInText }), "answer",
		"%s without a call had what looks like one in the text. That points at the server's tool-call parser rather than the model.")
	warn(a.unplaced, "exchange", "The report leaves out %s that the planned grid has no item for.")
	warn(a.repeats, "exchange", "%s repeated an item. Each item is graded on its first answer.")
	return warnings
}

// emptyCells names the planned cells of which nothing was graded.
func (a *analysis) emptyCells() string {
	empty := map[sweep.Cell]bool{}
	for _, it := range a.Missing {
		empty[it.Cell] = true
	}
	for _, it := range a.all {
		delete(empty, it.Key.Cell)
	}
	counts := map[int]bool{}
	for c := range empty {
		counts[c.Count] = true
	}
	if len(counts) == 0 {
		return ""
	}
	var numbers []string
	for _, n := range slices.Sorted(maps.Keys(counts)) {
		numbers = append(numbers, fmt.Sprint(n))
	}
	return fmt.Sprintf(", which leaves %s empty (tool count %s)", plain.Count(len(empty), "cell"), strings.Join(numbers, ", "))
}

// commonest lists the three most frequent reasons with their counts.
func commonest(reasons map[string]int) string {
	order := plain.ByCount(reasons)
	var parts []string
	for _, reason := range order[:min(len(order), 3)] {
		parts = append(parts, fmt.Sprintf("%s × %s", plain.Number(reasons[reason]), reason))
	}
	if len(order) > 3 {
		parts = append(parts, "and others")
	}
	return strings.Join(parts, "; ")
}
