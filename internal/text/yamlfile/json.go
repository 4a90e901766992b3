package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// parseJSON builds the tree with a JSON parser. The YAML parser would reject
// some valid JSON, such as tabs, surrogate pairs and long keys.
func (p *parser) parseJSON(data []byte) *yaml.Node {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	document := new(yaml.Node)
	parents := []*yaml.Node{document} // the objects and arrays that are still open
	line, offset, values := 1, 0, 0
	for {
		token, err := decoder.ReadToken()
		if err == io.EOF && len(document.Content) == 1 {
			return document.Content[0]
		}
		if err != nil {
			if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
				line, err = lineAt(data, int(e.ByteOffset)), e.Err
			}
			p.failSyntax(line, "JSON", err.Error())
			return nil
		}
		end := int(decoder.InputOffset())
		line += bytes.Count(data[offset:end], []byte("\n"))
		offset = end

		if token.Kind() == '}' || token.Kind() == ']' {
			parents = parents[:len(parents)-1]
			continue
		}
		n := nodeOf(token, line)
		parent := parents[len(parents)-1]
		parent.Content = append(parent.Content, n)
		if n.Kind != yaml.ScalarNode {
			parents = append(parents, n)
		}
		values++
		if values > p.limit.values {
			p.fail(line, tooManyValues, plain.Number(p.limit.values))
			return nil
		}
		if len(document.Content) > 1 {
			p.fail(line, "a second JSON value starts here; a file may have only one")
			return nil
		}
	}
}

// nodeOf returns the YAML node for the JSON value that starts with token.
func nodeOf(token jsontext.Token, line int) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: line, Value: token.String()}
	switch token.Kind() {
	case '{':
		n.Kind, n.Tag, n.Value = yaml.MappingNode, "!!map", ""
	case '[':
		n.Kind, n.Tag, n.Value = yaml.SequenceNode, "!!seq", ""
	case '"':
		n.Tag, n.Style = "!!str", yaml.DoubleQuotedStyle
	case '0':
		n.Tag = "!!int"
		if strings.ContainsAny(n.Value, ".eE") {
			n.Tag = "!!float"
		}
	case 'n':
		n.Tag = "!!null"
	default:
		n.Tag = "!!bool"
	}
	return n
}

// JSON encodes a node from [Parse] as compact JSON. It keeps the order of keys
// and the digits of numbers. Its errors never quote the file.
func JSON(n *yaml.Node) (json.RawMessage, error) { return appendJSON(nil, n) }

func appendJSON(out []byte, n *yaml.Node) (_ []byte, err error) {
	if n.Kind == yaml.ScalarNode {
		return appendScalar(out, n)
	}
	isObject, brackets := n.Kind == yaml.MappingNode, "[]"
	if isObject {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range n.Content { // in a mapping, keys and values alternate
		if isObject && i%2 == 1 {
			out = append(out, ':')
		} else if i > 0 {
			out = append(out, ',')
		}
		if isObject && i%2 == 0 {
			out, err = jsontext.AppendQuote(out, child.Value)
		} else {
			out, err = appendJSON(out, child)
		}
		if err != nil {
			return nil, err
		}
	}
	return append(out, brackets[1]), nil
}

func appendScalar(out []byte, n *yaml.Node) ([]byte, error) {
	switch n.ShortTag() {
	case "!!null":
		return append(out, "null"...), nil
	case "!!bool":
		return fmt.Append(out, strings.EqualFold(n.Value, "true")), nil
	case "!!int", "!!float":
		if text := jsontext.Value(n.Value); text.Kind() == '0' && text.IsValid() {
			return append(out, text...), nil
		}
		// The number is written in a form that only YAML has, such as 0x1F or .5.
		var number any
		if n.Decode(&number) == nil {
			if text, err := json.Marshal(number); err == nil {
				return append(out, text...), nil
			}
		}
		return nil, fmt.Errorf("JSON cannot hold the number on line %d", n.Line)
	}
	return jsontext.AppendQuote(out, n.Value)
}
