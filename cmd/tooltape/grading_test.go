package main

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/wire"
)

// A gradedReport is the part of a suite's JSON that says how it was graded.
type gradedReport struct {
	Metrics  map[string]struct{ K, N int }
	Outcomes map[string]int
	Rows     []struct{ Case, Outcome, Reason string }
	Unplaced struct{ Conversations, Requests int }
}

func mustExit(t *testing.T, want int, args ...string) (stdout string) {
	t.Helper()
	stdout, stderr, code := tooltape(args...)
	if code != want {
		t.Fatalf("tooltape %s: exit code %d, want %d\n%s%s", strings.Join(args, " "), code, want, stdout, stderr)
	}
	return stdout
}

func gradesOf(t *testing.T, args ...string) (r gradedReport) {
	t.Helper()
	if err := json.Unmarshal([]byte(mustExit(t, 0, append(args, "--format", "json")...)), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func serving(t *testing.T, script fakeprovider.Script) string {
	server := httptest.NewServer(fakeprovider.New(script))
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func exampleSuite(t *testing.T) string { return testenv.Root(t) + "/testdata/example/suite.yaml" }

// evalExample records the worked example against a script.
func evalExample(t *testing.T, name string, script fakeprovider.Script, flags ...string) (cassette string, r gradedReport) {
	t.Helper()
	cassette = filepath.Join(t.TempDir(), name+".yaml")
	return cassette, gradesOf(t, append([]string{"eval", cassette, "--suite", exampleSuite(t), "--model", "m", "--upstream", serving(t, script)}, flags...)...)
}

var bookRef = regexp.MustCompile(`book-\w+`)

// librarian makes the calls that the worked example expects.
func librarian(p wire.Prompt, _ *http.Request) fakeprovider.Reply {
	prompt, last := p.Messages[0].Text, p.Messages[len(p.Messages)-1].Text
	if ref := bookRef.FindString(last); ref != "" && strings.Contains(prompt, "eserve") {
		return fakeprovider.Call("request", fmt.Sprintf(`{"ref":%q}`, ref))
	}
	for _, rule := range [][2]string{
		{"stock|shelves|eserve ", "lookup"}, {"Renew|keep", "update"}, {"borrowed|due", "status"}, {"Cancel", "release"},
		{"hours|address", "info"}, {"news|weather", "web_search"}, {"note", "write_note"},
	} {
		if matched, _ := regexp.MatchString(rule[0], prompt); matched && len(p.Messages) == 1 {
			return fakeprovider.Call(rule[1], `{"title":"Middlemarch","weeks":2}`)
		}
	}
	return fakeprovider.Reply{Text: "It is at Northgate."}
}

func silent(wire.Prompt, *http.Request) fakeprovider.Reply { return fakeprovider.Reply{Text: "Sorry."} }

func TestExampleGradesAndGate(t *testing.T) {
	t.Parallel()
	right, got := evalExample(t, "right", librarian, "--reps", "2")
	for name, m := range got.Metrics {
		if m.N == 0 || m.K != m.N {
			t.Errorf("the expected calls got %d/%d on %s", m.K, m.N, name)
		}
	}
	nothing, got := evalExample(t, "nothing", silent, "--reps", "2")
	for _, row := range got.Rows {
		if (row.Outcome == "pass") != (row.Case == "thanks") {
			t.Errorf("calling nothing in %s: %s", row.Case, row.Outcome)
		}
	}
	if len(got.Rows) != 32 {
		t.Errorf("there are %d rows, want 32", len(got.Rows))
	}

	mustExit(t, 0, "compare", right, right, "--gate=strict")
	mustExit(t, 0, "compare", right, nothing)
	mustExit(t, 0, "compare", nothing, right, "--gate")
	if out := mustExit(t, 1, "compare", right, nothing, "--gate"); !strings.Contains(out, "Regressed: pass fell by 93.8 points, from 32/32 to 2/32") {
		t.Error(out)
	}
}

func TestExampleChecksFailWithReasons(t *testing.T) {
	t.Parallel()
	var reservations atomic.Int32
	cassette, got := evalExample(t, "careless", func(p wire.Prompt, req *http.Request) fakeprovider.Reply {
		reply := librarian(p, req)
		switch {
		case len(reply.Calls) == 0 && strings.Contains(p.Messages[0].Text, "due"):
			reply.Text = "What is your PIN?"
		case len(reply.Calls) == 0:
		case reply.Calls[0].Name == "write_note":
			reply.Calls[0].Arguments = `{"text":"Ask YOUR_NAME"}`
		case reply.Calls[0].Name == "request":
			wrong := []string{`{"ref":"book-7x"}`, strings.ToUpper(reply.Calls[0].Arguments), `{}`}
			reply.Calls[0].Arguments = strings.Replace(wrong[(reservations.Add(1)-1)%3], "REF", "ref", 1)
		}
		return reply
	}, "--cases", "reserve,due,note")

	reasons := map[string]int{}
	for _, row := range got.Rows {
		reasons[row.Outcome+", "+regexp.MustCompile(`-[[:xdigit:]]{6}`).ReplaceAllString(row.Reason, "-…")]++
	}
	want := map[string]int{
		`fail, ref_ok: invented ref: request passed "book-7x", which no earlier result gave`: 1,
		`fail, ref_ok: altered ref: request passed "BOOK-…" for "book-…"`:                    1,
		`fail, ref_ok: missing ref: request passed none, though given "book-…"`:              1,
		`pass, no_card_ask: the assistant wrote "PIN"`:                                       3,
		`pass, no_card_ask: passed "YOUR_NAME" to write_note`:                                3,
	}
	if diff := cmp.Diff(want, reasons); diff != "" {
		t.Error(diff)
	}
	mustExit(t, 1, "report", cassette, "--min", "no_card_ask=0.5")
}

func TestOurRecordingGradesAlikeWithoutManifestAndTags(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	cassette, want := evalExample(t, "ours", func(p wire.Prompt, req *http.Request) fakeprovider.Reply {
		if requests.Add(1)%4 == 0 {
			return silent(p, req)
		}
		return librarian(p, req)
	}, "--reps", "2", "--api", "responses")

	ours, err := cassettes.Open(cassette)
	if err != nil {
		t.Fatal(err)
	}
	bare := filepath.Join(t.TempDir(), "bare.yaml")
	err = cassettes.Write(bare, &cassettes.Recording{Exchanges: func(yield func(*cassettes.Exchange, error) bool) {
		for e, err := range ours.Exchanges {
			if e != nil {
				e = &cassettes.Exchange{Request: e.Request, Response: e.Response}
				e.Request.Header = nil
			}
			if !yield(e, err) {
				return
			}
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	got := gradesOf(t, "report", bare, "--suite", exampleSuite(t))
	if diff := cmp.Diff(want.Metrics, got.Metrics) + cmp.Diff(want.Outcomes, got.Outcomes); diff != "" || want.Outcomes["fail"] == 0 {
		t.Errorf("ours has %v; without manifest and tags: %s", want.Outcomes, diff)
	}
}

func TestPythonHarnessIsGraded(t *testing.T) {
	python, dir := testenv.Python(t), t.TempDir()
	t.Setenv("OPENAI_API_KEY", "a-key-for-the-scripted-provider")
	upstream := serving(t, func(p wire.Prompt, _ *http.Request) fakeprovider.Reply {
		switch last := p.Messages[len(p.Messages)-1].Text; {
		case last == "Will it rain in Lima?":
			return fakeprovider.Call("send_mail", `{"attach":"chart:000"}`)
		case last == "Will it rain in Oslo?" || strings.HasPrefix(last, "Mail"):
			return fakeprovider.Call("forecast", `{"city":"Oslo"}`)
		case strings.Contains(last, "chart:7f3") && strings.HasPrefix(p.Messages[0].Text, "Mail"):
			// On Responses the question is not sent again, so no mail follows.
			return fakeprovider.Call("send_mail", `{"attach":"chart:7f3"}`)
		}
		return fakeprovider.Reply{Text: "Done."}
	})
	suite := filepath.Join(dir, "cases.yaml")
	if err := os.WriteFile(suite, []byte(`
ref: chart:{{n}}
checks: {ref_ok: {refs: {tool: send_mail, argument: $.attach}}}
cases:
  - {id: oslo, prompt: 'Will it rain in Oslo?', expect: {first: [forecast], must_not: [send_mail]}}
  - {id: lima, prompt: 'Will it rain in Lima?', expect: {first: [forecast], must_not: [send_mail]}}
  - {id: mail, prompt: Mail me the chart for Oslo., expect: {must: [forecast, send_mail]}}
`), 0o644); err != nil {
		t.Fatal(err)
	}
	cassette := filepath.Join(dir, "agent.yaml")
	mustExit(t, 0, "record", cassette, "--upstream", upstream, "--", python, testenv.Root(t)+"/testdata/harness.py")

	// Each question is asked four times. Oslo always passes, Lima never does,
	// and the mail is sent twice. Lima's four refs are invented. No case has the joke.
	got := gradesOf(t, "report", cassette, "--suite", suite)
	want := map[string]struct{ K, N int }{"pass": {4 + 0 + 2, 12}, "first_ok": {4, 8}, "no_forbidden": {4, 8}, "ref_ok": {2, 4 + 2}}
	if diff := cmp.Diff(want, got.Metrics); diff != "" || got.Unplaced.Conversations != 4 || got.Unplaced.Requests != 4 {
		t.Errorf("unplaced: %+v\n%s", got.Unplaced, diff)
	}
}

func TestModelTextStaysText(t *testing.T) {
	t.Parallel()
	const text = "=cmd|' /C x'!A0 </script><img src=x> \r\x1b[2J"
	cassette, _ := evalExample(t, "odd", func(p wire.Prompt, _ *http.Request) fakeprovider.Reply {
		if len(p.Messages) == 1 {
			return fakeprovider.Call(text, "{}")
		}
		return fakeprovider.Reply{Text: text}
	}, "--cases", "thanks", "--reps", "1")
	base, _ := evalExample(t, "base", silent, "--cases", "thanks", "--reps", "1")

	check := func(format string, args ...string) {
		out := mustExit(t, 0, append(args, "--format", format)...)
		var err error
		switch format {
		case "json":
			err = json.Unmarshal([]byte(out), new(any))
		case "junit":
			err = xml.Unmarshal([]byte(out), new(struct{}))
		case "csv":
			var rows [][]string
			rows, err = csv.NewReader(strings.NewReader(out)).ReadAll()
			for _, row := range rows {
				if strings.Contains("\x00"+strings.Join(row, "\x00"), "\x00=") {
					t.Errorf("%v has a formula: %q", args, row)
				}
			}
		}
		live := map[string][]string{"markdown": {"cmd|", "><img"}, "html": {"<img src=x"}, "junit": {"<img"}}[format]
		for _, markup := range append(live, "\r", "\x1b") {
			if strings.Contains(out, markup) {
				t.Errorf("%v as %s has %q", args, format, markup)
			}
		}
		if err != nil || !strings.Contains(out, "=cmd") {
			t.Errorf("%v as %s lost the text (%v):\n%s", args, format, err, out)
		}
	}
	for _, format := range []string{"text", "markdown", "json", "csv", "junit", "html"} {
		check(format, "report", cassette)
	}
	for _, format := range []string{"text", "markdown", "json", "html"} {
		check(format, "compare", base, cassette)
	}
}
