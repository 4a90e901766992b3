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
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// A Kind says what an input is.
type Kind string

// The kinds of input that lint reads.
const (
	CatalogKind Kind = "catalog"
	ToolList    Kind = "tools"
	SuiteKind   Kind = "suite"
	Cassette    Kind = "cassette"
)

// cassetteHead matches the start of a cassette: an age header, the start of a HAR
// file, or a recorder's top-level key. It saves parsing the whole of a large file.
var cassetteHead = regexp.MustCompile(`\A(age-encryption\.org/|\x{FEFF}?\s*\{\s*"(log|(http_)?interactions)")|(?m:^(tooltape|(http_)?interactions):)`)

// KindOf reads the file at path and returns which kind of input it is. A folder counts
// as a cassette. So does a path that does not exist, because it may name a cassette in
// the store.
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
	case yamlfile.Get(root, "cases", "server") != nil || suite.IsCaseList(root):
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
		o.Providers = []string{"openai", "anthropic"} // the providers that a sweep can run against
	}
	l := newToolLinter(o)
	tools := toolsOf(c)
	for _, tool := range tools {
		l.checkLimits(tool, Position{Tool: tool.Name})
	}
	return &Report{Kind: CatalogKind, Source: source, Findings: append(Catalog(c), l.findings...), Scale: scaleOf(c), catalogTools: len(tools)}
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
	r, lines := &Report{Kind: ToolList, Source: path}, nameLines(root)
	r.checkToolList(tools, o, func(tool string) Position {
		at := Position{File: path, Tool: tool}
		// Each call uses up one line, so tools with the same name get their own lines.
		if next := lines[tool]; len(next) > 0 {
			at.Line, lines[tool] = next[0], next[1:]
		}
		return at
	})
	return r.finish(o), nil
}

// lineAt returns the line of the value at a path such as domains[0].families[2].id.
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

// nameLines maps the value of each "name" key in a file to the lines that it is on.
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
