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

// parseJSON builds the tree with a JSON parser, because a YAML parser refuses
// some JSON: tabs, surrogate pairs and long keys.
func parseJSON(data []byte, maxValues int, p *Problems) *yaml.Node {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	document := new(yaml.Node)
	open := []*yaml.Node{document}
	for line, offset, values := 1, 0, 0; ; {
		token, err := decoder.ReadToken()
		if err == io.EOF && len(document.Content) == 1 {
			return document.Content[0]
		}
		if err != nil {
			if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
				line, err = lineAt(data, int(e.ByteOffset)), e.Err
			}
			p.addSyntax(line, "JSON", err.Error())
			return nil
		}
		end := int(decoder.InputOffset())
		line, offset = line+bytes.Count(data[offset:end], []byte("\n")), end

		n := &yaml.Node{Kind: yaml.ScalarNode, Line: line, Value: token.String()}
		switch token.Kind() {
		case '}', ']':
			open = open[:len(open)-1]
			continue
		case '{':
			n.Kind, n.Tag, n.Value = yaml.MappingNode, "!!map", ""
		case '[':
			n.Kind, n.Tag, n.Value = yaml.SequenceNode, "!!seq", ""
		case '"':
			n.Tag, n.Style = "!!str", yaml.DoubleQuotedStyle
		case '0':
			if n.Tag = "!!int"; strings.ContainsAny(n.Value, ".eE") {
				n.Tag = "!!float"
			}
		case 'n':
			n.Tag = "!!null"
		default:
			n.Tag = "!!bool"
		}
		parent := open[len(open)-1]
		parent.Content = append(parent.Content, n)
		if n.Kind != yaml.ScalarNode {
			open = append(open, n)
		}
		if values++; values > maxValues {
			p.Add(line, tooMany, plain.Number(maxValues))
			return nil
		}
		if len(document.Content) > 1 {
			p.Add(line, "a second JSON value starts here; a file holds one")
			return nil
		}
	}
}

// JSON writes a value from [Parse] as compact JSON, keeping the order of keys
// and the digits of numbers. Its errors hold no text from the file.
func JSON(n *yaml.Node) (json.RawMessage, error) { return appendJSON(nil, n) }

func appendJSON(out []byte, n *yaml.Node) (_ []byte, err error) {
	if n.Kind == yaml.ScalarNode {
		return appendScalar(out, n)
	}
	brackets := "[]"
	if n.Kind == yaml.MappingNode {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range n.Content {
		isValue := n.Kind == yaml.MappingNode && i%2 == 1
		if isValue {
			out = append(out, ':')
		} else if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == yaml.MappingNode && !isValue {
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
		var number any // in a form that only YAML has, such as 0x1F or .5
		if n.Decode(&number) == nil {
			if text, err := json.Marshal(number); err == nil {
				return append(out, text...), nil
			}
		}
		return nil, fmt.Errorf("JSON cannot hold the number on line %d", n.Line)
	}
	return jsontext.AppendQuote(out, n.Value)
}
