package analyze_test

import (
	"math"
	"testing"
	"time"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/plan/bridge"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

type replies = map[string][]fakeprovider.Reply

// inBothModes is a shop that runs every case eager and deferred.
func inBothModes(t *testing.T) *shop {
	s := newShop(t)
	s.plan.Settings.API = "anthropic"
	s.plan.Suite.Selections[0].Modes = []suite.Mode{suite.Eager, suite.Deferred}
	return s
}

func TestGateFailsOnCasesThatWereNotRun(t *testing.T) {
	gate := func(o analyze.CompareOptions, base, other *shop) error {
		c, _ := compared(t, o, base.record(t, "base"), other.record(t, "branch"))
		return c.Gate()
	}
	var plainly analyze.CompareOptions
	few := newShop(t, "tea cost", "coffee cost")
	few.plan.Suite.Selections[0].Cases = []string{"stock", "order", "news", "remember"}
	wantError(t, gate(plainly, newShop(t), few), 1, "branch has no answer for 2 cases that base answered (price, cannot-remember)")
	check(t, gate(plainly, few, newShop(t)))

	eager := inBothModes(t)
	eager.plan.Suite.Selections[0].Modes = []suite.Mode{suite.Eager}
	wantError(t, gate(plainly, inBothModes(t), eager), 1, "6 cases that base answered (price (deferred),")

	// A case that left the suite needs no answer, unless the suite that grades still has it.
	renamed := newShop(t, "id: news", "id: headlines")
	check(t, gate(plainly, newShop(t), renamed))
	wantError(t, gate(analyze.CompareOptions{Suite: edited(t)}, newShop(t), renamed), 1, "1 case that base answered (news)")
}

// timed gives each answer a time to its first byte, as the proxy does.
func timed(r *cassettes.Recording, firstByte time.Duration) *cassettes.Recording {
	for e, err := range r.Exchanges {
		if err != nil {
			panic(err)
		}
		e.Response.FirstByte = firstByte
	}
	return r
}

func TestCopiedRowsAddNoVariance(t *testing.T) {
	flaky := []string{"order/1", "news/1", "remember/1", "cannot-remember/1"}
	base := timed(failing(t, "base", flaky...), time.Millisecond)
	pValue := func(firstByte time.Duration) float64 {
		branch := failing(t, "branch", append(flaky, "price", "stock")...)
		_, verdicts := compared(t, analyze.CompareOptions{}, base, timed(branch, firstByte))
		return verdicts[0].P
	}
	if copied := pValue(time.Millisecond); copied != 0.0025 {
		t.Errorf("with copied rows, p = %g", copied)
	}
	if repeated := pValue(2 * time.Millisecond); repeated < 0.01 {
		t.Errorf("with the same answers given again, p = %g", repeated)
	}
}

func TestNewCasesHaveTheirOwnTable(t *testing.T) {
	s := newShop(t, "cases:", "cases:\n  - {id: pay, prompt: Pay., expect: {must_not: [web]}}")
	s.replies = replies{"pay": {web, {Text: "Your card number?"}}}
	says(t, analyze.CompareOptions{}, list(failing(t, "base"), s.record(t, "branch")),
		"and no_card in 3 of 3 rows.", "1 new case Metric", "no_card 0/3 pay", "Forbidden tools called: web in 3 rows.")
}

func TestMovedCasesLeadToTheirEdits(t *testing.T) {
	s := newShop(t, "Search the web.", "Search.", "Save a note.", "Save.")
	s.plan.Suite.Tools[0].Description, s.plan.Suite.Tools[1].Description = "Get it.", "Look."
	s.replies = replies{"price": {buy}}
	base := failing(t, "base")
	says(t, analyze.CompareOptions{}, list(base, s.record(t, "branch")),
		"edited: description of buy, description of find Rows that called a forbidden tool", "buy 0/18 3/18",
		"run `tooltape blame`", "fewer than 8 cases has no interval", "first_ok the first call was")
}

func TestACaseInTwoModesIsOneCase(t *testing.T) {
	s := inBothModes(t)
	s.replies = replies{"price": {web}, "price@deferred": {web}}
	says(t, analyze.CompareOptions{Gate: true, Strict: true}, list(inBothModes(t).record(t, "base"), s.record(t, "branch")),
		"broke 1 case on pass: price, price (deferred)", "1 case fell.", "1 case moved on pass")
}

func TestThresholdsForEveryCase(t *testing.T) {
	report := graded(t, failing(t, "one", "price/1", "price/2"), "")
	least := map[string]float64{"pass": 0.8, "ref_ok": 1}
	check(t, report.Check(least))
	wantError(t, report.CheckCases(least), 1, "pass is below 0.8 in price 1/3")
	check(t, report.CheckCases(map[string]float64{"pass": 0.3, "ref_ok": 1}))

	notANumber := map[string]float64{"pass": math.NaN()}
	wantError(t, report.Check(notANumber), 2, "NaN")
	wantError(t, report.CheckCases(notANumber), 2, "NaN")
}

func TestGateFailsIfNothingWasCompared(t *testing.T) {
	// The only case expects a tool that the base lacks, so it is left out of the test.
	onlyNews := func() *shop {
		s := newShop(t, "cases:", "needs_tools: [paper]\ncases:", "first: [web], must_not: [shop/*]", "first: [paper]")
		s.plan.Suite.Selections[0].Cases = []string{"news"}
		return s
	}
	branch := onlyNews()
	branch.plan.Suite.Tools = append(branch.plan.Suite.Tools, catalog.Tool{Name: "paper"})
	c, _ := compared(t, analyze.CompareOptions{}, onlyNews().record(t, "base"), branch.record(t, "branch"))
	wantError(t, c.Gate(), 1, "branch and base have no row that counts towards pass in both")

	inquiry, err := bridge.Blame(withUpstream(onlyNews().record(t, "base")), withUpstream(branch.record(t, "branch")))
	check(t, err)
	report, err := inquiry.Report(nil, true)
	check(t, err)
	wantError(t, report.Gate(), 1, "no row that counts towards pass")

	// A check whose "when" is never true measures nothing.
	idle := newShop(t, "no_card: {", `no_card: {when: id == "none", `)
	c, _ = compared(t, analyze.CompareOptions{Metrics: []string{"no_card"}}, idle.record(t, "base"), idle.record(t, "branch"))
	wantError(t, c.Gate(), 1, "no row that counts towards no_card")
}

func TestBlamePassesIfEveryCaseIsAccepted(t *testing.T) {
	inquiry, err := bridge.Blame(withUpstream(failing(t, "base")), withUpstream(failing(t, "branch", "price", "stock")))
	check(t, err)
	check(t, inquiry.Accept([]string{"*"}))
	report, err := inquiry.Report(nil, true)
	check(t, err)
	check(t, report.Gate())
}

// withUpstream names an upstream in the manifest, as eval does.
func withUpstream(r *cassettes.Recording) *cassettes.Recording {
	r.Manifest.Upstreams = []cassettes.Upstream{{Name: "openai", URL: "http://127.0.0.1:1/v1"}}
	return r
}
