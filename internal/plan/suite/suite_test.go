package suite

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/dev/testenv"
)

// pantry is testdata/full.yaml as its server would complete it.
func pantry(t *testing.T) *Suite {
	t.Helper()
	s := &mustLoad(t, fullText(t)).Suite
	s.Instructions = "Mind the salt."
	s.Tools = []catalog.Tool{{Name: "cook"}, {Name: "find_recipe"}, {Name: "find_wine"}, {Name: "shop"}}
	if err := s.FillAppend(1, "Pay\r\nlater.\r"); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestMatch(t *testing.T) {
	s := pantry(t)
	for pattern, want := range map[string]string{
		"cook":        "cook",
		"pantry/cook": "cook",
		"find_*":      "find_recipe find_wine",
		"*pantry*":    "cook find_recipe find_wine shop",
		"pantry/*":    "cook find_recipe find_wine shop",
		"*":           "cook find_recipe find_wine shop timer email invented",
		"[ct]???*":    "cook timer",
		"Cook":        "",
	} {
		matched := slices.DeleteFunc(append(s.ToolNames(), "invented"), func(tool string) bool { return !s.Match(pattern, tool) })
		if got := strings.Join(matched, " "); got != want {
			t.Errorf("%s matches %q, want %q", pattern, got, want)
		}
	}
}

func TestLacks(t *testing.T) {
	s := pantry(t)
	if soup, bread := s.MissingNeeds(s.ByID()["soup"]), s.MissingNeeds(s.ByID()["bread"]); len(soup) > 0 || !slices.Equal(bread, []string{"bake"}) {
		t.Errorf("soup lacks %v and bread %v", soup, bread)
	}
	s.Tools = []catalog.Tool{{Name: "bake"}}
	if soup, bread := s.MissingNeeds(s.ByID()["soup"]), s.MissingNeeds(s.ByID()["bread"]); len(bread) > 0 || !slices.Equal(soup, []string{"find_recipe"}) {
		t.Errorf("soup lacks %v and bread %v", soup, bread)
	}
}

func TestOneAlternativeIsEnough(t *testing.T) {
	both := []string{"old", "new"}
	s := Suite{Tools: []catalog.Tool{{Name: "new"}}, NeedsTools: both}
	for _, c := range []struct {
		Case
		lacks, precludes string
	}{
		{Case{Expect: Expect{First: both, AnyOf: both}}, "", ""},
		{Case{Expect: Expect{First: both}, NeedsTools: both}, "", ""},
		{Case{Expect: Expect{First: both, Must: both}, NeedsTools: both}, "old", "old"},
		{Case{Expect: Expect{AnyOf: both[:1]}}, "old", "old"},
		{Case{Expect: Expect{MustNot: both}}, "old", ""},
		{Case{Expect: Expect{First: both}, NeedsTools: []string{"other"}}, "other", "other"},
	} {
		if lacks, precludes := strings.Join(s.MissingNeeds(&c.Case), " "), strings.Join(s.MissingExpected(&c.Case), " "); lacks != c.lacks || precludes != c.precludes {
			t.Errorf("%+v: lacks %q and precludes %q", c, lacks, precludes)
		}
	}
}

func TestRows(t *testing.T) {
	s := pantry(t)
	var got []string
	first := Selection{Modes: []Mode{Deferred, Eager}, Reps: 1, Cases: []string{"bread", "gone"}}
	second := Selection{Modes: []Mode{Eager}, Reps: 2, Cases: []string{"bread", "soup"}}
	for _, row := range s.Rows(first, second) {
		got = append(got, row.CaseTag()+" "+row.RepTag())
	}
	if want := []string{"soup 1", "soup 2", "bread 1", "bread 2", "bread@deferred 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if ids, err := s.SelectCases([]string{"baking", "so*"}); err != nil || !slices.Equal(ids, []string{"soup", "bread"}) {
		t.Errorf("got %v, %v", ids, err)
	}
	if _, err := s.SelectCases([]string{"bakng"}); err == nil || !strings.Contains(err.Error(), `did you mean "baking"`) {
		t.Errorf("got %v", err)
	}
}

func TestRowsAreLimited(t *testing.T) {
	s := &Suite{Cases: make([]Case, 1000)}
	for i := range s.Cases {
		s.Cases[i].ID = strconv.Itoa(i)
	}
	ids, _ := s.SelectCases(nil)
	full := Selection{Modes: []Mode{Eager}, Reps: MaxReps, Cases: ids}
	if err := s.CheckSize(full, full); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	err := s.CheckSize(full, Selection{Modes: []Mode{Deferred}, Reps: 1, Cases: ids[:1]})
	if err == nil || !strings.Contains(err.Error(), "1,000,001 rows") {
		t.Errorf("one row over the limit: %v", err)
	}
}

func TestRequests(t *testing.T) {
	s := pantry(t)
	for row, want := range map[Row]string{
		{s.ByID()["soup"], Eager, 1, Alone}:     "You cook. You also have timer, email.\n\nMind the salt. cook email find_recipe find_wine shop timer",
		{s.ByID()["bread"], Deferred, 1, Alone}: "You cook.\nSearch for tools first.\n\nMind the salt. (cook) (find_recipe) (find_wine) (shop) timer",
	} {
		got := s.SystemPrompt(row)
		for _, offer := range s.Offers(row) {
			got += fmt.Sprintf(map[bool]string{false: " %s", true: " (%s)"}[offer.Deferred], offer.Name)
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestResult(t *testing.T) {
	s := pantry(t)
	// Recordings depend on these refs. Each starts the SHA-256 of "ID\nN".
	for _, c := range []struct {
		id, tool string
		n        int
		want     string
	}{
		{"bread", "find_recipe", 0, "Two recipes.\n\nCook it with dish:1c32b2."},
		{"bread", "find_wine", 1, "Nothing.\n\nCook it with dish:c3b131."},
		{"soup", "find_recipe", 0, "Leek soup.\n\nCook it with dish:6e5f57."},
		{"soup", "shop", 0, "{\"ordered\":true}\n\nPay\nlater."},
		{"soup", "cook", 0, ""},
	} {
		got, stubbed := s.Result(s.ByID()[c.id], c.tool, c.n)
		if got != c.want || stubbed != (c.want != "") {
			t.Errorf("%v: got %q, %v", c, got, stubbed)
		}
		if found := s.RefPattern().FindString(got); strings.Contains(got, "dish") && found != s.newRef(s.ByID()[c.id], c.n) {
			t.Errorf("%v: found the ref %q", c, found)
		}
	}
}

func TestStarterKeepsServerTextAsText(t *testing.T) {
	schema := publishedSchema(t)
	text := rapid.OneOf(rapid.StringN(1, 30, -1), rapid.SampledFrom([]string{
		"null", "no-tool", "a: b\ncases: []", "*", "[a", `a\`, "<<", "{{ref}}", "a@deferred", "# x", "\u2028\u0085\x1b", "1e3",
	})).Filter(func(s string) bool { return strings.TrimSpace(s) != "" })
	testenv.Check(t, func(r *rapid.T) {
		starter := Starter{Root: ".", Name: text.Draw(r, "name"), Server: &Server{Command: []string{"run", text.Draw(r, "argument")}}}
		names := rapid.SliceOfNDistinct(text, 1, 4, rapid.ID).Draw(r, "tools")
		for _, name := range names {
			parameters, _ := json.Marshal(map[string][]string{"required": {text.Draw(r, "required")}})
			starter.Tools = append(starter.Tools, catalog.Tool{Name: name, Description: text.Draw(r, "description"), Parameters: parameters})
		}
		var written strings.Builder
		if err := starter.Write(&written); err != nil {
			r.Fatal(err)
		}
		f, err := loadText(t, written.String())
		if err != nil {
			r.Fatalf("%v\n%s", err, &written)
		}
		if err := validate(t, schema, written.String()); err != nil {
			r.Fatal(err)
		}
		s := f.Suite
		if len(s.Cases) != len(names)+1 || !slices.Equal(f.Server.Command, starter.Server.Command) {
			r.Fatalf("got %+v", f)
		}
		for i := range names {
			for j, name := range names {
				if s.MatchAny(s.Cases[i].Expect.First, name) != (i == j) {
					r.Fatalf("%q against %q", s.Cases[i].Expect.First, name)
				}
			}
		}
	})
}
