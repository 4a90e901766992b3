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

	"github.com/tooltape/tooltape/internal/exchange/rpc"
)

// MaxDepth is how deeply a request's JSON may nest.
const MaxDepth = 1000

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// canonical appends a form of r's body that is the same for all bodies that match.
// It also returns the kind of body ("json", "multipart" or "bytes") and its rough size.
func (rules Rules) canonical(to []byte, r Request) (kind string, body []byte, size int) {
	text := rpc.Essence(r.Body)
	if len(rules.ignore)+len(rules.mask) > 0 {
		text = nil
		if document, ok := rules.document(r.Body); ok {
			text, _ = json.Marshal(document) // A value that was decoded from JSON can be encoded.
		}
	}
	if digest, size, ok := appendDigest(to, text); ok {
		return "json", digest, size
	}
	if parts, ok := rules.parts(r); ok {
		for _, p := range parts {
			for _, field := range []string{p.Name, p.File, p.Type, p.Content} {
				to = appendField(to, field)
			}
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
	isContainer := len(start) > 0 && (start[0] == '{' || start[0] == '[')
	// Counting brackets is fast, and rules out nearly every body.
	if !isContainer || bytes.Count(body, []byte("{"))+bytes.Count(body, []byte("[")) <= MaxDepth {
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

// document decodes a JSON body, and removes or masks the values that the rules name.
// It returns false if the body cannot be matched as JSON.
func (rules Rules) document(body []byte) (document any, ok bool) {
	// Decoding hides repeated names and invalid UTF-8, so two different bodies could
	// match. AppendFormat rejects both, and writes equal floats in the same way.
	text, err := jsontext.AppendFormat(nil, rpc.Essence(body), jsontext.CanonicalizeRawFloats(true))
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

// without removes the value at path from node. An element of an array becomes null
// instead, so that the later elements keep their indexes.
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

// maskStrings masks each JSON string separately, so that a greedy pattern such as
// "time: .*" cannot match past the end of its string.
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

// A part is one field or file of a multipart body.
type part struct{ Name, File, Type, Content string }

// parts returns the masked parts of r's body, or false if it is not a valid multipart body.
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
