package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/testenv"
)

const module = "github.com/tooltape/tooltape/"

// floors says on which floor each folder stands. A package may import the
// packages of its own folder, and otherwise only those of lower floors.
var floors = map[string]int{
	"cmd/tooltape": 7,

	"internal/run": 6,

	"proxy":         5,
	"store":         5,
	"analyze":       5,
	"internal/lint": 5,
	"internal/mcp":  5,
	"internal/dev":  5,

	"internal/plan": 4,

	"internal/modelcall": 3,
	"internal/providers": 3,
	"internal/tape":      3,

	"cassettes":       2,
	"catalog":         2,
	"internal/render": 2,

	"internal/wire":     1,
	"internal/exchange": 1,

	"internal/text":     0,
	"internal/exitcode": 0,
	"internal/parallel": 0,
}

func TestEveryFolderHasAFloor(t *testing.T) {
	for folder := range floors {
		if _, err := os.Stat(filepath.Join(testenv.Root(t), folder)); err != nil {
			t.Errorf("the table of floors names a folder that is missing: %v", err)
		}
	}
	for name := range imports(t) {
		if folderOf(name) == "" {
			t.Errorf("%s is in no folder of the table of floors", name)
		}
	}
}

// Since analyze, proxy and store share a floor, this also shows that the
// analyzer cannot send anything, and that proxytest needs no cgo.
func TestImportsRunDownward(t *testing.T) {
	for name, imported := range imports(t) {
		for _, other := range imported {
			from, to := folderOf(name), folderOf(other)
			if from == to {
				continue
			}
			if floors[to] >= floors[from] {
				t.Errorf("%s, on floor %d, imports %s, on floor %d", name, floors[from], other, floors[to])
			}
			if to == "internal/dev" && !strings.HasSuffix(name, "test") {
				t.Errorf("%s would ship %s, which is only for development", name, other)
			}
		}
	}
}

func TestGradingDoesNotImportRendering(t *testing.T) {
	graph := imports(t)
	for _, name := range []string{"analyze/internal/graders", "analyze/internal/conversation", "analyze/internal/arguments"} {
		imported, exists := graph[name]
		if !exists {
			t.Errorf("there is no package %s", name)
		}
		if slices.Contains(imported, "internal/render") {
			t.Errorf("%s imports internal/render", name)
		}
	}
}

// imports returns each of the module's packages, with those of the module that it imports.
func imports(t *testing.T) map[string][]string {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	list := exec.CommandContext(ctx, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	list.Dir = testenv.Root(t)
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	graph := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		var ours []string
		for _, path := range strings.Fields(line) {
			if name, ok := strings.CutPrefix(path, module); ok {
				ours = append(ours, name)
			}
		}
		graph[ours[0]] = ours[1:]
	}
	return graph
}

func folderOf(name string) string {
	for folder := range floors {
		if strings.HasPrefix(name+"/", folder+"/") {
			return folder
		}
	}
	return ""
}
