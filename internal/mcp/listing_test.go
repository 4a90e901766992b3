package mcp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
)

const appTools = `{"tools":[{"name":"a","_meta":{"ui":{"visibility":["model","app"]}}},{"name":"b","_meta":{"ui":{"visibility":["app"]}}},{"name":"c","_meta":{"ui":{}}}]}`

func TestWhichToolsAreListed(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "tools.json")
	if err := os.WriteFile(file, []byte(`{"result":`+appTools+`}`), 0o644); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		server                 *suite.Server
		latest, first, warning string
	}{
		"a page after an empty cursor":    {server(t, "empty-cursor"), "a b", "a", ""},
		"an empty cursor ends the list":   {server(t, "ends-empty"), "a", "a", ""},
		"the empty cursor is refused":     {server(t, "refuses-empty"), "a", "a", "gave an empty nextCursor and then refused it"},
		"a tool only for the app":         {server(t, "app"), "a c", "a b c", ""},
		"a tool only for the app, saved":  {&suite.Server{File: file}, "a c", "a b c", ""},
		"a banner on the server's stdout": {server(t, "logs-to-stdout"), "ant zebra", "ant zebra", `wrote "Listening with" to stdout`},
	} {
		for revision, want := range map[plan.Revision]string{plan.LatestRevision: c.latest, plan.Revision1: c.first} {
			listing, err := list(t.Context(), c.server, ".", revision)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			names := lists.Map(listing.Tools, func(tool catalog.Tool) string { return tool.Name })
			if got := strings.Join(names, " "); got != want {
				t.Errorf("%s: revision %d lists %q, want %q", name, revision, got, want)
			}
			warnings := strings.Join(listing.Warnings, "\n")
			asExpected := strings.Contains(warnings, c.warning) && (warnings == "") == (c.warning == "")
			if revision == plan.LatestRevision && !asExpected {
				t.Errorf("%s: warned %q, want %q", name, warnings, c.warning)
			}
		}
	}
}
