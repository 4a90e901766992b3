package changes

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/lists"
)

func planOf(t *testing.T, text string) *plan.Plan {
	t.Helper()
	p := &plan.Plan{Suite: new(plan.Suite)}
	if err := json.Unmarshal([]byte(text), p.Suite); err != nil {
		t.Fatal(err)
	}
	return p
}

func editTitles(p *Patch) []string { return lists.Map(p.Edits, Edit.Title) }

// Any subset of the edits can be reverted, and that leaves exactly the others.
func TestRevertingLeavesTheOtherEdits(t *testing.T) {
	before := planOf(t, `{"server": "shop", "instructions": "Shop.", "ref": "a-{{n}}", "system": {"eager": "Be brief."},
		"tools": [{"name": "buy", "description": "Buy."}, {"name": "find", "description": "Find."}, {"name": "old", "description": "Old."}],
		"host_tools": [{"name": "web", "parameters": {"type": "object"}}],
		"stubs": {"buy": "Bought.", "shop/find": "Found.", "old": "Old."},
		"append": [{"tools": ["find", "buy"], "text": "Hint."}],
		"cases": [{"id": "a", "prompt": "A?", "stubs": {"find": "One."}}]}`)
	after := planOf(t, `{"server": "shop", "ref": "b-{{n}}", "system": {"eager": "Be long."},
		"tools": [{"name": "buy", "description": "Pay."}, {"name": "new", "description": "New."}, {"name": "search", "description": "Find."}],
		"host_tools": [{"name": "web", "optional": true}],
		"stubs": {"buy": "Paid.", "shop/search": "Found.", "new": "New."},
		"append": [{"tools": ["search", "buy"], "text": "Tip."}],
		"cases": [{"id": "a", "prompt": "A?", "stubs": {"search": "Two."}, "host_tools": ["web"]}]}`)
	untouched, _ := json.Marshal([]*plan.Plan{before, after})
	patch := NewPatch(before, after, nil)
	want := []string{
		"tool find → search renamed", "description of buy changed", "tool new added", "tool old removed", "parameters of web removed",
		"server instructions removed", "eager system prompt changed", "optional of web changed", "stub for buy changed",
		"text appended to search, buy changed", "form of refs changed", "host tools of case a added", "stub for search in case a changed",
	}
	if got := editTitles(patch); !slices.Equal(got, want) {
		t.Fatalf("the edits are\n%q, want\n%q", got, want)
	}
	for subset := 0; subset < 1<<len(want); subset += 7 {
		var reverted []int
		var left []string
		for i, title := range want {
			switch {
			case subset&(1<<i) != 0:
				reverted = append(reverted, i)
			case subset&1 != 0: // The tool has its old name back.
				left = append(left, strings.ReplaceAll(title, "search", "find"))
			default:
				left = append(left, title)
			}
		}
		if got := editTitles(NewPatch(before, patch.Revert(reverted), nil)); !slices.Equal(got, left) {
			t.Fatalf("reverting %v leaves\n%q, want\n%q", reverted, got, left)
		}
	}
	if now, _ := json.Marshal([]*plan.Plan{before, after}); string(now) != string(untouched) {
		t.Error("reverting changed the plans that it was given")
	}
}

func TestSignsOfARename(t *testing.T) {
	const arguments = `"parameters": {"properties": {"q": {}}}`
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"a case expects it instead": {
			`{"tools": [{"name": "a", "description": "A."}], "cases": [{"id": "c", "expect": {"first": ["a"]}}]}`,
			`{"tools": [{"name": "b", "description": "B."}], "cases": [{"id": "c", "expect": {"first": ["b"]}}]}`,
			[]string{"tool a → b renamed", "description of b changed"},
		},
		"the same arguments": {
			`{"tools": [{"name": "a", ` + arguments + `}]}`, `{"tools": [{"name": "b", ` + arguments + `}]}`,
			[]string{"tool a → b renamed"},
		},
		"two tools fit": {
			`{"tools": [{"name": "a", ` + arguments + `}]}`, `{"tools": [{"name": "b", ` + arguments + `}, {"name": "c", ` + arguments + `}]}`,
			[]string{"tool a removed", "tool b added", "tool c added"},
		},
		"no sign": {`{"tools": [{"name": "a"}]}`, `{"tools": [{"name": "b"}]}`, []string{"tool a removed", "tool b added"}},
	} {
		if got := editTitles(NewPatch(planOf(t, c.before), planOf(t, c.after), nil)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestEachSideKeepsItsRevision(t *testing.T) {
	before, after := planOf(t, `{}`), planOf(t, `{}`)
	after.Settings.Revision = plan.Revision2
	patch := NewPatch(before, after, nil)
	if len(patch.Edits) != 1 || patch.Revert(nil).Settings.Revision != plan.Revision2 || patch.Revert([]int{0}).Settings.Revision != plan.Revision1 {
		t.Errorf("the edits are %q", editTitles(patch))
	}
}
