package analyze_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/scripted"
)

type verdict struct {
	Metric, Verdict string
	P               float64
	Adjusted        float64 `json:"p_adjusted"`
	Broken          []string
}

func compared(t *testing.T, o analyze.CompareOptions, recordings ...*cassettes.Recording) (*analyze.Comparison, []verdict) {
	t.Helper()
	c, err := analyze.Compare(recordings, o)
	check(t, err)
	return c, decode[struct{ Comparisons []verdict }](t, c).Comparisons
}

// failing is a recording in which the model searches the web in these cases.
func failing(t *testing.T, name string, cases ...string) *cassettes.Recording {
	s := newShop(t)
	s.replies = map[string][]scripted.Reply{}
	for _, id := range cases {
		s.replies[id] = []scripted.Reply{web}
	}
	return s.record(t, name)
}

func TestComparisonReport(t *testing.T) {
	base := failing(t, "/home/someone/evals/main.yaml", "remember/1")
	s := newShop(t, "Buy it as", "Now buy "+"@someone", "id: cannot-remember", "id: forget", "Bought.", "Paid.")
	s.plan.Suite.Tools[1].Description = "Find a thing. " + hostile
	s.plan.Suite.Instructions, s.plan.Settings.Temperature = "Sell.", new(0.5)
	s.replies = map[string][]scripted.Reply{"price": {find, buy}, "stock": {web}, "order/2": {find, scripted.Call("buy", "")}}
	branch := s.record(t, "branch.yaml")

	c, _ := compared(t, analyze.CompareOptions{}, base, branch)
	goldens(t, c, "compare/suites.txt", "compare/suites.md", "compare/suites.json")
	c, _ = compared(t, analyze.CompareOptions{}, base, branch, failing(t, "mended.yaml"))
	goldens(t, c, "compare/three.txt")
}

func TestGate(t *testing.T) {
	base, one, two := failing(t, "base"), failing(t, "one", "price"), failing(t, "two", "price", "stock")
	both, none := []string{"price", "stock"}, []string{}
	for name, c := range map[string]struct {
		o            analyze.CompareOptions
		recordings   []*cassettes.Recording
		want         []verdict
		gate, strict bool // pass
	}{
		"itself":     {recordings: list(two, two), want: []verdict{{"pass", "inconclusive", 1, 1, none}}, gate: true, strict: true},
		"one broken": {recordings: list(base, one), want: []verdict{{"pass", "inconclusive", 0.05, 0.05, both[:1]}}, gate: true},
		"two broken": {recordings: list(base, two), want: []verdict{{"pass", "regressed", 0.0025, 0.0025, both}}},
		"two mended": {recordings: list(two, base), want: []verdict{{"pass", "improved", 0.0025, 0.0025, none}}, gate: true, strict: true},
		"Holm": {
			recordings: list(base, one, two),
			want:       []verdict{{"pass", "inconclusive", 0.05, 0.05, both[:1]}, {"pass", "regressed", 0.0025, 0.005, both}},
		},
		"another metric": {
			o: analyze.CompareOptions{Metrics: []string{"no_forbidden"}}, recordings: list(base, two),
			want: []verdict{{"no_forbidden", "inconclusive", 1, 1, none}}, gate: true, strict: true,
		},
		"any harness": {
			o: analyze.CompareOptions{Suite: edited(t)}, recordings: list(stripped(base), stripped(two)),
			want: []verdict{{"pass", "regressed", 0.0025, 0.0025, both}},
		},
		"a suite that allows it": {
			o: analyze.CompareOptions{Suite: edited(t, "first: [find]", "first: [find, web]")}, recordings: list(base, stripped(one)),
			want: []verdict{{"pass", "inconclusive", 1, 1, none}}, gate: true, strict: true,
		},
	} {
		comparison, got := compared(t, c.o, c.recordings...)
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if gate, strict := comparison.Gate(false), comparison.Gate(true); (gate == nil) != c.gate || (strict == nil) != c.strict {
			t.Errorf("%s: the gate gave %v, and the strict gate %v", name, gate, strict)
		}
	}
}

func list(recordings ...*cassettes.Recording) []*cassettes.Recording { return recordings }

func TestGateOnUnlikeRecordings(t *testing.T) {
	base := failing(t, "base")
	gate := func(o analyze.CompareOptions, recordings ...*cassettes.Recording) error {
		c, err := analyze.Compare(recordings, o)
		if err != nil {
			return err
		}
		return c.Gate(true)
	}
	var plainly analyze.CompareOptions

	// A new tool with a failing case, and a reworded prompt that now fails.
	s := newShop(t, "cases:", "cases:\n  - {id: refund, prompt: Refund it., expect: {must: [refund]}}", "tea cost", "coffee cost")
	s.plan.Suite.Tools = append(s.plan.Suite.Tools, catalog.Tool{Name: "refund"})
	s.replies = map[string][]scripted.Reply{"price": {web}}
	added := s.record(t, "added")
	check(t, gate(plainly, base, added))
	check(t, gate(plainly, added, base))
	check(t, gate(analyze.CompareOptions{Suite: edited(t, "must_not: [buy]", "must_not: [refund]")}, base, added))

	// A stricter expect applies to the base too, so it is no regression.
	check(t, gate(plainly, base, newShop(t, "first: [find]", "first: [web]", "first: [find]", "first: [web]").record(t, "stricter")))

	s = newShop(t)
	s.replies = map[string][]scripted.Reply{"news": {{Status: 400, Error: "no"}}}
	wantError(t, gate(plainly, base, s.record(t, "errors")), 1, "errors has no grade for 3 of 18 rows (3 in error)")
	s.replies = map[string][]scripted.Reply{"news": {{Text: "stop"}}}
	crashed, harness := s.record(t, "crashed"), analyze.CompareOptions{Suite: edited(t)}
	wantError(t, gate(plainly, crashed, base), 1, "crashed has no grade for 3 of 18 rows (3 missing)")
	wantError(t, gate(harness, stripped(base), stripped(crashed)), 1, "crashed has no grade for 1 of 16 rows (1 missing)")
	check(t, gate(harness, stripped(crashed), stripped(base)))

	s = newShop(t)
	s.plan.Settings.Model = "larger"
	larger := s.record(t, "larger")
	wantError(t, gate(plainly, base, larger), 2, "ask for different models (scripted against larger)")
	check(t, gate(analyze.CompareOptions{AcrossModels: true}, base, larger))
	wantError(t, gate(plainly, base, stripped(base)), 2, "add --suite")
	wantError(t, gate(analyze.CompareOptions{Metrics: []string{"score"}}, base, base), 2, "can be judged on pass, first_ok, no_forbidden, ref_ok, no_card")
	other := newShop(t, shopSuite, "cases: [{id: a, prompt: Hello, expect: {must: [find]}}]").record(t, "other")
	wantError(t, gate(plainly, base, other), 2, "no row in common")
}
