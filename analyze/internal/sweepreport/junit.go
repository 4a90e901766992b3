package sweepreport

import (
	"fmt"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// junit returns the JUnit report. It has a test for each graded item, and a
// skipped test for each missing one. Stale items have no test.
func (a *analysis) junit() []result.Test {
	tests := lists.Map(a.all, a.test)
	for _, key := range a.Missing {
		tests = append(tests, a.test(&Item{Key: key, Target: a.shownName(key.Target)}))
	}
	return tests
}

func (a *analysis) test(it *Item) result.Test {
	t := result.Test{Group: "sweep", Name: fmt.Sprintf("%s trial %d", it.Case(), it.Key.Trial), Duration: it.Duration}
	if !a.InHeadline(it) {
		t.Group = "control"
	}
	if a.Forced {
		t.Group += " (calls " + ForcedNote + ")"
	}
	switch it.Outcome {
	case Correct:
	case notGraded:
		t.Skipped = "not recorded"
	case Error:
		t.Error, t.Detail = it.Reason(), it.Query
	default:
		t.Failure, t.Detail = string(it.Outcome)+": "+it.Reason(), it.Query
	}
	return t
}
