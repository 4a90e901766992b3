package main

import (
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/internal/dev/testenv"
)

var publicPackages = []string{"analyze", "cassettes", "catalog", "proxy", "proxy/proxytest", "store"}

// Callers may write a Price without keys, so this stops compiling if it gains a field.
var _ = analyze.Price(struct{ Input, Output, Cached float64 }{})

// Each line of the golden file is a promise to users. With -update the file
// gains lines, but the test fails before it would lose or change one.
func TestPromisedAPI(t *testing.T) {
	api := flagLines()
	for _, name := range publicPackages {
		api = append(api, exportLines(t, name)...)
	}
	slices.Sort(api)

	promised, err := os.ReadFile(filepath.Join(testenv.Root(t), "testdata/golden/api.txt"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(promised)) {
		line = strings.TrimSpace(line)
		if !slices.Contains(api, line) {
			t.Errorf("promised to users, but removed or changed: %s", line)
		}
	}
	if t.Failed() {
		return
	}
	testenv.Golden(t, "api.txt", []byte(strings.Join(api, "\n")+"\n"))
}

// flagLines returns a line for each command, each flag and each flag's short form.
func flagLines() []string {
	var lines []string
	for _, cmd := range newRoot().Commands() {
		command := "tooltape " + cmd.Name()
		lines = append(lines, command)
		cmd.Flags().AddFlagSet(cmd.InheritedFlags())
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			lines = append(lines, command+" --"+flag.Name)
			if flag.Shorthand != "" {
				lines = append(lines, command+" -"+flag.Shorthand)
			}
		})
	}
	return lines
}

// exportLines returns a line for each thing that a package exports. Parameters'
// names are left out, since no caller depends on them.
func exportLines(t *testing.T, folder string) []string {
	docs := packageDocs(t, folder)
	values := slices.Concat(docs.Consts, docs.Vars)
	funcs := docs.Funcs
	var lines []string
	for _, typ := range docs.Types {
		lines = append(lines, typeLines(typ.Decl.Specs[0].(*ast.TypeSpec))...)
		values = slices.Concat(values, typ.Consts, typ.Vars)
		funcs = slices.Concat(funcs, typ.Funcs, typ.Methods)
	}
	for _, value := range values {
		lines = append(lines, valueLines(value.Decl)...)
	}
	for _, f := range funcs {
		name := f.Name
		if f.Recv != "" {
			name = "(" + f.Recv + ")." + name
		}
		lines = append(lines, name+" "+typeText(f.Decl.Type))
	}
	for i := range lines {
		lines[i] = docs.Name + "." + lines[i]
	}
	return lines
}

func packageDocs(t *testing.T, folder string) *doc.Package {
	names, err := filepath.Glob(filepath.Join(testenv.Root(t), folder, "*.go"))
	if err != nil || len(names) == 0 {
		t.Fatalf("%s has no Go files: %v", folder, err)
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(positions, name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	docs, err := doc.NewFromFiles(positions, files, folder)
	if err != nil {
		t.Fatal(err)
	}
	return docs
}

// typeLines gives each field of a struct its own line, so that a struct can gain
// fields. An interface is one line, since a new method breaks those who implement it.
func typeLines(spec *ast.TypeSpec) []string {
	structure, isStruct := spec.Type.(*ast.StructType)
	if !isStruct {
		return []string{spec.Name.Name + " " + typeText(spec.Type)}
	}
	lines := []string{spec.Name.Name + " struct"}
	for _, field := range structure.Fields.List {
		description := typeText(field.Type)
		if field.Tag != nil {
			description += " " + field.Tag.Value
		}
		if len(field.Names) == 0 {
			lines = append(lines, spec.Name.Name+" embeds "+description)
		}
		for _, name := range field.Names {
			lines = append(lines, spec.Name.Name+"."+name.Name+" "+description)
		}
	}
	return lines
}

// valueLines gives a constant with its value, or with its place in the block if it counts with iota.
func valueLines(block *ast.GenDecl) []string {
	var lines []string
	for place, spec := range block.Specs {
		value := spec.(*ast.ValueSpec)
		for i, name := range value.Names {
			switch {
			case block.Tok == token.VAR:
				lines = append(lines, name.Name+" var")
			case len(value.Values) == 0:
				lines = append(lines, fmt.Sprintf("%s = iota %d", name.Name, place))
			default:
				lines = append(lines, name.Name+" = "+types.ExprString(value.Values[i]))
			}
		}
	}
	return lines
}

// typeText spells a type without the names of any parameters and results in it.
func typeText(typ ast.Expr) string {
	ast.Inspect(typ, func(node ast.Node) bool {
		if signature, ok := node.(*ast.FuncType); ok {
			dropNames(signature.Params)
			dropNames(signature.Results)
		}
		return true
	})
	return types.ExprString(typ)
}

func dropNames(fields *ast.FieldList) {
	if fields == nil {
		return
	}
	var unnamed []*ast.Field
	for _, field := range fields.List {
		for range max(1, len(field.Names)) {
			unnamed = append(unnamed, &ast.Field{Type: field.Type})
		}
	}
	fields.List = unnamed
}
