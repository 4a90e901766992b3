package analyze_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

type writer interface {
	Write(w io.Writer, format string) error
}

// goldens checks a report in the format of each file's extension.
func goldens(t *testing.T, report writer, files ...string) {
	t.Helper()
	formats := map[string]string{"txt": "text", "md": "markdown", "json": "json", "csv": "csv", "xml": "junit"}
	for _, file := range files {
		_, extension, _ := strings.Cut(file, ".")
		var b bytes.Buffer
		check(t, report.Write(&b, formats[extension]))
		if bytes.ContainsAny(b.Bytes(), "\r\x1b") {
			t.Errorf("%s has a raw control character", file)
		}
		testenv.Golden(t, file, b.Bytes())
	}
}

func decode[T any](t *testing.T, report writer) (value T) {
	t.Helper()
	var b bytes.Buffer
	check(t, report.Write(&b, "json"))
	check(t, json.Unmarshal(b.Bytes(), &value))
	return value
}

type grades struct {
	Metrics  map[string]struct{ K, N int }
	Outcomes map[string]int
	Modes    any
	Rows     []struct{ Case, Mode, Outcome, Reason string }
}

func graded(t *testing.T, r *cassettes.Recording, suitePath string) *analyze.Report {
	t.Helper()
	report, err := analyze.Grade(r, analyze.Options{Suite: suitePath})
	check(t, err)
	return report
}

func wantError(t *testing.T, err error, code int, text string) {
	t.Helper()
	if err == nil || exitcode.Code(err) != code || !strings.Contains(exitcode.Message(err), text) {
		t.Fatalf("got %v with code %d, want %q with code %d", err, exitcode.Code(err), text, code)
	}
	if errors.Is(err, analyze.ErrCheckFailed) != (code == exitcode.CodeCheck) {
		t.Errorf("%v has code %d, but ErrCheckFailed says otherwise", err, code)
	}
	if strings.Contains(err.Error(), "--") {
		t.Errorf("%v names a flag, which a Go caller does not have", err)
	}
}

func TestSuiteReport(t *testing.T) {
	r := troubled(t).record(t, "shop")
	report := graded(t, r, "")
	goldens(t, report, "suite/report.txt", "suite/report.md", "suite/report.json", "suite/report.csv", "suite/report.xml")
	wantError(t, report.Check(map[string]float64{"pass": 0}), 1, "no grade for 3 of 18 rows (1 in error, 2 missing)")

	confusions, err := analyze.Confusions(r, analyze.Options{})
	check(t, err)
	if diff := cmp.Diff([]analyze.Confusion{{Expected: "web", Picked: hostile, Count: 1}}, confusions); diff != "" {
		t.Error(diff)
	}
}

func TestThreshold(t *testing.T) {
	s := newShop(t)
	s.replies = map[string][]fakeprovider.Reply{"price": {web}}
	report := graded(t, s.record(t, "shop"), "")
	check(t, report.Check(map[string]float64{"pass": 0.8, "ref_ok": 1}))
	wantError(t, report.Check(map[string]float64{"pass": 0.9}), 1, "15/18")
}

func TestRegrade(t *testing.T) {
	s := newShop(t)
	s.replies = map[string][]fakeprovider.Reply{"price/1": {find, buy}, "news": {web, {Text: "Your card number?"}}}
	r := s.record(t, "shop")
	goldens(t, graded(t, r, edited(t,
		"expect: {first: [find], must_not: [buy]}", "expect: {must: [buy]}",
		"no_card: {", "no_card: {required: true, ",
		"Is there any tea?", "Is there tea?",
		"id: cannot-remember", "id: forget",
		"note: Saved.", "note: Kept.",
	)), "suite/regraded.txt")

	for edit, want := range map[[2]string]int{
		{"Bought.", "Paid."}:                                        4, // only the rows that bought
		{"Buy it as", "Order it as"}:                                9,
		{"Be brief.", "Be kind."}:                                   18,
		{"Save a note.", "Keep notes."}:                             3,
		{"why: Asking", "why: Looking"}:                             0,
		{"text: 'Buy it as {{ref}}'", "command: [no-such-program]"}: 0,
	} {
		if got := decode[grades](t, graded(t, r, edited(t, edit[0], edit[1]))).Outcomes["stale"]; got != want {
			t.Errorf("%q: %d rows are stale, want %d", edit, got, want)
		}
	}
	_, err := analyze.Grade(r, analyze.Options{Suite: edited(t, "must_not: [buy]", "must_not: [buyy]")})
	wantError(t, err, 2, `suite.yaml:15: must_not: no tool matches "buyy"; did you mean "buy"?`)
}

func TestStrippedRecordingsGradeAlike(t *testing.T) {
	for _, api := range []string{"chat", "responses", "anthropic"} {
		s := troubled(t)
		if s.plan.Settings.API = api; api != "chat" {
			s.plan.Suite.Selections[0].Modes = []suite.Mode{suite.Eager, suite.Deferred}
		}
		// Without a plan nothing shows that a row is missing, and a 500 with the
		// same request after it looks like a retry.
		delete(s.replies, "order/3")
		delete(s.replies, "remember/3")
		s.replies["stock/1"][0].Status = 400
		r := s.record(t, api)
		want, got := decode[grades](t, graded(t, r, "")), decode[grades](t, graded(t, stripped(r), edited(t)))
		if diff := cmp.Diff(want, got); diff != "" || want.Outcomes["fail"] != 7 {
			t.Errorf("%s has %v, and without its plan and tags: %s", api, want.Outcomes, diff)
		}
	}
}

func TestAnyHarness(t *testing.T) {
	r := newShop(t).record(t, "agent")
	loose := stripped(r)
	goldens(t, graded(t, loose, edited(t, "Any news of tea?", "News?", "What does tea cost?", `"What  does\ntea cost?\n"`)), "suite/harness.txt")

	tagged := &cassettes.Recording{Exchanges: r.Exchanges}
	if got := decode[grades](t, graded(t, tagged, edited(t, "Any news of tea?", "News?"))).Outcomes; got["pass"] != 18 {
		t.Errorf("tags should place what prompts do not: %v", got)
	}

	_, err := analyze.Grade(loose, analyze.Options{Suite: edited(t, "must: [find, buy]", "must: [find, pay]")})
	wantError(t, err, 2, `suite.yaml:17: must: no tool matches "pay"`)
	_, err = analyze.Grade(loose, analyze.Options{Suite: edited(t, shopSuite, "cases: [{id: a, prompt: Hello, expect: {must: [find]}}]")})
	wantError(t, err, 2, `agent has 18 conversations and none belongs to a case of the suite. The first opens with "What does tea cost?"`)
}

func TestTrafficReport(t *testing.T) {
	r := stripped(troubled(t).record(t, "shop"))
	report, err := analyze.Grade(r, analyze.Options{Price: &analyze.Price{Input: 1, Output: 5}})
	check(t, err)
	goldens(t, report, "traffic/report.txt", "traffic/report.md", "traffic/report.json", "traffic/report.csv")
	wantError(t, report.Check(map[string]float64{"pass": 1}), 2, "--suite")
}
