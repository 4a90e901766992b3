package sweepreport

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/plan/sweep/sweeptest"
)

func small() *catalog.Catalog { return sweeptest.Catalog(5, 4, 4) }

func filler(l sweep.Layout) string {
	for i, name := range l.Names {
		if i != l.Target && !slices.Contains(l.Neighbours, i) {
			return name
		}
	}
	return ""
}

func TestOutcomes(t *testing.T) {
	one := levels(1, 8)
	one.Similarities, one.Cues = []string{"near"}, []string{"literal"}
	var l sweep.Layout
	record(t, small(), func(_ sweep.Item, layout sweep.Layout) reply { l = layout; return reply{} }, one)
	target := l.Names[l.Target]
	twoCalls := `{"choices":[{"finish_reason":"tool_calls","message":{"tool_calls":[{"function":{"name":"` + filler(l) +
		`","arguments":"{\"id\":\"1\"}"}},{"function":{"name":"` + target + `"}}]}}]}`

	for name, c := range map[string]struct {
		reply                    reply
		want                     Outcome
		badArguments, callInText bool
	}{
		"target":                 {reply: reply{call: target}, want: Correct},
		"neighbour":              {reply: reply{call: l.Names[l.Neighbours[2]]}, want: WrongNeighbour},
		"filler":                 {reply: reply{call: filler(l)}, want: WrongFiller},
		"only the first call":    {reply: reply{body: twoCalls}, want: WrongFiller},
		"not offered":            {reply: reply{call: "made_up"}, want: Hallucinated},
		"wrong letter case":      {reply: reply{call: strings.ToUpper(target)}, want: Hallucinated},
		"rejected":               {reply: failing(400, "Failed to call a function", "tool_use_failed"), want: MalformedCall},
		"prose":                  {reply: reply{text: "You could use " + target + " for that."}, want: NoCall},
		"nothing":                {reply: reply{}, want: NoCall},
		"tagged call in text":    {reply: reply{text: "<tool_call>\n{"}, want: NoCall, callInText: true},
		"JSON call in text":      {reply: reply{text: `{"name": "x", "arguments": {}}`}, want: NoCall, callInText: true},
		"Python call in text":    {reply: reply{text: "[" + target + "(id=70)]"}, want: NoCall, callInText: true},
		"out of tokens":          {reply: reply{text: "Let me", stop: "length"}, want: Truncated},
		"out of tokens in name":  {reply: reply{call: target[:4], stop: "length"}, want: Truncated},
		"out of tokens later":    {reply: reply{call: target, arguments: `{"id`, stop: "length"}, want: Correct, badArguments: true},
		"argument of wrong type": {reply: reply{call: target, arguments: `{"id":70}`}, want: Correct, badArguments: true},
		"server error":           {reply: failing(500, "oops", ""), want: Error},
		"cut":                    {reply: reply{call: target, cut: cassettes.CutByProvider}, want: Error},
	} {
		it := record(t, small(), func(sweep.Item, sweep.Layout) reply { return c.reply }, one).grade(t, Options{}).Items[0]
		if it.Outcome != c.want || (it.BadArguments != "") != c.badArguments || it.CallInText != c.callInText {
			t.Errorf("%s: got %s, arguments %q, call in text %t", name, it.Outcome, it.BadArguments, it.CallInText)
		}
	}
}

func TestMetricsLeaveOutTheControl(t *testing.T) {
	// Ten targets in 6 cells each: one is in error, two never call, three pick a neighbour.
	ranks := map[string]int{}
	s := summaryOf(record(t, small(), func(it sweep.Item, l sweep.Layout) reply {
		if it.Count == 1 {
			if ranks[it.Target] == 0 {
				ranks[it.Target] = len(ranks) + 1
			}
			return right(it, l)
		}
		switch rank := ranks[it.Target]; {
		case rank == 1:
			return failing(500, "oops", "")
		case rank == 2:
			return reply{stop: "length"}
		case rank == 3:
			return reply{}
		case rank <= 6:
			return reply{call: l.Names[l.Neighbours[0]]}
		}
		return right(it, l)
	}, levels(10, 1, 8)).grade(t, Options{}))

	for name, want := range map[string][2]int{"accuracy_when_called": {24, 42}, "call_rate": {42, 54}, "score": {24, 60}} {
		if m := s.Metrics[name]; [2]int{m.K, m.N} != want {
			t.Errorf("%s is %d/%d, want %v", name, m.K, m.N, want)
		}
		if m := s.Control.Metrics[name]; m.K != 20 || m.N != 20 {
			t.Errorf("the control's %s is %d/%d", name, m.K, m.N)
		}
	}
	want := map[Outcome]int{Correct: 24, WrongNeighbour: 18, WrongFiller: 0, Hallucinated: 0, MalformedCall: 0, NoCall: 6, Truncated: 6, Error: 6}
	if diff := cmp.Diff(want, s.Outcomes); diff != "" {
		t.Error(diff)
	}
}

func TestSupersededAttemptsAreCountedButNotGraded(t *testing.T) {
	f := record(t, small(), right, levels(1, 4))
	attempt := *f.exchanges[0]
	attempt.Superseded, attempt.Response = true, cassettes.Response{Status: 429, Body: []byte(`{"error":{"message":"slow down"}}`)}
	f.exchanges = append(f.exchanges, &attempt)
	s := f.grade(t, Options{})
	if m := s.Report().Metrics["score"]; m.K != 6 || m.N != 6 || s.Usage.Requests != 7 || s.Usage.FailedAttempts != 1 || s.analyze().gaps() != "" {
		t.Errorf("score %d/%d, usage %+v, gaps %q", m.K, m.N, s.Usage, s.analyze().gaps())
	}
}

func TestThresholdsFailOnGaps(t *testing.T) {
	f := record(t, small(), right, levels(2, 4))
	least := map[string]float64{"call_rate": 1}
	if err := f.grade(t, Options{}).Report().Check(least); err != nil {
		t.Error(err)
	}
	f.exchanges = f.exchanges[1:]
	if err := f.grade(t, Options{}).Report().Check(least); exitcode.Code(err) != exitcode.CodeCheck {
		t.Errorf("a missing item gave %v", err)
	}
}

func TestOrderOfExchangesChangesNothing(t *testing.T) {
	f := record(t, small(), confused, levels(4, 1, 8))
	before := written(t, f.grade(t, Options{}))
	slices.Reverse(f.exchanges)
	after := written(t, f.grade(t, Options{}))
	// A transcript gives its exchange's number, which is all that may differ.
	number := regexp.MustCompile(`\d+ · `)
	before["page"], after["page"] = number.ReplaceAll(before["page"], nil), number.ReplaceAll(after["page"], nil)
	if diff := cmp.Diff(before, after); diff != "" {
		t.Error(diff)
	}
}

func TestAnotherCatalog(t *testing.T) {
	f := record(t, small(), right, levels(4, 1, 4))
	target := f.grade(t, Options{}).Items[0].Key.Target
	edited := func(edit func(*catalog.Variant)) *catalog.Catalog {
		c := small()
		for _, d := range c.Domains {
			for _, family := range d.Families {
				for i := range family.Variants {
					edit(&family.Variants[i])
				}
			}
		}
		return c
	}
	if s := f.grade(t, Options{Catalog: small()}); len(s.Items) != 32 || s.stale != 0 {
		t.Errorf("the same catalog: %d graded, %d stale", len(s.Items), s.stale)
	}

	s := f.grade(t, Options{Catalog: edited(func(v *catalog.Variant) {
		if v.Name == target {
			v.QueryImplied += " Please."
		}
	})})
	if len(s.Items) != 28 || s.staleReasons["the query"] != 4 || len(s.Missing) != 0 || !strings.Contains(s.analyze().gaps(), "4 stale") {
		t.Errorf("one query edited: %d graded, stale %v, gaps %q", len(s.Items), s.staleReasons, s.analyze().gaps())
	}

	for what, edit := range map[string]func(*catalog.Variant){
		"names":        func(v *catalog.Variant) { v.Name += "_2" },
		"descriptions": func(v *catalog.Variant) { v.Description += " More." },
		"parameters":   func(v *catalog.Variant) { v.Required = nil },
	} {
		if _, err := Grade(f.recording(), f.plan, Options{Catalog: edited(edit)}); err == nil || !strings.Contains(err.Error(), "none of the recorded requests") {
			t.Errorf("all %s changed: %v", what, err)
		}
	}
}

func TestPrivateTextIsInNoFormat(t *testing.T) {
	const canary = "canary"
	c := small()
	c.Version = canary
	for i := range c.Domains {
		c.Domains[i].ID += canary
		for j := range c.Domains[i].Families {
			family := &c.Domains[i].Families[j]
			family.ID += canary
			for k := range family.Variants {
				v := &family.Variants[k]
				v.Name, v.Description, v.Query, v.QueryImplied = v.Name+canary, v.Description+canary, v.Query+canary, v.QueryImplied+canary
				v.Parameters, v.Required = json.RawMessage(`{"canary":{"type":"string"}}`), []string{canary}
			}
		}
	}
	n := 0
	f := record(t, c, func(it sweep.Item, l sweep.Layout) reply {
		n++
		return []reply{
			{call: it.Target, arguments: `{"canary":1}`}, {call: l.Names[0], text: l.Query}, {call: "invented" + canary},
			{text: it.Target + "()"}, {text: l.Query, stop: "length"}, failing(400, l.Query, ""), failing(200, l.Query, ""),
			failing(400, l.Query, "tool_use_failed"), {text: l.Query, cut: cassettes.CutByClient}, {body: l.Query}, {missing: true},
		}[n%11]
	}, levels(6, 1, 8))
	f.plan.Sweep.Private = true
	f.plan.Settings.ExtraBody = json.RawMessage(`{"tool_choice":{"type":"function","function":{"name":"canary"}}}`)

	private, revealed := f.grade(t, Options{}), f.grade(t, Options{Reveal: true})
	for format, out := range written(t, private) {
		if i := bytes.Index(out, []byte(canary)); i >= 0 {
			t.Errorf("%s leaks: %s", format, out[max(0, i-80):i+len(canary)])
		}
		if format != "text" && !bytes.Contains(out, []byte("target-1")) {
			t.Errorf("%s has no alias", format)
		}
	}
	for format, out := range written(t, revealed) {
		if !bytes.Contains(out, []byte(canary)) {
			t.Errorf("%s withholds text that was to be revealed", format)
		}
	}
	a, b := summaryOf(private), summaryOf(revealed)
	if !bytes.Equal(marshal([]any{a.totals, a.Cells, a.Effects}), marshal([]any{b.totals, b.Cells, b.Effects})) {
		t.Error("withholding changed a number")
	}
}

func TestForcedCallsAreNotedInEveryFormat(t *testing.T) {
	f := record(t, small(), right, levels(2, 4))
	for _, c := range []struct {
		api, extra string
		forced     bool
	}{
		{"chat", ``, false},
		{"chat", `{"tool_choice":"auto"}`, false},
		{"chat", `{"tool_choice":"required"}`, true},
		{"chat", `{"tool_choice":"any"}`, true},
		{"responses", `{"tool_choice":"required"}`, true},
		{"anthropic", `{"tool_choice":{"type":"auto"}}`, false},
		{"anthropic", `{"tool_choice":{"type":"any"}}`, true},
	} {
		f.plan.Settings.API, f.plan.Settings.ExtraBody = c.api, json.RawMessage(c.extra)
		for format, out := range written(t, f.grade(t, Options{})) {
			note := ForcedNote
			if format == "csv" {
				note = ",true,"
			}
			if bytes.Contains(out, []byte(note)) != c.forced {
				t.Errorf("%s with %s: %s is wrong about calls being forced", c.api, c.extra, format)
			}
		}
	}
}
