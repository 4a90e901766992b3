package graders

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/wire"
)

// trace reads calls written as "NAME ARGUMENTS => RESULT", a turn for each, but
// for one that starts with + and so shares the turn before.
func trace(text string, calls ...string) Trace {
	t, turn := Trace{Text: text}, 0
	for _, c := range calls {
		c, parallel := strings.CutPrefix(c, "+")
		if !parallel {
			turn++
		}
		c, result, answered := strings.Cut(c, " => ")
		name, arguments, _ := strings.Cut(c+" ", " ")
		t.Calls = append(t.Calls, Call{wire.Call{Name: name, Arguments: arguments}, turn, answered, result})
	}
	return t
}

func grade(t *testing.T, s suite.Suite, c suite.Case, tr Trace) Grade {
	t.Helper()
	s.Server, s.Tools, s.Cases = "shop", []catalog.Tool{{Name: "find"}, {Name: "find_all"}, {Name: "buy"}}, []suite.Case{c}
	set, err := New(&s)
	if err != nil {
		t.Fatal(err)
	}
	return set.Grade(&c, suite.Eager, tr)
}

func reasons(g Grade) string {
	var lines []string
	for _, f := range g.Failures {
		lines = append(lines, f.String())
	}
	return strings.Join(lines, "\n")
}

func TestExpect(t *testing.T) {
	names := strings.Fields
	two := suite.Expect{Arguments: map[string]json.RawMessage{"buy": []byte(`{"required":["n"],"properties":{"n":{"const":2}}}`)}}
	for _, c := range []struct {
		expect suite.Expect
		trace  Trace
		want   string
	}{
		{suite.Expect{}, trace(""), ""},
		{suite.Expect{First: names("find*")}, trace("", "find_all", "buy"), ""},
		{suite.Expect{First: names("find find_all")}, trace("", "buy", "+find"), "first: began with buy; expected find or find_all"},
		{suite.Expect{First: names("find")}, trace("no"), "first: called no tool; expected find"},
		{suite.Expect{Must: names("buy find")}, trace("", "find", "buy"), ""},
		{suite.Expect{Must: names("buy find")}, trace("", "find"), "must: never called buy"},
		{suite.Expect{AnyOf: names("buy find")}, trace("", "find"), ""},
		{suite.Expect{AnyOf: names("buy find")}, trace("", "web"), "any_of: never called buy or find"},
		{suite.Expect{MustNot: names("*shop*")}, trace("", "web"), ""},
		{suite.Expect{MustNot: names("*shop*")}, trace("", "find", "web", "buy", "buy"), "must_not: called buy and find"},
		{two, trace("", `buy {"n":1}`, `buy {"n":2.0}`), ""},
		{two, trace("", `buy {"n":1}`), "arguments: buy: n: value must be 2"},
		{two, trace("", `buy "n"`), "arguments: buy: the arguments are not a JSON object"},
		{two, trace("", `buy {"n":`), "arguments: buy: the arguments are not valid JSON"},
		{two, trace("", `find {"n":2}`), "arguments: never called buy"},
		{suite.Expect{MustNot: names("buy")}, Trace{Rejected: "bad\ncall"}, "malformed_call: the provider rejected the model's call: bad call"},
		{suite.Expect{MustNot: names("refund")}, trace(""), "needs_tools: the tool list has no refund"},
	} {
		g := grade(t, suite.Suite{NeedsTools: names("refund")}, suite.Case{Expect: c.expect}, c.trace)
		if got := reasons(g); got != c.want || g.Metrics["pass"] != (c.want == "") {
			t.Errorf("%+v on %v: got %q with %v, want %q", c.expect, c.trace.Names(), got, g.Metrics, c.want)
		}
	}
}

func TestChecks(t *testing.T) {
	const found, uncounted = `find {} => {"ref": "shop://1a2b3c"}.`, "not counted"
	refs := suite.Check{Refs: &suite.Refs{Tool: "buy", Argument: "$.refs"}}
	forbid := suite.Check{Forbid: &suite.Patterns{Text: "(?i)your .*token", Arguments: map[string]string{"buy": `YOUR_\w+|"n":0`}}}
	require := suite.Check{Require: &suite.Patterns{Text: "€", Arguments: map[string]string{"find*": "^crème$"}}}
	for _, c := range []struct {
		check suite.Check
		trace Trace
		want  string
	}{
		{refs, trace("", found), uncounted},
		{refs, trace("", found, `buy {"refs":["shop://1a2b3c"]}`), ""},
		{refs, trace("", found, `buy {"refs":"shop://1a2b3c"}`), ""},
		{refs, trace("", `buy {"refs":[]}`), ""},
		{refs, trace("", found, `buy {"refs":[]}`), `missing ref: buy passed none, though given "shop://1a2b3c"`},
		{refs, trace("", found, `buy {"refs":"shop://1a2b3c"}`, `buy {`), `missing ref: buy passed none, though given "shop://1a2b3c"`},
		{refs, trace("", found, `buy {"refs":["1a2b3c"]}`), `altered ref: buy passed "1a2b3c" for "shop://1a2b3c"`},
		{refs, trace("", found, `buy {"refs":["shop://1a2b3d"]}`), `altered ref: buy passed "shop://1a2b3d" for "shop://1a2b3c"`},
		{refs, trace("", found, `buy {"refs":["shop://1a2b3c","shop://999999"]}`), `invented ref: buy passed "shop://999999", which no earlier result gave`},
		{refs, trace("", found, `+buy {"refs":["shop://1a2b3c"]}`), `invented ref: buy passed "shop://1a2b3c", which no earlier result gave`},
		{refs, trace("", `buy {"refs":[7]}`), `invented ref: buy passed "7", which no earlier result gave`},

		{forbid, trace("Done.", `find {"key":"YOUR_KEY"}`), ""},
		{forbid, trace("What is Your API token?"), `the assistant wrote "Your API token"`},
		{forbid, trace("", `buy {"a":{"key":"YOUR\u005fKEY"}}`), `passed "YOUR_KEY" to buy`},
		{forbid, trace("", `buy {"n" : 0}`), `passed "\"n\":0" to buy`},
		{forbid, trace("", `buy {"key":"YOUR_KEY`), `passed "YOUR_KEY" to buy`},
		{require, trace("2 €", `find {}`, `find_all {"q":"cr\u00e8me"}`), ""},
		{require, trace("2", `find {"q":"crème"}`), "the assistant wrote nothing that matches €"},
		{require, trace("2 €"), "no call of find* has arguments that match ^crème$"},

		{suite.Check{Expr: `calls[0].arguments.n == 2 && results[0] == "ok" && text == "hi"`}, trace("hi", `buy {"n":2} => ok`), ""},
		{suite.Check{Expr: "len(calls) <= 1"}, trace("", "find", "buy"), "len(calls) <= 1 is false"},
		{suite.Check{Expr: "false", When: "len(calls) > 0"}, trace(""), uncounted},
		{suite.Check{Expr: "true", When: `calls[0].name == "buy"`}, trace(""), `cannot evaluate calls[0].name == "buy"`},
	} {
		c.check.Name = "check"
		g := grade(t, suite.Suite{Ref: "shop://{{n}}", Checks: []suite.Check{c.check}}, suite.Case{}, c.trace)
		got := strings.TrimPrefix(reasons(g), "check: ")
		if held, counted := g.Metrics["check"]; !counted {
			got = uncounted
		} else if held != (got == "") || !g.Metrics["pass"] {
			t.Errorf("%q came with %v", got, g.Metrics)
		}
		if got != c.want && !strings.HasPrefix(got, c.want+": ") {
			t.Errorf("%+v: got %q, want %q", c.trace, got, c.want)
		}
	}
}

func TestRefsOfNoStatedForm(t *testing.T) {
	s := suite.Suite{Checks: []suite.Check{{Name: "ref", Required: true, Refs: &suite.Refs{Tool: "buy", Argument: "$.id"}}}}
	for id, want := range map[string]bool{"sku/77-b": true, "sku/77": false} {
		g := grade(t, s, suite.Case{}, trace("", "find {} => It is (sku/77-b).", `buy {"id":"`+id+`"}`))
		if g.Metrics["pass"] != want {
			t.Errorf("%s: %v %s", id, g.Metrics, reasons(g))
		}
	}
}

func TestResultsGoToTheirCalls(t *testing.T) {
	result := func(id, name, text string) wire.Message {
		return wire.Message{Role: wire.ToolResult, CallID: id, Name: name, Text: text}
	}
	got := TraceOf(conversation.Conversation{
		{Turn: wire.Turn{Text: "Looking.", Calls: []wire.Call{{ID: "1", Name: "a"}, {ID: "2", Name: "a"}, {Name: "b"}, {Name: "c"}}}},
		{
			Input: []wire.Message{result("", "", "by order"), result("", "c", "by name"), result("2", "", "second"), result("1", "", "first")},
			Turn:  wire.Turn{Text: "Found.", Calls: []wire.Call{{Name: "d"}}, ServerCalls: []wire.Call{{Name: "search"}}},
		},
	})
	var results []string
	for _, c := range got.Calls {
		results = append(results, c.Result)
	}
	if diff := cmp.Diff([]string{"first", "second", "by order", "by name", ""}, results); diff != "" || got.Text != "Looking.\nFound." {
		t.Errorf("text %q, results: %s", got.Text, diff)
	}
}

// A key of expect that loads but has no grader would pass every row.
func TestEveryKeyOfExpectHasAGrader(t *testing.T) {
	c := suite.Case{Expect: suite.Expect{Arguments: map[string]json.RawMessage{"buy": []byte(`{}`)}}}
	entries, err := gradersOf(&suite.Suite{}, &c)
	if err != nil {
		t.Fatal(err)
	}
	for field := range reflect.TypeFor[suite.Expect]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !slices.ContainsFunc(entries, func(e entry) bool { return e.name == key }) {
			t.Errorf("expect.%s has no line in gradersOf", key)
		}
	}
	// Reports list only the metrics that the suite names.
	for _, e := range entries {
		if e.metric != "" && !slices.Contains(new(suite.Suite).Metrics(), e.metric) {
			t.Errorf("the metric %s of %s is not a built-in metric of package suite", e.metric, e.name)
		}
	}
}

func TestRequiredFailuresComeFirst(t *testing.T) {
	s := suite.Suite{Checks: []suite.Check{{Name: "wanted", Expr: "false"}, {Name: "needed", Expr: "false", Required: true}}}
	got := grade(t, s, suite.Case{Expect: suite.Expect{MustNot: []string{"buy"}}}, trace("", "buy"))
	want := Grade{
		Metrics: map[string]bool{"pass": false, "no_forbidden": false, "wanted": false, "needed": false},
		Failures: []Failure{
			{Grader: "must_not", Reason: "called buy", Required: true, Metric: "no_forbidden"},
			{Grader: "needed", Reason: "false is false", Required: true, Metric: "needed"},
			{Grader: "wanted", Reason: "false is false", Metric: "wanted"},
		},
		Forbidden: []string{"buy"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
