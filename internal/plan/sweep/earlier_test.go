package sweep

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/history"
	"github.com/tooltape/tooltape/internal/plan/sweep/sweeptest"
	"github.com/tooltape/tooltape/internal/text/lists"
)

func askedFor(g *Grid, it Item) []string {
	return lists.Map(history.Calls(g.History(it)), func(call history.Call) string { return call.Tool })
}

func TestHistoriesAreNestedAndAskForOtherTools(t *testing.T) {
	g := New(catalog.Builtin())
	levels := Default()
	levels.Counts, levels.Depths, levels.Limit = []int{1, 4, 32}, []int{0, 2, 16}, 5
	items, err := g.Items(levels)
	if want := 5 * 2 * (1 + 2*3*3); err != nil || len(items) != want {
		t.Fatalf("got %d items, want %d (%v)", len(items), want, err)
	}
	for _, it := range items {
		names, layout := askedFor(g, it), g.Layout(it)
		if len(names) != it.Depth || len(lists.SortedSet(slices.Clone(names))) != min(it.Depth, it.Count-1) {
			t.Errorf("%s asks for %v", it.Case(), names)
		}
		for i, name := range names {
			if name == it.Target || !slices.Contains(layout.Names, name) || g.History(it)[3*i].User != g.byName[name].Query {
				t.Errorf("%s: request %d is not the query of another tool in the list", it.Case(), i)
			}
		}
		if it.Depth == 0 {
			continue
		}
		deeper, otherTier := it, it
		deeper.Depth, deeper.Cue = it.Depth+5, "literal"
		if !reflect.DeepEqual(g.History(deeper)[:3*it.Depth], g.History(it)) || !slices.Equal(g.Layout(deeper).Names, layout.Names) {
			t.Errorf("%s is not the start of a deeper item", it.Case())
		}
		otherTier.Similarity = "distinct"
		for i, name := range askedFor(g, otherTier) {
			if slices.Index(g.Layout(otherTier).Names, name) != slices.Index(layout.Names, names[i]) {
				t.Errorf("%s: request %d is for another slot in another tier", it.Case(), i)
			}
		}
	}
}

// Recordings hold these bytes, so they must never change.
func TestHistoryIsFrozen(t *testing.T) {
	it := Item{Cell: Cell{Count: 6, Similarity: "near", Density: "sparse", Depth: 6}, Target: "d1_f1_v1", Trial: 1}
	g := New(sweeptest.Catalog(3, 4, 4))
	if got := strings.Join(askedFor(g, it), " "); got != "d2_f7_v3 d1_f1_v3 d1_f1_v4 d1_f1_v2 d3_f10_v3 d2_f7_v3" {
		t.Errorf("the order is now %s", got)
	}
	const want = `[{"user":"Show the v3 form of f7 record 70 in d2."},` +
		`{"calls":[{"tool":"d2_f7_v3","arguments":{"id":"example"},"result":"{\"status\":\"ok\"}"}]},{"assistant":"Done."}]`
	if got, _ := json.Marshal(g.History(it)[:3]); string(got) != want {
		t.Errorf("the first request is now %s", got)
	}
}

func TestArgumentsOfEarlierCalls(t *testing.T) {
	for _, c := range []struct{ schema, given, want string }{
		{`{"type":"string"}`, `{ "a": "R\u0026D" }`, `{"a":"R&D"}`},
		{`{"type":"string"}`, "", `{"a":"example"}`},
		{`true`, "", `{"a":"example"}`},
		{`{"type":["integer","null"]}`, "", `{"a":1}`},
		{`{"type":"string","enum":["x","y"]}`, "", `{"a":"x"}`},
		{`{"type":"number","default":2,"examples":[3.50]}`, "", `{"a":3.50}`},
		{`{"type":"array","items":{"type":"object","properties":{"b":{"type":"boolean"}},"required":["b"]}}`, "", `{"a":[{"b":true}]}`},
	} {
		source := sweeptest.Catalog(2, 4, 4)
		v := &source.Domains[0].Families[0].Variants[0]
		v.Parameters, v.Required = []byte(`{"a":`+c.schema+`,"optional":{}}`), []string{"a"}
		if c.given != "" {
			v.QueryArguments = []byte(c.given)
		}
		if got := New(source).byName[v.Name].arguments(); string(got) != c.want {
			t.Errorf("%s: got %s, want %s", c.schema, got, c.want)
		}
	}
}
