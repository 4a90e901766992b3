package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/lint"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

func TestLintGivesACatalogsLines(t *testing.T) {
	data, err := os.ReadFile(testenv.Root(t) + "/testdata/catalogs/frozen.yaml")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Replace(string(data), "Show the flower", "Show the", 1)
	text = strings.Replace(text, "items: {type: string, enum: [new, old]}, ", "", 1)
	path := filepath.Join(t.TempDir(), "mine")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	stdout, _, code := tooltape("lint", path, "--format", "json")
	var r lint.Report
	if err := json.Unmarshal([]byte(stdout), &r); err != nil || code != 1 || len(r.Findings) != 2 ||
		r.Findings[0].Position.Line != 21 || r.Findings[1].Position.Line != 30 {
		t.Errorf("exit code %d, %v:\n%s", code, err, stdout)
	}
}

// These servers' tools are in wide use, so any finding but those listed is most likely false.
func TestLintRealServers(t *testing.T) {
	modules := testenv.NodeModules(t)
	t.Setenv("MAPBOX_ACCESS_TOKEN", "")
	for server, c := range map[string]struct {
		argument string
		closest  [2]string
		rules    []string
	}{
		"@modelcontextprotocol/server-filesystem": {t.TempDir(), [2]string{"list_directory", "list_directory_with_sizes"}, []string{"similar-description", "undescribed-parameter"}},
		"@modelcontextprotocol/server-everything": {"stdio", [2]string{"toggle-simulated-logging", "toggle-subscriber-updates"}, []string{"undescribed-parameter"}},
		"@mapbox/mcp-server":                      {"stdio", [2]string{"ForwardGeocodeTool", "ReverseGeocodeTool"}, nil},
	} {
		command := "node " + plain.Quote(filepath.Join(modules, server, "dist/index.js")) + " " + plain.Quote(c.argument)
		stdout, stderr, code := tooltape("lint", "--mcp", command, "--format", "json")
		var r lint.Report
		if err := json.Unmarshal([]byte(stdout), &r); err != nil || code != 0 || r.Pairs[0].Tools != c.closest {
			t.Errorf("%s: exit code %d:\n%s%s", server, code, stderr, stdout)
		}
		rules := lists.SortedSet(lists.Map(r.Findings, func(f lint.Finding) string { return f.Rule }))
		if !slices.Equal(rules, c.rules) {
			t.Errorf("%s: the findings are of the rules %q, want %q", server, rules, c.rules)
		}
	}
}
