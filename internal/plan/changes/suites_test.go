package changes

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

func TestSuites(t *testing.T) {
	before := &suite.Suite{
		Tools: []catalog.Tool{
			{Name: "borrow", Description: "Borrow a book.", Parameters: []byte(`{"a":1,"b":2}`)},
			{Name: "find", Parameters: []byte(`{"required":["title"],"type":"object"}`)},
			{Name: "renew"},
		},
		HostTools: []suite.HostTool{{Tool: catalog.Tool{Name: "web"}}},
		Append:    []suite.Append{{Tools: []string{"find"}, Text: "Show it."}},
		Cases:     []suite.Case{{ID: "one", Prompt: "Hi", Stubs: map[string]string{"find": "none"}}},
	}
	after := &suite.Suite{
		Instructions: "Be brief.",
		System:       map[suite.Mode]string{suite.Deferred: "Search."},
		Tools: []catalog.Tool{
			{Name: "borrow", Description: "Borrow a thing.", Parameters: []byte(`{"b": 2, "a": 1}`)},
			{Name: "find", Parameters: []byte(`{"required":["isbn"],"type":"object"}`)},
			{Name: "hold", Description: "Reserve."},
		},
		HostTools: []suite.HostTool{{Tool: catalog.Tool{Name: "web"}, Optional: true}},
		Stubs:     map[string]string{"hold": ""},
		Cases: []suite.Case{
			{ID: "one", Prompt: "Hello", Stubs: map[string]string{"find": "two"}, Expect: suite.Expect{Must: []string{"find"}}},
			{ID: "new", Prompt: "Bye"},
		},
	}
	var got []string
	for _, c := range Suites(before, after) {
		got = append(got, c.String())
	}
	want := []string{
		"description of borrow changed: Borrow a [-book-]{+thing+}.",
		`parameters of find changed: {"required": ["[-title-]{+isbn+}"], "type": "object"}`,
		"tool hold added: {+Reserve.+}",
		"tool renew removed",
		"server instructions added: {+Be brief.+}",
		"deferred system prompt added: {+Search.+}",
		"optional of web changed: [-false-]{+true+}",
		"stub for hold added",
		"text appended to find removed: [-Show it.-]",
		"prompt of case one changed: [-Hi-]{+Hello+}",
		"stub for find in case one changed: [-none-]{+two+}",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	stub := Change{Subject{Part: Stub, Name: "find", Case: "one"}, Changed, "none", "two"}
	if !slices.Contains(Suites(before, after), stub) {
		t.Errorf("no change equals %#v", stub)
	}
	encoded, err := json.Marshal(stub)
	if want := `{"subject":"stub for find in case one","kind":"changed","before":"none","after":"two"}`; err != nil || string(encoded) != want {
		t.Errorf("got %s, %v", encoded, err)
	}
	if same := Suites(after, after); len(same) > 0 {
		t.Errorf("a suite differs from itself: %v", same)
	}
}
