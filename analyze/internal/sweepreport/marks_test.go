package sweepreport

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/lists"
)

func TestMarksOfARealSweep(t *testing.T) {
	r, err := cassettes.Open("../../../cmd/tooltape/demo/sweep.yaml.zst")
	if err != nil {
		t.Fatal(err)
	}
	p, err := plan.Of(r.Manifest)
	if err != nil {
		t.Fatal(err)
	}
	s, err := Grade(r, p, Options{})
	if err != nil {
		t.Fatal(err)
	}
	effects := map[string]*effect{}
	for _, e := range byTable(summaryOf(s).Effects)[table{metric: accuracy.Name}] {
		effects[e.Contrast] = e
	}
	for contrast, want := range map[string]struct {
		low, high float64
		marked    bool
	}{
		"literal − implied": {0, 0.001, true},
		"4 − 16 tools":      {0.005, 0.015, true},
		"distinct − near":   {0.07, 0.09, false},
	} {
		e := effects[contrast]
		t.Logf("%s: p = %g", contrast, *e.P)
		if *e.P < want.low || *e.P > want.high || e.Marked != want.marked {
			t.Errorf("%s has p = %g and marked = %t, want %+v", contrast, *e.P, e.Marked, want)
		}
	}
	text := strings.Join(strings.Fields(string(written(t, s)["text"])), " ")
	for _, want := range []string{"with 4 tools to 52.0% with 16 tools", "4 → 16 tools -23.5 *", "(literal)", "(near)"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in %s", want, text)
		}
	}
}

// Accuracy is the same at every level here, so any mark is a false alarm.
func TestFewTablesAreMarkedWithoutAnEffect(t *testing.T) {
	const sweeps = 1000
	a := record(t, small(), right, levels(17, 4, 8, 16)).grade(t, Options{}).analyze()
	answered := map[sweep.Item]*Item{}
	for _, it := range a.headline {
		answered[it.Key] = it
	}
	contrasts := a.contrasts()
	arms := lists.Map(contrasts, func(c contrast) [][]*Item { return c.arms(c.items, answered) })
	for _, impliedCallRate := range []float64{1, 1.0 / 6} {
		random := rand.New(rand.NewPCG(1, 2))
		var marked stats.Count
		for range sweeps {
			simulateAnswers(a, random, impliedCallRate)
			var pValues []*float64
			for i, c := range contrasts {
				pValues = append(pValues, new(stats.SignFlip(a.familyDifferences(accuracy, c, arms[i]))))
			}
			marked.Add(len(lists.Filter(stats.Marks(pValues), func(mark bool) bool { return mark })) > 0)
		}
		t.Logf("implied call rate %.2f: %d of %d tables marked", impliedCallRate, marked.K, marked.N)
		if marked.K == 0 || marked.Rate() > stats.MarkLevel {
			t.Errorf("implied call rate %.2f: %d of %d tables have a mark", impliedCallRate, marked.K, marked.N)
		}
	}
}

// simulateAnswers gives each family an accuracy of its own, and each item a new outcome.
func simulateAnswers(a *analysis, random *rand.Rand, impliedCallRate float64) {
	accuracies := make([]float64, a.families)
	for i := range accuracies {
		accuracies[i] = 0.6 + 0.4*random.Float64()
	}
	for _, it := range a.headline {
		switch {
		case it.Key.Cue == "implied" && random.Float64() > impliedCallRate:
			it.Outcome = NoCall
		case random.Float64() < accuracies[it.familyIndex]:
			it.Outcome = Correct
		default:
			it.Outcome = WrongFiller
		}
	}
}

func TestAFamilyIsOneCluster(t *testing.T) {
	// All four targets of one family fail on implied queries, and no others do.
	oneFamily := func(it sweep.Item, l sweep.Layout) reply {
		if it.Cue == "implied" && strings.HasPrefix(it.Target, "d1_f1_") {
			return reply{text: "No."}
		}
		return right(it, l)
	}
	s := record(t, small(), oneFamily, levels(sweep.AllTargets, 4)).grade(t, Options{})
	if s.targets != 80 || s.families != 20 {
		t.Fatalf("%d targets in %d families", s.targets, s.families)
	}
	effects := byTable(summaryOf(s).Effects)[table{metric: callRate.Name}]
	cue := lists.Filter(effects, func(e *effect) bool { return e.Axis == "cue" })[0]
	if *cue.Difference != 0.05 || *cue.P != 1 || cue.estimate.Clusters != 20 {
		t.Errorf("difference %g, p = %g, %d clusters", *cue.Difference, *cue.P, cue.estimate.Clusters)
	}
	err := s.Report().CheckCases(map[string]float64{callRate.Name: 0.9})
	if err == nil || !strings.Contains(err.Error(), "d1_f1_v1 3/6") {
		t.Errorf("the threshold for each target gave %v", err)
	}
}
