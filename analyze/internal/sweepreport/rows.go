package sweepreport

import (
	"fmt"
	"strconv"

	"github.com/tooltape/tooltape/analyze/internal/result"
)

// rows returns the CSV report: a row for each graded item, the control's included.
func (s *Sweep) rows() [][]string {
	rows := [][]string{{
		"target", "count", "similarity", "cue", "fillers", "description", "trial", "seed", "position",
		"outcome", "pick", "call_forced", "invalid_arguments", "call_in_text",
		"prompt_tokens", "cached_tokens", "completion_tokens", "duration_ms", "run", "query", "reply", "error",
	}}
	for _, it := range s.Items {
		tokens := func(n int) string {
			if it.Usage.Input == nil && it.Usage.Output == nil {
				return ""
			}
			return strconv.Itoa(n)
		}
		k := it.Key
		rows = append(rows, []string{
			it.Target, strconv.Itoa(k.Count), k.Similarity, k.Cue, k.Density, k.Description,
			k.Rep(), strconv.FormatInt(k.Seed, 10), strconv.Itoa(it.Position + 1),
			string(it.Outcome), it.Pick, strconv.FormatBool(s.Forced), strconv.FormatBool(it.BadArguments != ""), strconv.FormatBool(it.CallInText),
			tokens(it.Usage.Prompt), tokens(it.Usage.Cached), tokens(it.Usage.Completion),
			strconv.FormatInt(it.Duration.Milliseconds(), 10), strconv.Itoa(it.Run), it.Query, it.Reply, it.Failure,
		})
	}
	return rows
}

// tests returns the JUnit report: a test for each planned item that is not stale.
func (a *analysis) tests() []result.Test {
	var tests []result.Test
	add := func(it *Item, t result.Test) {
		t.Group, t.Name, t.Duration = "sweep", fmt.Sprintf("%s trial %d", it.Case(), it.Key.Trial), it.Duration
		if !a.InHeadline(it) {
			t.Group = "control"
		}
		if a.Forced {
			t.Group += " (calls " + ForcedNote + ")"
		}
		tests = append(tests, t)
	}
	for _, it := range a.all {
		switch it.Outcome {
		case Correct:
			add(it, result.Test{})
		case Error:
			add(it, result.Test{Error: it.Reason(), Detail: it.Query})
		default:
			add(it, result.Test{Failure: string(it.Outcome) + ": " + it.Reason(), Detail: it.Query})
		}
	}
	for _, key := range a.Missing {
		add(&Item{Key: key, Target: a.name(key.Target)}, result.Test{Skipped: "not recorded"})
	}
	return tests
}
