// Package yamlfile reads the YAML and JSON files that users write.
//
// [Read] and [Parse] return a tree of mappings, lists and scalars with line
// numbers. In that tree, aliases and merge keys are resolved, the keys of each
// mapping are unique, and the size limits hold.
//
// A loader then wraps the tree with [Root] and reads it through [Value], which
// collects every mistake in [Problems].
package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// The limits on a file. An alias counts as a full copy of the value that it refers to.
const (
	MaxBytes  = 16 << 20
	MaxValues = 1_000_000 // keys count as values
	MaxDepth  = 100
)

// ErrTooLarge is wrapped by the error for a file of more than [MaxBytes].
var ErrTooLarge = errors.New("the file is larger than the limit of 16 MiB")

// Read reads the file at path and parses it with [Parse].
func Read(path string) (*yaml.Node, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

var conflictMarker = regexp.MustCompile(`(?m)^<{7}\s`)

// Parse returns the top-level value of a file, which must hold one document.
// If the name ends in .json, the content must be JSON. Mistakes in the content
// are returned as [*Problems].
func Parse(name string, data []byte) (*yaml.Node, error) {
	if len(data) > MaxBytes {
		return nil, &os.PathError{Op: "read", Path: name, Err: ErrTooLarge}
	}
	p := &parser{path: name, limit: size{MaxValues, MaxBytes, MaxDepth}}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	badByte := firstNonTextByte(data)
	conflict := conflictMarker.FindIndex(data)
	var root *yaml.Node
	switch {
	case err != nil || badByte >= 0:
		p.fail(lineAt(data, max(badByte, 0)), notUTF8)
	case conflict != nil:
		p.fail(lineAt(data, conflict[0]), "the file holds a merge conflict; resolve it")
	case len(bytes.TrimSpace(data)) == 0:
		p.fail(0, "the file is empty")
	case strings.EqualFold(filepath.Ext(name), ".json") || json.Valid(data):
		root = p.parseJSON(data)
	default:
		root = p.parseYAML(data)
	}
	if root != nil {
		root = p.resolve(root)
	}
	if err := p.problems.Err(); err != nil {
		return nil, err
	}
	return root, nil
}

// A parser turns the text of one file into a tree. Its parse methods record a
// problem and return nil when they fail.
type parser struct {
	path     string
	limit    size
	problems Problems
}

func (p *parser) fail(line int, format string, args ...any) {
	p.problems.Add(Position{p.path, line}, format, args...)
}

// failSyntax records an error from the YAML or JSON library. Such an error may
// quote the file, so the withheld form of the message leaves it out.
func (p *parser) failSyntax(line int, language, reason string) {
	summary := "this is not valid " + language
	p.problems = append(p.problems, Problem{Position{p.path, line}, summary + ": " + reason, summary})
}

func (p *parser) parseYAML(data []byte) *yaml.Node {
	// The library builds the whole tree before we can measure it. Every value
	// needs one of these characters, so counting them first limits its memory use.
	punctuation := 0
	for _, char := range []byte(",:-?[{") {
		punctuation += bytes.Count(data, []byte{char})
	}
	if punctuation > MaxValues {
		p.fail(0, "YAML is limited to %s commas, colons, dashes and brackets; convert the file to JSON", plain.Number(MaxValues))
		return nil
	}
	var documents []yaml.Node
	if err := yaml.Load(data, &documents, yaml.WithAllDocuments()); err != nil {
		line, reason := Explain(data, 1, err)
		p.failSyntax(line, "YAML", reason)
		return nil
	}
	var root *yaml.Node
	for _, document := range documents {
		value := document.Content[0]
		if IsNull(value) {
			continue // a --- at the end of the file starts an empty document
		}
		if root != nil {
			p.fail(document.Line, "a second YAML document starts here; a file may have only one")
			return nil
		}
		root = value
	}
	if root == nil {
		p.fail(0, "the file is empty")
	}
	return root
}

// IsNull reports whether n is missing or null.
func IsNull(n *yaml.Node) bool {
	return n == nil || n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null"
}

// Get returns the value of the first of the keys that the mapping n has, or nil.
func Get(n *yaml.Node, keys ...string) *yaml.Node {
	if n == nil || n.Kind != yaml.MappingNode {
		return nil
	}
	for _, key := range keys {
		for i := 0; i < len(n.Content); i += 2 {
			if n.Content[i].Value == key {
				return n.Content[i+1]
			}
		}
	}
	return nil
}
