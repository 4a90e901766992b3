package catalog_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/sweep/sweeptest"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

const frozen = "../testdata/catalogs/frozen.yaml"

func save(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, path string) *catalog.Catalog {
	t.Helper()
	c, err := catalog.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// edited saves the frozen catalog with the first of each old text replaced.
func edited(t *testing.T, oldNew ...string) string {
	t.Helper()
	data, err := os.ReadFile(frozen)
	if err != nil {
		t.Fatal(err)
	}
	text := string(data)
	for i := 0; i < len(oldNew); i += 2 {
		text = strings.Replace(text, oldNew[i], oldNew[i+1], 1)
	}
	return save(t, text)
}

func ExampleBuiltin() {
	c := catalog.Builtin()
	families, tools := 0, 0
	for _, d := range c.Domains {
		for _, f := range d.Families {
			families, tools = families+1, tools+len(f.Variants)
		}
	}
	fmt.Println(c.Version, len(c.Domains), families, tools)
	// Output: 2026-12.2 17 68 272
}

func TestContentSurvivesAnotherFormat(t *testing.T) {
	for _, c := range []*catalog.Catalog{catalog.Builtin(), load(t, frozen)} {
		again := load(t, sweeptest.File(t, c))
		if diff := cmp.Diff(c, again); diff != "" {
			t.Error(diff)
		}
		// A manifest holds the catalog indented, with < and & escaped.
		var inManifest catalog.Catalog
		data, _ := json.MarshalIndent(c, "", " ")
		if err := json.Unmarshal(data, &inManifest); err != nil || inManifest.SHA256() != c.SHA256() {
			t.Errorf("the hash changed in a manifest (%v)", err)
		}
	}
}

func TestHashFollowsContent(t *testing.T) {
	want := load(t, frozen).SHA256()
	if want != "b25a3d225ebb3dc5ada23f111d01a547549ca5fc20faffbc68fe01d1f87c87af" {
		t.Errorf("the hash is %s, so recordings would no longer know their catalog", want)
	}
	extras := edited(t, "version:", "author: {name: x}\nversion:", "qualifier: herb", "qualifier: 'herb' # note\n            tags: [a]")
	if load(t, extras).SHA256() != want {
		t.Error("unknown keys or layout changed the hash")
	}
	if load(t, edited(t, "Show the herb", "Show my herb")).SHA256() == want {
		t.Error("a new query did not change the hash")
	}
}

func TestAFamilyIDMayRepeatInAnotherDomain(t *testing.T) {
	c := load(t, edited(t, "id: berth", "id: seed"))
	if first, second := c.Domains[0].Families[0], c.Domains[1].Families[0]; first.ID != "seed" || second.ID != "seed" {
		t.Errorf("the families are %s and %s", first.ID, second.ID)
	}
}

func TestBuiltinQueriesDoNotGoStale(t *testing.T) {
	// A model may take a recent date for the future, or a coming one for the past.
	recentYear := regexp.MustCompile(`\b20(2[4-9]|[3-9]\d)\b`)
	fromNow := regexp.MustCompile(`\b(today|tonight|tomorrow|next \w+|this \w+|three weeks)\b`)
	for _, d := range catalog.Builtin().Domains {
		for _, f := range d.Families {
			for _, v := range f.Variants {
				if v.QueryArguments == nil {
					t.Errorf("%s has no query_arguments", v.Name)
				}
				anyDateWillDo := f.ID == "almanac_times"
				for _, query := range []string{v.Query, v.QueryImplied} {
					if recentYear.MatchString(query) && !fromNow.MatchString(query) && !anyDateWillDo {
						t.Errorf("%s: %q does not say how far off its date is", v.Name, query)
					}
				}
			}
		}
	}
}

func TestInvalid(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"qualifier: herb", "qualifier: ' '", "f:10: qualifier is blank"},
		{"qualifier: herb", "qualifier:", "f:10: qualifier must be text, not empty"},
		{"qualifier: herb", "qualifier: [herb]", "f:10: qualifier must be text"},
		{"qualifier: herb", "qualifer: herb", `f:9: a tool needs qualifier; is the key "qualifer" a typo?`},
		{"description_terse: List", "description_terse: '' #", "f:7: description_terse is blank"},
		{"id: harbour", "id: garden", `a domain on line 4 already has the id "garden"`},
		{"id: watering", "id: seed", `a family on line 6 already has the id "seed"`},
		{"required: [bed]", "required: [bed]\n            query_arguments: 7", "f:14: query_arguments must be a mapping"},
		{"required: [bed]", "required: [bed]\n            query_arguments: {bed: 7, herb: 1}", `f:14: query_arguments names "herb", which is not in parameters`},
		{"required: [bed]", "required: [bed]\n            query_arguments: {}", `f:14: query_arguments lacks "bed"`},
		{"garden_seed_flower", "garden_seed_herb", `f:16: a tool on line 9 already has the name "garden_seed_herb"`},
		{"garden_seed_herb", "garden.herb", `f:9: the name "garden.herb" must be`},
		{"garden_seed_herb", strings.Repeat("a", 65), "must be 1 to 64"},
		{"required: [bed]", "required: [herb]", `f:13: required names "herb", which is not in parameters`},
		{"required: [bed]", "required: bed", "f:13: required must be a list"},
		{"parameters: {", "parameters: {type: object, ", "f:12: parameters must map"},
		{"variants:", "variants: [herb]\n        old:", "f:6: a family needs at least 4 variants; this one has 1"},
		{"families:", "families: []\n    old:", "f:4: a domain needs at least 4 families"},
		{"domains:", "domains: []\nold:", "a catalog needs at least 2 domains"},
	} {
		_, err := catalog.Load(edited(t, c.old, c.new))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.new, err, c.want)
			continue
		}
		safe := withhold.Error(err).Error()
		for _, private := range []string{"garden", "seed", "herb", "qualifer"} {
			if strings.Contains(safe, private) {
				t.Errorf("%s: withheld as %s", c.new, safe)
			}
		}
	}
}

func TestEveryProblemIsListed(t *testing.T) {
	path := edited(t, "qualifier: herb", "qualifier: ''", "garden_seed_flower", "a b")
	_, err := catalog.Load(path)
	want := "f has 2 problems:\nf:10: qualifier is blank\nf:16: the name (withheld) must be 1 to 64 ASCII letters, digits, _ or -"
	if got := strings.ReplaceAll(withhold.Error(err).Error(), path, "f"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// A Go program has no flags, so no error may suggest one, and it needs to tell
// a missing file from a wrong one.
func TestErrorsSuitGoCallers(t *testing.T) {
	_, loadErr := catalog.Load("no-such-file.yaml")
	_, _, toolsErr := catalog.LoadTools("no-such-file.yaml")
	if !errors.Is(loadErr, fs.ErrNotExist) || !errors.Is(toolsErr, fs.ErrNotExist) {
		t.Errorf("for a missing file, got %v and %v", loadErr, toolsErr)
	}
	for _, text := range []string{"", "a: [", "\xff", "[1]", "a: 1", "domains: [{}]\ntools: [{}]", "a: 1\na: 2"} {
		path := save(t, text)
		_, loadErr := catalog.Load(path)
		_, _, toolsErr := catalog.LoadTools(path)
		for _, err := range []error{loadErr, toolsErr} {
			message := strings.ReplaceAll(err.Error(), path, "FILE")
			if !strings.HasPrefix(message, "FILE") || strings.Contains(message, "--") || strings.Contains(message, "tooltape") {
				t.Errorf("%q: the error should name the file, and no flag or command: %s", text, message)
			}
			if _, ok := err.(interface{ Withheld() string }); !ok {
				t.Errorf("%q: the error has no Withheld method", text)
			}
		}
	}
}

func TestLoadTools(t *testing.T) {
	const head, schema = `"name":"a","description":"Do a."`, `{"type":"object","properties":{"z":{},"y":{}}}`
	want := []catalog.Tool{{Name: "a", Description: "Do a.", Parameters: json.RawMessage(schema)}}
	for _, format := range []string{
		`{"tools":[{%s,"inputSchema":%s,"annotations":{}}]}`,
		`{"jsonrpc":"2.0","id":1,"result":{"tools":[{%s,"inputSchema":%s}]}}`,
		`[{"type":"function","function":{%s,"parameters":%s}}]`,
		`{"model":"m","tools":[{"type":"web_search"},{"type":"function",%s,"parameters":%s}]}`,
		`[{"type":"namespace","name":"n","tools":[{"type":"function",%s,"parameters":%s}]}]`,
		`[{"type":"web_search_20250305","name":"web_search"},{%s,"input_schema":%s}]`,
		`[{"googleSearch":{}},{"functionDeclarations":[{%s,"parametersJsonSchema":%s}]}]`,
	} {
		got, _, err := catalog.LoadTools(save(t, fmt.Sprintf(format, head, schema)))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %v\n%s", format, err, diff)
		}
	}
	if _, instructions, _ := catalog.LoadTools(save(t, "instructions: Be brief.\ntools: [{name: a}]")); instructions != "Be brief." {
		t.Errorf("the instructions are %q", instructions)
	}
	for text, want := range map[string]string{
		"a: 1": "not a tool list", "tools: []": "no function tools", "- name: a\n- description: b": "f:2: a tool needs name", "- a": "must be a mapping",
	} {
		if _, _, err := catalog.LoadTools(save(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(`{domains: [{id: a, families: [{id: b, variants: [{name: c, parameters: {x: {}}, required: [x]}]}]}]}`)
	f.Add(`{result: {tools: [{function: {name: a, parameters: {}}}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		path := save(t, text)
		if c, err := catalog.Load(path); err == nil && len(c.Domains) < 2 {
			t.Error("a catalog without domains loaded")
		}
		if tools, _, err := catalog.LoadTools(path); err == nil && len(tools) == 0 {
			t.Error("a list without tools loaded")
		}
	})
}
