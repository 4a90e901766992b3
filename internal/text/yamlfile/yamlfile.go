// Package yamlfile reads the YAML and JSON files that users write.
//
// [Read] and [Parse] give a tree of mappings, sequences and scalars with line
// numbers. Aliases and merge keys are already resolved, keys are unique
// scalars, and the tree is within the limits, so callers can simply walk it.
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

// The limits on a file.
const (
	// MaxBytes bounds a file, and also its text with every alias written out.
	MaxBytes = 16 << 20
	// MaxValues bounds the keys and values, with every alias written out.
	MaxValues = 1_000_000
	// MaxDepth bounds the nesting.
	MaxDepth = 100
)

// ErrTooLarge is the cause of the error for a file of more than [MaxBytes].
var ErrTooLarge = errors.New("the file is larger than the limit of 16 MiB")

// Read is [Parse] for the file at path.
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

// Parse returns the top value of a file's one document. A name that ends in
// .json must hold JSON. What is wrong with the content comes as [*Problems].
func Parse(name string, data []byte) (*yaml.Node, error) {
	if len(data) > MaxBytes {
		return nil, &os.PathError{Op: "read", Path: name, Err: ErrTooLarge}
	}
	p := &Problems{File: name}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if at := notText(data); err != nil || at >= 0 {
		p.Add(lineAt(data, max(at, 0)), notUTF8)
		return nil, p
	}
	var root *yaml.Node
	switch conflict := conflictMarker.FindIndex(data); {
	case conflict != nil:
		p.Add(lineAt(data, conflict[0]), "the file holds a merge conflict; resolve it")
	case len(bytes.TrimSpace(data)) == 0:
		p.Add(0, "the file is empty")
	case strings.EqualFold(filepath.Ext(name), ".json") || json.Valid(data):
		root = parseJSON(data, MaxValues, p)
	default:
		root = parseYAML(data, p)
	}
	if root == nil {
		return nil, p
	}
	root = resolve(root, extent{MaxValues, MaxBytes, MaxDepth}, p)
	if err := p.Err(); err != nil {
		return nil, err
	}
	return root, nil
}

var conflictMarker = regexp.MustCompile(`(?m)^<{7}\s`)

func parseYAML(data []byte, p *Problems) *yaml.Node {
	// The library builds the whole tree before it can be measured. Each value
	// comes with one of these marks, so counting them bounds its memory.
	marks := 0
	for _, mark := range []byte(",:-?[{") {
		marks += bytes.Count(data, []byte{mark})
	}
	if marks > MaxValues {
		p.Add(0, "YAML is limited to %s commas, colons, dashes and brackets; convert the file to JSON", plain.Number(MaxValues))
		return nil
	}
	var documents []yaml.Node
	if err := yaml.Load(data, &documents, yaml.WithAllDocuments()); err != nil {
		line, reason := Explain(data, 1, err)
		p.addSyntax(line, "YAML", reason)
		return nil
	}
	var root *yaml.Node
	for _, document := range documents {
		switch value := document.Content[0]; {
		case IsNull(value): // as after a closing ---
		case root != nil:
			p.Add(document.Line, "a second YAML document starts here; a file holds one")
			return nil
		default:
			root = value
		}
	}
	if root == nil {
		p.Add(0, "the file is empty")
	}
	return root
}

// IsNull reports whether n is missing or null.
func IsNull(n *yaml.Node) bool {
	return n == nil || n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null"
}

// Get returns the value of the first of keys that the mapping n has, or nil.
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

// Keys returns the keys of the mapping n in order.
func Keys(n *yaml.Node) []string {
	var keys []string
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		keys = append(keys, n.Content[i].Value)
	}
	return keys
}
