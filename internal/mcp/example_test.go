package mcp

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

func TestWorkedExample(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(testenv.Root(t), "testdata", "example")
	f, err := suite.Load(filepath.Join(dir, "suite.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	for root, want := range map[string]struct{ description, hint string }{
		"":                          {"Get a library branch's opening hours and address.", "To reserve it, call request with ref book-"},
		filepath.Join(dir, "after"): {"Get library information.", "Record book-"},
	} {
		s, warnings, err := Resolve(t.Context(), f, root, plan.LatestRevision)
		if err != nil || len(warnings) > 0 {
			t.Fatal(err, warnings)
		}
		if names := s.ToolNames(); !slices.Equal(names, strings.Fields("info lookup release request status update web_search write_note")) {
			t.Errorf("tools: %v", names)
		}
		if got := s.Tools[0].Description; got != want.description {
			t.Errorf("root %q: description %q", root, got)
		}
		if result, _ := s.Result(s.ByID()["reserve"], "lookup", 0); !strings.Contains(result, want.hint) {
			t.Errorf("root %q: result %q", root, result)
		}
	}
}
