package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

// maxRecordedDepth is higher than [MaxDepth] because some recorders store a JSON
// body as nested YAML, and a body can nest deeply.
const maxRecordedDepth = 1000

// ParseRecorded is like [Parse], for a UTF-8 cassette that another recorder wrote.
// Cassettes can be large, so the limits grow with the size of the data. Strings
// that Python saved as tagged objects are read as plain strings.
//
// The error describes only the first problem, and does not name the file.
func ParseRecorded(data []byte) (*yaml.Node, error) {
	p := &parser{limit: size{MaxValues + len(data), MaxBytes + 2*len(data), maxRecordedDepth}}
	badByte := firstNonTextByte(data)
	var root *yaml.Node
	switch {
	case badByte >= 0:
		p.fail(lineAt(data, badByte), notUTF8)
	case bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")):
		root = p.parseJSON(data)
	default:
		root = p.parseYAML(data)
	}
	if root != nil {
		unwrapPython(root)
		root = p.resolve(root)
	}
	if len(p.problems) == 0 {
		return root, nil
	}
	first := p.problems[0]
	if first.Line == 0 {
		return nil, errors.New(first.Message)
	}
	return nil, fmt.Errorf("line %d: %s", first.Line, first.Message)
}

// unwrapPython replaces each Python object that PyYAML saved, such as a BytesIO
// or a subclass of str, with its text. The text is the first argument of the
// object's constructor.
func unwrapPython(n *yaml.Node) {
	for _, child := range n.Content {
		unwrapPython(child)
	}
	if !strings.Contains(n.Tag, "python/object") {
		return
	}
	args := n
	if n.Kind == yaml.MappingNode {
		args = Get(n, "args", "state")
	}
	if args != nil && args.Kind == yaml.SequenceNode && len(args.Content) > 0 {
		text := args.Content[0]
		if text.Kind == yaml.AliasNode {
			text = text.Alias
		}
		if text.Kind == yaml.ScalarNode {
			n.Kind, n.Tag, n.Value, n.Content = text.Kind, text.Tag, text.Value, nil
		}
	}
}
