package sweepreport

import (
	"strings"
	"testing"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/lists"
)

func TestFindingsGiveTheSizeAndThenTheCertainty(t *testing.T) {
	ends := contrast{axis: sweep.Count, levels: []sweep.Cell{{Count: 4}, {Count: 16}}}
	slope := contrast{axis: sweep.Count, slope: true, density: "crowded"}
	pooled := func(rate Rate, c contrast, low, high float64, marked bool) *effect {
		return &effect{
			Metric: rate.Name, Axis: "count", Difference: new((low + high) / 2), Low: &low, High: &high, P: new(0.5), Marked: marked,
			contrast: c, totals: []stats.Count{{K: 3, N: 4}, {K: 2, N: 4}}, estimate: &stats.Effect{},
		}
	}
	for want, effects := range map[string][]*effect{
		"Accuracy when called falls from 75.0% with 4 tools to 50.0% with 16 tools. This difference would seldom arise by chance.": {
			pooled(accuracy, ends, 0.1, 0.4, true), pooled(accuracy, slope, 0.1, 0.2, true),
		},
		"Accuracy when called falls from 75.0% with 4 tools to 50.0% with 16 tools. This difference could be chance, because several " +
			"effects were tested at once. With 17 targets, no effect on call rate stands out from chance.": {
			pooled(accuracy, ends, 0.01, 0.49, false), pooled(callRate, ends, 0, 0.5, false),
		},
		"Call rate falls by 15.0 points each time the tool count doubles on crowded lists. This difference would seldom arise by chance.": {
			pooled(callRate, ends, 0.1, 0.4, false), pooled(callRate, slope, -0.2, -0.1, true),
		},
	} {
		a := &analysis{Sweep: &Sweep{targets: 17}}
		if got := a.findings(effects); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestFindingsGoTheWayOfTheData(t *testing.T) {
	for verb, failingCount := range map[string]int{"falls": 16, "rises": 4} {
		model := func(it sweep.Item, l sweep.Layout) reply {
			if it.Count == failingCount {
				return reply{text: "No."}
			}
			return right(it, l)
		}
		effects := summaryOf(record(t, small(), model, levels(5, 4, 16)).grade(t, Options{})).Effects
		effects = byTable(effects)[table{metric: callRate.Name}]
		effects = lists.Filter(effects, func(e *effect) bool { return e.Axis == "count" })
		if len(effects) != 2 {
			t.Fatalf("got %d effects of count, want a difference and a slope", len(effects))
		}
		for _, e := range effects {
			if got := e.describe(callRate); !strings.HasPrefix(got, "Call rate "+verb) {
				t.Errorf("with no calls at %d tools: %s", failingCount, got)
			}
		}
	}
}
