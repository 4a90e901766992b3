package sweepreport

import (
	"strings"
	"testing"

	"github.com/tooltape/tooltape/analyze/internal/stats"
)

func TestSuggestiveEffectsAreNamed(t *testing.T) {
	cue := func(rate Rate, low, high float64, marked bool) effect {
		return effect{Metric: rate.Name, Axis: "cue", Contrast: "literal − implied", Marked: marked,
			estimate: &stats.Effect{Estimate: stats.Estimate{Low: low, High: high}}}
	}
	for _, c := range []struct {
		effects    []effect
		start, end string
	}{
		{[]effect{cue(accuracy, 0.01, 0.2, false), cue(callRate, 0, 0.2, false)},
			"The effect of the cue (literal − implied) on accuracy when called is only suggestive", "With 17 targets, no effect on call rate can be told from chance."},
		{[]effect{cue(accuracy, 0.01, 0.2, false), cue(callRate, -0.2, -0.01, false)},
			"The effects of the cue (literal − implied) on accuracy when called and of the cue (literal − implied) on call rate are", "several effects at once."},
		{[]effect{cue(accuracy, 0.1, 0.2, true)}, "Accuracy when called", "depends on the cue."},
	} {
		a := &analysis{Sweep: &Sweep{targets: 17}}
		if got := a.findings(&summary{Effects: c.effects}); !strings.HasPrefix(got, c.start) || !strings.HasSuffix(got, c.end) {
			t.Errorf("got %q, want %q ... %q", got, c.start, c.end)
		}
	}
}
