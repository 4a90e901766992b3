package suite

import (
	"strings"
	"testing"
)

var conversation = Env{
	Calls: []EnvCall{
		{Name: "look_up", Arguments: map[string]any{"title": "Emma", "copies": 2.0, "tags": []any{"a", "b"}}, Turn: 1},
		{Name: "reserve", Turn: 2},
	},
	Text:    "It is on the shelf.",
	Results: []string{`{"found": true}`, ""},
	Usage:   EnvUsage{Input: 900, Cached: 100, Output: 40},
	ID:      "emma", Category: "search", Mode: "eager",
}

func TestExpr(t *testing.T) {
	for source, want := range map[string]bool{
		`len(calls) <= 3`:                                           true,
		`len(calls) > 2`:                                            false,
		`calls[0].arguments.copies == 2`:                            true,
		`calls[1].arguments.title == nil`:                           true,
		`calls[0].arguments?.a?.b == nil`:                           true,
		`(calls[1].arguments.copies ?? 0) > 0`:                      false,
		`"b" in calls[0].arguments.tags`:                            true,
		`any(calls, .name == "reserve" && .turn == 2)`:              true,
		`all(calls, {#.name startsWith "look"})`:                    false,
		`map(calls, .name) == ["look_up", "reserve"]`:               true,
		`count(calls, .name in ["reserve", "renew"]) == 1`:          true,
		`text matches "(?i)SHELF" and lower(text) contains "it is"`: true,
		`text not matches "shelf"`:                                  false,
		`fromJSON(results[0]).found`:                                true,
		`usage.input - usage.cached + usage.output == 840`:          true,
		`let n = len(calls); n in 1..2`:                             true,
		`last(calls).name == "reserve"`:                             true,
		`id + category + mode == "emmasearcheager"`:                 true,
	} {
		e, err := newExpr(source)
		if err != nil {
			t.Errorf("%s: %v", source, err)
		} else if got, err := e.Eval(conversation); err != nil || got != want {
			t.Errorf("%s = %v, %v; want %v", source, got, err, want)
		}
	}
}

func TestExprRefused(t *testing.T) {
	for source, want := range map[string]string{
		`len(cals) < 3`:                         "unknown name cals",
		`calls[0].nam == "a"`:                   "no field nam",
		`len(calls)`:                            "expected bool",
		`text > 3`:                              "mismatched types",
		`lenn(calls) > 1`:                       `unknown function lenn; did you mean "len"?`,
		`now().Year() > 2000`:                   "unknown function",
		`len(repeat("a", 9)) > 0`:               "unknown function repeat",
		`reduce(calls, #acc + 1, 0) > 0`:        "",
		`$env.text == ""`:                       "unknown name $env",
		`let $charge = 1; true`:                 "reserved",
		`text matches text`:                     "quoted string",
		`text matches "("`:                      "missing closing )",
		strings.Repeat("1+", 600) + "1 > 0":     "limit of 500 nodes",
		`text == "` + strings.Repeat("a", 5000): "longer than",
	} {
		if _, err := newExpr(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", source, err, want)
		}
	}
}

func TestExprIsBounded(t *testing.T) {
	nest := func(times int, form, core string) string {
		for range times {
			core = strings.Replace(form, "@", core, 1)
		}
		return core
	}
	for name, source := range map[string]string{
		"a long range":     `len(1..1000000000) > 0`,
		"nested loops":     nest(40, `all(calls, @)`, `true`),
		"doubling text":    `len(` + nest(50, `map(@, # + #)`, `[text]`) + `) > 0`,
		"doubling a list":  `len(toJSON(` + nest(50, `map(@, [#, #])`, `[1]`) + `)) > 0`,
		"doubling a map":   `len(string(` + nest(40, `map(@, ({a: #, b: #}))`, `[1]`) + `)) > 0`,
		"joining":          `let a = join(map(1..9000, "0123456789"), ""); len(join(split(a, ""), a)) > 0`,
		"index past end":   `calls[5].name == ""`,
		"result not truth": `calls[0].arguments.title`,
	} {
		e, err := newExpr(source)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if _, err := e.Eval(conversation); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
