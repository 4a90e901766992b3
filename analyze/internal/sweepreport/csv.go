package sweepreport

import (
	"slices"
	"strconv"

	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// csv returns the CSV report. It has a row for each graded item, including
// those of the control.
func (a *analysis) csv() [][]string {
	axes := a.columnAxes()
	axisNames := lists.Map(axes, func(axis *sweep.Axis) string { return axis.Name })
	rows := [][]string{slices.Concat([]string{"target"}, axisNames, []string{
		"trial", "seed", "position", "outcome", "pick", "call_forced", "invalid_arguments", "call_in_text",
		"prompt_tokens", "cached_tokens", "completion_tokens", "duration_ms", "run", "query", "reply", "error",
	})}
	for _, it := range a.all {
		tokens := make([]string, 3) // left blank if the provider reported no usage
		if it.Usage.Input != nil || it.Usage.Output != nil {
			tokens = lists.Map([]int{it.Usage.Prompt, it.Usage.Cached, it.Usage.Completion}, strconv.Itoa)
		}
		rows = append(rows, slices.Concat(
			[]string{it.Target},
			lists.Map(axes, it.Key.Level),
			[]string{it.Key.Rep(), strconv.FormatInt(it.Key.Seed, 10), strconv.Itoa(it.Position + 1), string(it.Outcome), it.Pick},
			lists.Map([]bool{a.Forced, it.BadArguments != "", it.CallInText}, strconv.FormatBool),
			tokens,
			[]string{strconv.FormatInt(it.Duration.Milliseconds(), 10), strconv.Itoa(it.Run), it.Query, it.Reply, it.Failure},
		))
	}
	return rows
}
