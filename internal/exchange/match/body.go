package match

import (
	"bytes"
	"encoding/json"
	"io"
	"mime"
	"mime/multipart"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/theory/jsonpath/spec"
)

// MaxDepth is how deeply a request's JSON may nest.
const MaxDepth = 1000

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// canonical appends the one spelling of r's body, and says what kind of body it
// is and roughly how long.
func (rules Rules) canonical(to []byte, r Request) (kind string, body []byte, size int) {
	text := r.Body
	if len(rules.ignore)+len(rules.mask) > 0 {
		text = nil
		if document, ok := rules.document(r.Body); ok {
			text, _ = json.Marshal(document) // it was decoded from JSON
		}
	}
	if digest, size, ok := appendDigest(to, text); ok {
		return "json", digest, size
	}
	if parts, ok := rules.parts(r); ok {
		for _, p := range parts {
			to = appendField(appendField(appendField(appendField(to, p.Name), p.File), p.Type), p.Content)
		}
		return "multipart", to, len(to)
	}
	if len(rules.mask) > 0 {
		to = append(to, rules.masked(string(r.Body))...)
	} else {
		to = append(to, r.Body...)
	}
	return "bytes", to, len(to)
}

// TooDeep reports whether body is JSON that nests more than [MaxDepth] levels.
func TooDeep(body []byte) bool {
	start := bytes.TrimLeft(body, " \t\r\n")
	if len(start) == 0 || start[0] != '{' && start[0] != '[' ||
		bytes.Count(body, []byte("{"))+bytes.Count(body, []byte("[")) <= MaxDepth {
		return false
	}
	depth, quoted := 0, false
	for i := 0; i < len(body) && depth <= MaxDepth; i++ {
		switch c := body[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > MaxDepth
}

// Decoding would lose what tells apart JSON with repeated names or invalid
// UTF-8; formatting it first refuses that, and gives each float one spelling.
var canonicalFloats = jsontext.CanonicalizeRawFloats(true)

// document decodes a JSON body and takes out what the rules name.
func (rules Rules) document(body []byte) (document any, ok bool) {
	text, err := jsontext.AppendFormat(nil, body, canonicalFloats)
	if err != nil || TooDeep(body) {
		return nil, false
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&document) != nil {
		return nil, false
	}
	for _, query := range rules.ignore {
		for _, found := range query.SelectLocated(document) {
			document = without(document, found.Path)
		}
	}
	if len(rules.mask) > 0 {
		document = rules.maskStrings(document)
	}
	return document, true
}

// without removes a member. An element becomes null, so the others keep their places.
func without(node any, path spec.NormalizedPath) any {
	if len(path) == 0 {
		return nil
	}
	switch node := node.(type) {
	case map[string]any:
		name := string(path[0].(spec.Name))
		if len(path) == 1 {
			delete(node, name)
		} else {
			without(node[name], path[1:])
		}
	case []any:
		i := path[0].(spec.Index)
		node[i] = without(node[i], path[1:])
	}
	return node
}

// maskStrings masks each string by itself, so that a greedy pattern cannot
// swallow the rest of the request.
func (rules Rules) maskStrings(node any) any {
	switch node := node.(type) {
	case string:
		return rules.masked(node)
	case map[string]any:
		for name, child := range node {
			node[name] = rules.maskStrings(child)
		}
	case []any:
		for i, child := range node {
			node[i] = rules.maskStrings(child)
		}
	}
	return node
}

type part struct{ Name, File, Type, Content string }

func (rules Rules) parts(r Request) (parts []part, ok bool) {
	_, params, err := mime.ParseMediaType(r.ContentType)
	if err != nil || params["boundary"] == "" {
		return nil, false
	}
	reader := multipart.NewReader(bytes.NewReader(r.Body), params["boundary"])
	for {
		p, err := reader.NextRawPart()
		if err != nil {
			return parts, err == io.EOF && len(parts) > 0
		}
		content, err := io.ReadAll(p)
		if err != nil {
			return nil, false
		}
		parts = append(parts, part{p.FormName(), rules.masked(p.FileName()), p.Header.Get("Content-Type"), rules.masked(string(content))})
	}
}
