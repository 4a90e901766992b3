package sweepreport

import (
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
)

// A Rate is a way of counting items.
type Rate struct {
	Name, Label string
	// Of says whether an item is in the rate's denominator, and if so whether
	// it is a success.
	Of func(*Item) (counts, success bool)
}

var (
	accuracy = Rate{"accuracy_when_called", "Accuracy when called", func(it *Item) (bool, bool) { return it.called(), it.Outcome == Correct }}
	callRate = Rate{"call_rate", "Call rate", func(it *Item) (bool, bool) { return it.Answered(), it.called() }}
	score    = Rate{"score", "Score", func(it *Item) (bool, bool) { return true, it.Outcome == Correct }}
)

// Headline holds the two rates that are always shown together: a model that
// seldom calls a tool can be very accurate when it does.
var Headline = []Rate{accuracy, callRate}

// ForcedNote goes beside the call rate of a sweep that is [Sweep.Forced].
const ForcedNote = "forced by tool_choice"

// InHeadline reports whether the headline rates count the item: they leave out
// the control, unless it is all there is.
func (s *Sweep) InHeadline(it *Item) bool { return it.Key.Count > 1 || s.ControlOnly }

// counts returns the rate's count for each target.
func (s *Sweep) counts(rate Rate, items []*Item) []stats.Count {
	counts := make([]stats.Count, s.targets)
	for _, it := range items {
		if counted, success := rate.Of(it); counted {
			counts[it.cluster].Add(success)
		}
	}
	return counts
}

// An analysis is a sweep with the one set of weights behind all its intervals.
type analysis struct {
	*Sweep
	bootstrap         *stats.Bootstrap
	all               []*Item
	headline, control []*Item
}

func (s *Sweep) analyze() *analysis {
	a := &analysis{Sweep: s, bootstrap: stats.NewBootstrap(s.targets)}
	for i := range s.Items {
		it := &s.Items[i]
		if a.all = append(a.all, it); s.InHeadline(it) {
			a.headline = append(a.headline, it)
		} else {
			a.control = append(a.control, it)
		}
	}
	return a
}

// metrics are rates by name.
type metrics = map[string]result.Metric

func (a *analysis) measure(items []*Item, rates ...Rate) metrics {
	m := metrics{}
	for _, rate := range rates {
		metric := result.Measure(a.bootstrap, a.counts(rate, items))
		metric.Note = a.note(rate)
		m[rate.Name] = metric
	}
	return m
}

func (s *Sweep) note(rate Rate) string {
	if s.Forced && rate.Name == callRate.Name {
		return ForcedNote
	}
	return ""
}

func outcomesOf(items []*Item) map[Outcome]int {
	counts := map[Outcome]int{}
	for _, outcome := range allOutcomes {
		counts[outcome] = 0
	}
	for _, it := range items {
		counts[it.Outcome]++
	}
	return counts
}
