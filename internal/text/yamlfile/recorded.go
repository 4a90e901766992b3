package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

// maxRecordedDepth lets a body that is stored as YAML nest as deeply as JSON may.
const maxRecordedDepth = 1000

// ParseRecorded is [Parse] for UTF-8 text that a recorder wrote. Such a file may
// be large, so the limits grow with it, and Python's tagged strings are read as
// strings. The error gives the first problem's line, and no file name.
func ParseRecorded(data []byte) (*yaml.Node, error) {
	if at := notText(data); at >= 0 {
		return nil, fmt.Errorf("line %d: %s", lineAt(data, at), notUTF8)
	}
	limit := extent{MaxValues + len(data), MaxBytes + 2*len(data), maxRecordedDepth}
	p := new(Problems)
	var root *yaml.Node
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		root = parseJSON(data, limit.values, p)
	} else {
		root = parseYAML(data, p)
	}
	if root != nil {
		unwrapPython(root)
		root = resolve(root, limit, p)
	}
	switch {
	case p.Err() == nil:
		return root, nil
	case p.list[0].line == 0:
		return nil, errors.New(p.list[0].full)
	}
	return nil, fmt.Errorf("line %d: %s", p.list[0].line, p.list[0].full)
}

// unwrapPython replaces each object that PyYAML dumped, such as a subclass of
// str or a BytesIO, with the text that it was made from.
func unwrapPython(n *yaml.Node) {
	for _, child := range n.Content {
		unwrapPython(child)
	}
	if !strings.Contains(n.Tag, "python/object") {
		return
	}
	made := n
	if n.Kind == yaml.MappingNode {
		made = Get(n, "args", "state")
	}
	if made != nil && made.Kind == yaml.SequenceNode && len(made.Content) > 0 {
		text := made.Content[0]
		if text.Kind == yaml.AliasNode {
			text = text.Alias
		}
		if text.Kind == yaml.ScalarNode {
			n.Kind, n.Tag, n.Value, n.Content = text.Kind, text.Tag, text.Value, nil
		}
	}
}
