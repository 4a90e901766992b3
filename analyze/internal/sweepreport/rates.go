package sweepreport

import (
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A Rate defines a metric: the share of some items that succeed.
type Rate struct {
	Name, Label string
	// Of reports whether the item counts towards the rate, and whether it succeeds.
	Of func(*Item) (counts, success bool)
}

var (
	accuracy = Rate{"accuracy_when_called", "Accuracy when called", func(it *Item) (bool, bool) { return it.called(), it.correct() }}
	callRate = Rate{"call_rate", "Call rate", func(it *Item) (bool, bool) { return it.Answered(), it.called() }}
	score    = Rate{"score", "Score", func(it *Item) (bool, bool) { return true, it.correct() }}
)

// Headline holds the two main rates. They are always shown together, because a
// model that seldom calls a tool can still be very accurate when it does.
var Headline = []Rate{accuracy, callRate}

// ForcedNote is shown beside the call rate when [Sweep.Forced] is set.
const ForcedNote = "forced by tool_choice"

// InHeadline reports whether the headline rates include the item. They leave
// out the control, unless the sweep has nothing else.
func (s *Sweep) InHeadline(it *Item) bool { return it.Key.Count > 1 || s.ControlOnly }

// countByTarget counts the rate's successes separately for each target.
func (s *Sweep) countByTarget(rate Rate, items []*Item) []stats.Count {
	counts := make([]stats.Count, s.targets)
	for _, it := range items {
		if counted, success := rate.Of(it); counted {
			counts[it.targetIndex].Add(success)
		}
	}
	return counts
}

// An analysis is a graded sweep that is ready to be measured. All its intervals
// use the same bootstrap, so they are consistent with each other.
type analysis struct {
	*Sweep
	bootstrap *stats.Bootstrap
	all       []*Item
	// Each item is in exactly one of these two.
	headline, control []*Item
}

func (s *Sweep) analyze() *analysis {
	var all []*Item
	for i := range s.Items {
		all = append(all, &s.Items[i])
	}
	return &analysis{
		Sweep: s, bootstrap: stats.NewBootstrap(s.targets), all: all,
		headline: lists.Filter(all, s.InHeadline),
		control:  lists.Filter(all, func(it *Item) bool { return !s.InHeadline(it) }),
	}
}

// metrics holds measured rates by name.
type metrics = map[string]result.Metric

func (a *analysis) measure(items []*Item, rates ...Rate) metrics {
	m := metrics{}
	for _, rate := range rates {
		metric := result.Measure(a.bootstrap, a.countByTarget(rate, items))
		metric.Note = a.note(rate)
		m[rate.Name] = metric
	}
	return m
}

// note returns the caveat to show beside a rate, or "" if there is none.
func (s *Sweep) note(rate Rate) string {
	if s.Forced && rate.Name == callRate.Name {
		return ForcedNote
	}
	return ""
}

// countOutcomes counts the items with each outcome, including outcomes that none has.
func countOutcomes(items []*Item) map[Outcome]int {
	counts := map[Outcome]int{}
	for _, outcome := range allOutcomes {
		counts[outcome] = 0
	}
	for _, it := range items {
		counts[it.Outcome]++
	}
	return counts
}
