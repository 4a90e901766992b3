package analyze_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

type verdict struct {
	Metric, Verdict string
	P               float64
	Adjusted        float64 `json:"p_adjusted"`
	Broken          []string
}

// renamed is a shop whose tool find is called search, in its suite too. The
// model searches the web in the cases given.
func renamed(t *testing.T, failing ...string) *cassettes.Recording {
	s := newShop(t, "first: [find]", "first: [search]", "first: [find]", "first: [search]", "must: [find,", "must: [search,",
		"{find:", "{search:", "tools: [find]", "tools: [search]")
	s.plan.Suite.Tools[1].Name = "search"
	search := fakeprovider.Call("search", "")
	s.replies = map[string][]fakeprovider.Reply{"price": {search}, "stock": {search}, "order": {search, buy}}
	for _, id := range failing {
		s.replies[id] = []fakeprovider.Reply{web}
	}
	return s.record(t, "renamed")
}

// tally is the first verdict in short.
func tally(t *testing.T, o analyze.CompareOptions, recordings ...*cassettes.Recording) string {
	t.Helper()
	c, _ := compared(t, o, recordings...)
	v := decode[struct {
		Comparisons []struct {
			Verdict     string
			Difference  float64
			Base, Other struct{ K, N int }
		}
	}](t, c).Comparisons[0]
	return fmt.Sprintf("%s %d/%d %d/%d %.2f", v.Verdict, v.Base.K, v.Base.N, v.Other.K, v.Other.N, v.Difference)
}

func TestToolsThatOneSideLacks(t *testing.T) {
	base := failing(t, "base")
	// The branch has a new tool, which the model uses for news.
	withNews := func(s *shop, failing ...string) *cassettes.Recording {
		s.plan.Suite.Tools = append(s.plan.Suite.Tools, catalog.Tool{Name: "paper"})
		s.replies = map[string][]fakeprovider.Reply{"news": {fakeprovider.Call("paper", "")}}
		for _, id := range failing {
			s.replies[id] = []fakeprovider.Reply{fakeprovider.Call("paper", "")}
		}
		return s.record(t, "branch")
	}
	needing := func(expect string) *shop {
		return newShop(t, "cases:", "needs_tools: [paper]\ncases:", "first: [web], must_not: [shop/*]", expect)
	}
	// The branch calls buy order, and so does its check.
	checked := newShop(t, "refs: {tool: buy, argument: $.ref}", `when: id == "order", expr: 'any(calls, .name == "buy")'`)
	rechecked := newShop(t, "refs: {tool: buy, argument: $.ref}", `when: id == "order", expr: 'any(calls, .name == "order")'`,
		"must_not: [buy]", "must_not: [order]", "must_not: [buy]", "must_not: [order]", "find, buy]", "find, order]")
	rechecked.plan.Suite.Tools[0].Name = "order"
	rechecked.replies = map[string][]fakeprovider.Reply{"order": {find, fakeprovider.Call("order", "")}, "price": {find, fakeprovider.Call("order", "")}}
	checked.replies = map[string][]fakeprovider.Reply{"price": {find, buy}}
	newCheck := newShop(t, "refs: {tool: buy, argument: $.ref}", `when: id == "news", require: {arguments: {paper: .}}`, "first: [web], must_not: [shop/*]", "first: [web, paper]")

	for name, c := range map[string]struct {
		base, other *cassettes.Recording
		want        string
	}{
		"a rename":                      {base, renamed(t), "inconclusive 18/18 18/18 0.00"},
		"a rename, undone":              {renamed(t), base, "inconclusive 18/18 18/18 0.00"},
		"a rename that breaks the tool": {base, renamed(t, "price", "stock"), "regressed 18/18 12/18 -0.33"},
		"a rename beside a regression":  {base, renamed(t, "remember", "cannot-remember"), "regressed 18/18 12/18 -0.33"},
		"a rename in must_not and expr": {checked.record(t, "base"), rechecked.record(t, "branch"), "inconclusive 15/18 15/18 0.00"},
		"a new tool cancels nothing":    {needing("first: [paper]").record(t, "base"), withNews(needing("first: [paper]"), "price", "stock"), "regressed 15/15 9/15 -0.40"},
		"a new alternative":             {needing("first: [paper, web]").record(t, "base"), withNews(needing("first: [paper, web]")), "inconclusive 18/18 18/18 0.00"},
		"a new tool that is forbidden":  {needing("must_not: [paper]").record(t, "base"), withNews(needing("must_not: [paper]")), "inconclusive 18/18 15/18 -0.17"},
		"a check on a new tool":         {base, withNews(newCheck), "inconclusive 15/15 15/15 0.00"},
		"a tool that the branch lost":   {withNews(needing("first: [paper]")), needing("first: [paper]").record(t, "lost"), "inconclusive 18/18 15/18 -0.17"},
	} {
		if got := tally(t, analyze.CompareOptions{}, c.base, c.other); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
	says(t, analyze.CompareOptions{}, list(base, renamed(t)), "base is graded as it was recorded in: price, stock")
	says(t, analyze.CompareOptions{}, list(needing("first: [paper]").record(t, "base"), withNews(needing("first: [paper]"))),
		"Not compared: 1 case needing a tool that base lacks.", "news: 0/3 → 3/3 needs paper, which base lacks")
}

// says checks the text of a comparison, line breaks aside.
func says(t *testing.T, o analyze.CompareOptions, recordings []*cassettes.Recording, wanted ...string) {
	t.Helper()
	c, _ := compared(t, o, recordings...)
	var text strings.Builder
	check(t, c.Write(&text, "text"))
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(text.String()), " "), want) {
			t.Errorf("no %q in:\n%s", want, &text)
		}
	}
}

func TestUnequalRepsMakeNoDifference(t *testing.T) {
	s := newShop(t)
	s.replies = map[string][]fakeprovider.Reply{"price": {web}}
	s.plan.Suite.Selections = append(s.plan.Suite.Selections, suite.Selection{Modes: []suite.Mode{suite.Eager}, Reps: 5, Cases: []string{"price"}})
	if got, want := tally(t, analyze.CompareOptions{}, failing(t, "base", "price"), s.record(t, "more")), "inconclusive 15/18 15/20 0.00"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := tally(t, analyze.CompareOptions{}, failing(t, "base"), s.record(t, "more")), "regressed 18/18 15/20 -0.17"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhatOpensAComparison(t *testing.T) {
	base, one, gate := failing(t, "base"), failing(t, "one", "price"), analyze.CompareOptions{Gate: true}
	says(t, gate, list(base, failing(t, "same")), "in common Gate passed: no regression found. No regression found: pass held level, from 18/18 to 18/18")
	says(t, gate, list(base, one), "Gate passed: no verdict is a regression. --gate=strict would fail", "Inconclusive: pass fell by 16.7 points")
	says(t, analyze.CompareOptions{Gate: true, Strict: true}, list(base, one), "in common Strict gate failed: one broke 1 case on pass: price.")

	s := newShop(t, "tea cost", "coffee cost")
	s.plan.Suite.Selections[0].Cases = []string{"price", "stock"}
	says(t, gate, list(base, s.record(t, "few")), "Not compared: 4 cases only in base, 1 case with a changed prompt.",
		"Not compared • in base, not in few: order,", "• changed prompt: price")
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
	s.replies = map[string][]fakeprovider.Reply{}
	for _, id := range cases {
		s.replies[id] = []fakeprovider.Reply{web}
	}
	return s.record(t, name)
}

func TestComparisonReport(t *testing.T) {
	base := failing(t, "/home/someone/evals/main.yaml", "remember/1")
	s := newShop(t, "Buy it as", "Now buy "+"@someone", "id: cannot-remember", "id: forget", "Bought.", "Paid.")
	s.plan.Suite.Tools[1].Description = "Find a thing. " + hostile
	s.plan.Suite.Instructions, s.plan.Settings.Temperature = "Sell.", new(0.5)
	s.replies = map[string][]fakeprovider.Reply{"price": {find, buy}, "stock": {web}, "order/2": {find, fakeprovider.Call("buy", "")}}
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
		c.o.Strict = true
		strictly, _ := compared(t, c.o, c.recordings...)
		if gate, strict := comparison.Gate(), strictly.Gate(); (gate == nil) != c.gate || (strict == nil) != c.strict {
			t.Errorf("%s: the gate gave %v, and the strict gate %v", name, gate, strict)
		}
	}
}

func list(recordings ...*cassettes.Recording) []*cassettes.Recording { return recordings }

func TestGateOnUnlikeRecordings(t *testing.T) {
	base := failing(t, "base")
	gate := func(o analyze.CompareOptions, recordings ...*cassettes.Recording) error {
		o.Strict = true
		c, err := analyze.Compare(recordings, o)
		if err != nil {
			return err
		}
		return c.Gate()
	}
	var plainly analyze.CompareOptions

	// A new tool with a failing case, and a reworded prompt that now fails.
	s := newShop(t, "cases:", "cases:\n  - {id: refund, prompt: Refund it., expect: {must: [refund]}}", "tea cost", "coffee cost")
	s.plan.Suite.Tools = append(s.plan.Suite.Tools, catalog.Tool{Name: "refund"})
	s.replies = map[string][]fakeprovider.Reply{"price": {web}}
	added := s.record(t, "added")
	check(t, gate(plainly, base, added))
	check(t, gate(plainly, added, base))
	check(t, gate(analyze.CompareOptions{Suite: edited(t, "must_not: [buy]", "must_not: [refund]", "tea cost", "coffee cost")}, base, added))
	// A suite that keeps the old prompt has a case that the branch did not answer.
	wantError(t, gate(analyze.CompareOptions{Suite: edited(t)}, base, added), 1, "1 case that base answered (price)")

	// A stricter expect applies to the base too, so it is no regression.
	check(t, gate(plainly, base, newShop(t, "first: [find]", "first: [web]", "first: [find]", "first: [web]").record(t, "stricter")))

	s = newShop(t)
	s.replies = map[string][]fakeprovider.Reply{"news": {{Status: 400, Error: "no"}}}
	wantError(t, gate(plainly, base, s.record(t, "errors")), 1, "errors has no grade for 3 of 18 rows (3 in error)")
	s.replies = map[string][]fakeprovider.Reply{"news": {{Text: "stop"}}}
	crashed, harness := s.record(t, "crashed"), analyze.CompareOptions{Suite: edited(t)}
	wantError(t, gate(plainly, crashed, base), 1, "crashed has no grade for 3 of 18 rows (3 missing)")
	wantError(t, gate(harness, stripped(base), stripped(crashed)), 1, "crashed has no grade for 1 of 16 rows (1 missing)")
	check(t, gate(harness, stripped(crashed), stripped(base)))

	s = newShop(t)
	s.plan.Settings.Model = "larger"
	larger := s.record(t, "larger")
	wantError(t, gate(plainly, base, larger), 2, "ask for different models (scripted against larger)")
	check(t, gate(analyze.CompareOptions{AcrossModels: true}, base, larger))
	wantError(t, gate(plainly, base, stripped(base)), 2, "it needs a suite")
	wantError(t, gate(analyze.CompareOptions{Metrics: []string{"score"}}, base, base), 2, "can be judged on pass, first_ok, no_forbidden, ref_ok, no_card")
	other := newShop(t, shopSuite, "cases: [{id: a, prompt: Hello, expect: {must: [find]}}]").record(t, "other")
	wantError(t, gate(plainly, base, other), 2, "no row in common")
}
