package sweepreport

import (
	"slices"
	"strings"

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

var allRates = []Rate{accuracy, callRate, score}

// ForcedNote is shown beside the call rate when [Sweep.Forced] is set.
const ForcedNote = "forced by tool_choice"

// InHeadline reports whether the headline rates include the item. They leave
// out the control, unless the sweep has nothing else.
func (s *Sweep) InHeadline(it *Item) bool { return it.Key.Count > 1 || s.ControlOnly }

// countByTarget counts the rate's successes separately for each target.
func (s *Sweep) countByTarget(rate Rate, items []*Item) []stats.Count {
	return rate.countBy(items, s.targets, func(it *Item) int { return it.targetIndex })
}

// countByFamily counts the rate's successes separately for each family.
func (s *Sweep) countByFamily(rate Rate, items []*Item) []stats.Count {
	return rate.countBy(items, s.families, func(it *Item) int { return it.familyIndex })
}

func (r Rate) countBy(items []*Item, groups int, indexOf func(*Item) int) []stats.Count {
	counts := make([]stats.Count, groups)
	for _, it := range items {
		if counted, success := r.Of(it); counted {
			counts[indexOf(it)].Add(success)
		}
	}
	return counts
}

// byTarget counts a metric for each target, in the order of the names that are shown.
func (a *analysis) byTarget(metric string) []result.CaseCount {
	rate := allRates[slices.IndexFunc(allRates, func(r Rate) bool { return r.Name == metric })]
	counts := a.countByTarget(rate, a.headline)
	var targets []result.CaseCount
	for _, items := range lists.GroupBy(a.headline, func(it *Item) int { return it.targetIndex }) {
		targets = append(targets, result.CaseCount{Name: items[0].Target, Count: counts[items[0].targetIndex]})
	}
	slices.SortFunc(targets, func(x, y result.CaseCount) int { return strings.Compare(x.Name, y.Name) })
	return targets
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
		Sweep: s, bootstrap: stats.NewBootstrap(s.families), all: all,
		headline: lists.Filter(all, s.InHeadline),
		control:  lists.Filter(all, func(it *Item) bool { return !s.InHeadline(it) }),
	}
}

// metrics holds measured rates by name.
type metrics = map[string]result.Metric

func (a *analysis) measure(items []*Item, rates ...Rate) metrics {
	m := metrics{}
	for _, rate := range rates {
		metric := result.Measure(a.bootstrap, a.countByFamily(rate, items))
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
