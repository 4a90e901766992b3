package analyze_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/plan/sweep"
)

func TestMetricsAreThoseOfTheJSON(t *testing.T) {
	suite := troubled(t).record(t, "shop")
	levels := sweep.Default()
	levels.Limit = 2
	neverCalls := func(sweep.Item, sweep.Layout) fakeprovider.Reply { return fakeprovider.Reply{} }
	for kind, recording := range map[string]*cassettes.Recording{
		"suite":   suite,
		"sweep":   swept(t, levels, neverCalls),
		"traffic": stripped(suite),
	} {
		report := graded(t, recording, "")
		for _, m := range report.Metrics() {
			if m.Low != nil {
				*m.Low = -1 // This must not change the report.
			}
		}
		want := decode[struct{ Metrics map[string]analyze.Metric }](t, report).Metrics
		if diff := cmp.Diff(want, report.Metrics()); diff != "" {
			t.Errorf("%s: %s", kind, diff)
		}
		if (len(want) == 0) != (kind == "traffic") {
			t.Errorf("%s has %d metrics", kind, len(want))
		}
		for name, m := range want {
			if m.Low != nil && *m.Low < 0 {
				t.Errorf("%s: a caller changed the interval of %s", kind, name)
			}
		}
	}
}

func TestVerdictsAreThoseOfTheJSON(t *testing.T) {
	recordings := []*cassettes.Recording{failing(t, "base"), failing(t, "worse", "price", "stock"), failing(t, "same")}
	comparison, err := analyze.Compare(recordings, analyze.CompareOptions{Metrics: []string{"pass", "first_ok"}})
	check(t, err)
	want := decode[struct{ Comparisons []analyze.Verdict }](t, comparison).Comparisons
	if len(want) != 4 || len(want[0].Broken) != 2 {
		t.Fatalf("want four verdicts, the first with two broken cases; got %+v", want)
	}
	if diff := cmp.Diff(want, comparison.Verdicts()); diff != "" {
		t.Error(diff)
	}
}

func TestOptionsOfTheWrongKind(t *testing.T) {
	_, err := analyze.Grade(failing(t, "suite"), analyze.Options{Catalog: "catalog.yaml"})
	wantError(t, err, 2, "a catalog cannot grade it; leave out --catalog")
}
