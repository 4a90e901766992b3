package sweepreport

import (
	"slices"

	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A failure is an item that was not correct, as the JSON report lists it.
type failure struct {
	Target string `json:"target"`
	sweep.Cell
	Trial   int     `json:"trial"`
	Seed    int64   `json:"seed"`
	Outcome Outcome `json:"outcome"`
	Query   string  `json:"query"`
	Pick    string  `json:"pick,omitempty"`
	Reply   string  `json:"reply,omitempty"`
	Error   string  `json:"error,omitempty"`
}

func failureOf(it *Item) failure {
	return failure{it.Target, it.Key.Cell, it.Key.Trial, it.Key.Seed, it.Outcome, it.Query, it.Pick, it.Reply, it.Failure}
}

// failedItems returns the items that were not correct, in the order of [allOutcomes].
// Wrong picks come first, so that many no-calls cannot push them off a short list.
func (a *analysis) failedItems() []*Item {
	failed := lists.Filter(a.all, (*Item).failed)
	slices.SortStableFunc(failed, func(x, y *Item) int {
		return slices.Index(allOutcomes, x.Outcome) - slices.Index(allOutcomes, y.Outcome)
	})
	return failed
}

// A suspect is a query for which the model never called the target, even when
// it was the only tool. The query may be at fault rather than the model.
type suspect struct {
	Target  string `json:"target"`
	Cue     string `json:"cue"`
	Query   string `json:"query"`
	Answers int    `json:"answers"`
}

func (a *analysis) suspects() []suspect {
	type query struct{ target, cue string }
	answered := lists.Filter(a.all, (*Item).Answered)
	answers := map[query]int{}
	skip := map[query]bool{} // the query succeeded once, or is already listed
	for _, it := range answered {
		q := query{it.Target, it.Key.Cue}
		answers[q]++
		skip[q] = skip[q] || it.correct()
	}
	suspects := []suspect{}
	for _, it := range answered {
		if q := (query{it.Target, it.Key.Cue}); it.Key.Count == 1 && !skip[q] {
			suspects = append(suspects, suspect{it.Target, it.Key.Cue, it.Query, answers[q]})
			skip[q] = true
		}
	}
	return suspects
}
