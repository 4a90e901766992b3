package suite

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/catalog"
)

func foreign(server, name, description string) ForeignTool {
	return ForeignTool{Server: server, Tool: catalog.Tool{Name: name, Description: description}}
}

func TestCrowdsAreNestedAndExact(t *testing.T) {
	var tools []ForeignTool
	for i := range 30 {
		tools = append(tools, foreign("other", fmt.Sprint("tool", i), ""))
	}
	s := &Suite{
		Tools:     []catalog.Tool{{Name: "own"}},
		HostTools: []HostTool{{Tool: catalog.Tool{Name: "note"}, Optional: true}},
		Crowd:     NewCrowd(nil, tools, 0),
	}
	for _, c := range []*Case{{}, {HostTools: []string{"note"}}} {
		smaller := namesOf(s.Offered(Row{Case: c}))
		for count := 2; count <= 31; count++ {
			names := namesOf(s.Offered(Row{Case: c, Count: Count(count)}))
			lostTool := slices.ContainsFunc(smaller, func(name string) bool { return !slices.Contains(names, name) })
			if len(names) != count || lostTool {
				t.Fatalf("count %d offers %v, after %v", count, names, smaller)
			}
			smaller = names
		}
	}

	slices.Reverse(tools)
	if !reflect.DeepEqual(NewCrowd(nil, tools, 0), s.Crowd) {
		t.Error("the order of the sources changes the draw")
	}
	if reflect.DeepEqual(s.Crowd.Drawn(1).Tools, s.Crowd.Tools) {
		t.Error("the seed does not change the draw")
	}
}

func TestForeignNames(t *testing.T) {
	s := &Suite{Server: "own", Tools: []catalog.Tool{{Name: "search"}}}
	s.Crowd = NewCrowd(nil, []ForeignTool{
		foreign("a", "search", ""),
		foreign("a", "read", ""), foreign("a", "read", ""), foreign("a", "read", "another"),
		foreign("my server", "read", ""),
		foreign("a", "files.list", ""),
		foreign("a", strings.Repeat("x", 70)+"1", ""), foreign("a", strings.Repeat("x", 70)+"2", ""),
	}, 0)
	names := namesOf(s.Offered(Row{Case: new(Case), Count: Everyone}))

	want := []string{"a2__read", "a__read", "a__search", "files_list", "my_server__read", "search"}
	if len(names) != 8 || !slices.Equal(names[:6], want) {
		t.Fatalf("got %v, want %v and two long names", names, want)
	}
	if names[6] == names[7] || len(names[6]) != 64 {
		t.Errorf("the long names became %v", names[6:])
	}
	for _, name := range names {
		if matches := s.Match("*", name); matches != (name == "search") {
			t.Errorf("Match(*, %s) = %v", name, matches)
		}
	}
}
