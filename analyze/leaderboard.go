package analyze

import (
	"fmt"

	"github.com/tooltape/tooltape/analyze/internal/compare"
	"github.com/tooltape/tooltape/analyze/internal/leaderboard"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// Leaderboard ranks the reports of several sweeps, or of several suites. The
// result can be written in every format but "junit", and has no metrics of its own.
func Leaderboard(reports ...*Report) (*Report, error) {
	var entries []*leaderboard.Entry
	for _, r := range reports {
		if r.graded == nil {
			err := fmt.Errorf("%s is neither a sweep nor graded by a suite, so it cannot be ranked", r.name)
			return nil, exitcode.WithHint(err, "add --suite FILE")
		}
		entries = append(entries, r.graded.Entry(r.result))
	}
	if len(entries) > 0 {
		for i, label := range compare.Labels(lists.Map(reports, func(r *Report) string { return r.name })) {
			entries[i].Name = label
		}
	}
	board, err := leaderboard.Report(entries)
	if err != nil {
		return nil, err
	}
	return &Report{result: board, name: "a leaderboard"}, nil
}
