package yamlfile_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/internal/text/withhold"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

func TestReadFieldsFindsEveryMistake(t *testing.T) {
	node, err := yamlfile.Parse("f.yaml", []byte("namee: a\ntags: [b, {c: d}]\nsize:\n"))
	if err != nil {
		t.Fatal(err)
	}
	var problems yamlfile.Problems
	var name, size string
	var tags []string
	yamlfile.Root("f.yaml", node, "a box", &problems).ReadFields(yamlfile.Fields{
		"name": yamlfile.Into(&name, yamlfile.Value.NonBlank),
		"size": yamlfile.Into(&size, yamlfile.Value.NonBlank),
		"tags": func(v yamlfile.Value) {
			for _, item := range v.OneOrMore() {
				tags = append(tags, item.Text())
			}
		},
	}, "name", "size or weight")

	// The misspelled name is reported once, and the null size counts as missing.
	want := `f.yaml has 3 problems:
f.yaml:1: a box needs size or weight
f.yaml:1: unknown key "namee" in a box; did you mean "name"?
f.yaml:2: an item of tags must be text, not a mapping; put quotes around text that starts with [ or {`
	if diff := cmp.Diff(want, problems.Err().Error()); diff != "" {
		t.Error(diff)
	}
	if tags[0] != "b" {
		t.Errorf("the valid tag was read as %q", tags[0])
	}
}

func TestProblemsInTwoFiles(t *testing.T) {
	var problems yamlfile.Problems
	if err := problems.Err(); err != nil {
		t.Fatalf("with no problems, got %v", err)
	}
	for range 2 { // as when an alias repeats a value
		problems.Add(yamlfile.Position{Path: "suite.yaml", Line: 3}, "bad name %s", withhold.Text("secret"))
		problems.Add(yamlfile.Position{Path: "cases.yaml"}, "empty")
	}
	const start = "cases.yaml and suite.yaml have 2 problems:\ncases.yaml: empty\nsuite.yaml:3: bad name "
	if diff := cmp.Diff(start+`"secret"`, problems.Err().Error()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(start+withhold.Mark, withhold.Error(problems.Err()).Error()); diff != "" {
		t.Error(diff)
	}
}

func TestLongListsOfProblemsAreCut(t *testing.T) {
	var problems yamlfile.Problems
	for line := 1; line <= 130; line++ {
		problems.Add(yamlfile.Position{Path: "f", Line: line}, "bad")
	}
	got := problems.Err().Error()
	if !strings.HasPrefix(got, "f has 130 problems:\nf:1: bad\nf:2: bad\n") || !strings.HasSuffix(got, "\nf:100: bad\nand 30 more") {
		t.Errorf("got\n%s", got)
	}
}
