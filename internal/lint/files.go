package lint

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/exchange/contentenc"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// A Kind is a kind of input.
type Kind string

// The kinds.
const (
	CatalogKind Kind = "catalog"
	ToolList    Kind = "tools"
	SuiteKind   Kind = "suite"
	Cassette    Kind = "cassette"
)

// cassetteHead knows a cassette by its start, so that a long one is not parsed
// whole: age, a HAR file, or the top-level key of a YAML recorder.
var cassetteHead = regexp.MustCompile(`\A(age-encryption\.org/|\x{FEFF}?\s*\{\s*"(log|(http_)?interactions)")|(?m:^(tooltape|(http_)?interactions):)`)

// KindOf tells from its content what the file at path is. A folder, and a name
// that is no file, such as a take's, can only be a cassette.
func KindOf(path string) (Kind, error) {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return Cassette, nil
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file; save its content to one", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, 64<<10))
	if err != nil || bytes.HasPrefix(head, []byte(contentenc.ZstdMagic)) || cassetteHead.Match(head) {
		return Cassette, err
	}
	root, err := yamlfile.Read(path)
	switch {
	case errors.Is(err, yamlfile.ErrTooLarge):
		return "", fmt.Errorf("%w, and does not start like a cassette", err)
	case err != nil:
		return "", err
	case yamlfile.Get(root, "domains") != nil:
		return CatalogKind, nil
	case yamlfile.Get(root, "cases", "server") != nil:
		return SuiteKind, nil
	case yamlfile.Get(root, "interactions", "http_interactions", "log") != nil:
		return Cassette, nil
	case root.Kind == yaml.SequenceNode || yamlfile.Get(root, "tools", "result", "functions", "functionDeclarations", "function_declarations") != nil:
		return ToolList, nil
	}
	return "", fmt.Errorf("%s: lint reads a catalog, a suite, a tool list or a cassette, "+
		"and this has none of their keys: domains, cases, tools, interactions", path)
}

// Builtin lints the built-in catalog.
func Builtin(o Options) *Report {
	return catalogReport("the built-in catalog", catalog.Builtin(), o).finish(o)
}

// CatalogFile lints the catalog at path.
func CatalogFile(path string, o Options) (*Report, error) {
	c, err := catalog.Load(path)
	if err != nil {
		return nil, err
	}
	root, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	r, lines := catalogReport(path, c, o), nameLines(root)
	for i := range r.Findings {
		at := &r.Findings[i].Position
		if strings.HasPrefix(at.Path, "domains[") {
			at.Line, at.Path = lineAt(root, at.Path), ""
		} else {
			at.Line = lines[at.Tool][0]
		}
		at.File = path
	}
	return r.finish(o), nil
}

func catalogReport(source string, c *catalog.Catalog, o Options) *Report {
	if len(o.Providers) == 0 {
		o.Providers = []string{"openai", "anthropic"} // the APIs that a sweep speaks
	}
	r, l := newReport(CatalogKind, source), newToolLinter(o)
	tools := toolsOf(c)
	for _, tool := range tools {
		l.definition(tool, Position{Tool: tool.Name})
	}
	r.Findings, r.Scale, r.size = append(Catalog(c), l.findings...), scaleOf(c), len(tools)
	return r
}

// ToolsFile lints the tool list at path.
func ToolsFile(path string, o Options) (*Report, error) {
	tools, _, err := catalog.LoadTools(path)
	if err != nil {
		return nil, err
	}
	root, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	r, lines := newReport(ToolList, path), nameLines(root)
	r.list(tools, o, func(tool string) Position {
		at := Position{File: path, Tool: tool}
		if next := lines[tool]; len(next) > 0 {
			at.Line, lines[tool] = next[0], next[1:]
		}
		return at
	})
	return r.finish(o), nil
}

// lineAt follows a path such as domains[0].families[2].id.
func lineAt(n *yaml.Node, path string) int {
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return strings.ContainsRune("[].", r) }) {
		if i, err := strconv.Atoi(step); err == nil && i < len(n.Content) {
			n = n.Content[i]
		} else if value := yamlfile.Get(n, step); value != nil {
			n = value
		}
	}
	return n.Line
}

// nameLines returns the lines on which each tool's name is given.
func nameLines(root *yaml.Node) map[string][]int {
	lines := map[string][]int{}
	var walk func(n *yaml.Node)
	walk = func(n *yaml.Node) {
		if name := yamlfile.Get(n, "name"); name != nil && name.Kind == yaml.ScalarNode {
			lines[name.Value] = append(lines[name.Value], name.Line)
		}
		for _, child := range n.Content {
			walk(child)
		}
	}
	walk(root)
	return lines
}
