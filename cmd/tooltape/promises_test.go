package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/printer"
	"go/token"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/tooltape/tooltape/internal/dev/testenv"
)

const module = "github.com/tooltape/tooltape/"

func TestImportsRunDownward(t *testing.T) {
	upper := []string{"proxy", "store", "internal/run/session", "internal/run/runner", "internal/mcp"}
	for name, banned := range map[string][]string{
		"analyze":         upper,
		"cassettes":       append(upper, "analyze"),
		"catalog":         append(upper, "analyze"),
		"internal/wire":   append(upper, "analyze", "cassettes"),
		"store":           {"proxy", "analyze"},
		"proxy/proxytest": {"store", "analyze"},
	} {
		out, err := exec.Command("go", "list", "-deps", module+name).Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, other := range banned {
			if strings.Contains(string(out), module+other+"\n") {
				t.Errorf("%s depends on %s", name, other)
			}
		}
	}
}

// What is in the golden file has been promised: lines may be added to it, never
// removed or changed.
func TestPromisedAPI(t *testing.T) {
	var api bytes.Buffer
	for _, name := range []string{"analyze", "cassettes", "catalog", "proxy", "proxy/proxytest", "store"} {
		fmt.Fprintf(&api, "package %s\n", name)
		printExports(t, &api, filepath.Join(testenv.Root(t), name))
	}
	for _, cmd := range newRoot().Commands() {
		fmt.Fprint(&api, "tooltape ", cmd.Name())
		cmd.Flags().SortFlags = true
		cmd.Flags().VisitAll(func(f *pflag.Flag) { fmt.Fprint(&api, " --", f.Name) })
		fmt.Fprintln(&api)
	}
	testenv.Golden(t, "api.txt", api.Bytes())
}

func printExports(t *testing.T, w *bytes.Buffer, dir string) {
	positions := token.NewFileSet()
	names, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(positions, name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	p, err := doc.NewFromFiles(positions, files, "")
	if err != nil {
		t.Fatal(err)
	}
	values, funcs := append(p.Consts, p.Vars...), p.Funcs
	var declarations []any
	for _, typ := range p.Types {
		declarations = append(declarations, typ.Decl)
		values, funcs = append(append(values, typ.Consts...), typ.Vars...), append(append(funcs, typ.Funcs...), typ.Methods...)
	}
	for _, value := range values {
		declarations = append(declarations, value.Decl)
	}
	for _, f := range funcs {
		declarations = append(declarations, f.Decl)
	}
	for _, declaration := range declarations {
		var text bytes.Buffer
		if err := printer.Fprint(&text, positions, declaration); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(text.String()) {
			if line = strings.Join(strings.Fields(line), " "); line != "" && !strings.HasPrefix(line, "//") {
				fmt.Fprintf(w, "\t%s\n", line)
			}
		}
	}
}
