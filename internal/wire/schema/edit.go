package schema

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Filter returns a copy of a schema that has, at every level, only the keywords
// for which keep returns true. The schema must be compact JSON.
func Filter(schema []byte, keep func(keyword *Node) bool) []byte {
	var out []byte
	next := 0 // the first byte of schema that is neither copied nor skipped yet
	Walk(schema, Visitor{Keyword: func(keyword *Node) bool {
		if keep(keyword) {
			return true
		}
		out = append(out, schema[next:keyword.keyOffset]...)
		next = keyword.end()
		// Remove one comma too: the one before the keyword, or else the one after it.
		if bytes.HasSuffix(out, []byte(",")) {
			out = out[:len(out)-1]
		} else if bytes.HasPrefix(schema[next:], []byte(",")) {
			next++
		}
		return false
	}})
	return append(out, schema[next:]...)
}

// searchedForAdditions lists the keywords that addKeywords looks inside. Do not change it:
// the requests would change, and existing recordings would no longer match them.
var searchedForAdditions = strings.Fields(`properties patternProperties $defs definitions
	items prefixItems additionalProperties oneOf anyOf allOf`)

// AddItems adds "items":{} to every array schema that has no items keyword,
// because some providers reject such a schema. All other bytes stay as they are.
func AddItems(schema []byte) []byte {
	if !bytes.Contains(schema, []byte(`"array"`)) {
		return schema
	}
	return addKeywords(schema, func(n *Node) string {
		if n.HasType("array") && !n.Value.Get("items").Exists() {
			return `,"items":{}`
		}
		return ""
	})
}

// AddProperties adds "properties":{} to the top of a schema if it has no such
// keyword. If nested is true, it does the same for every object schema inside.
func AddProperties(schema []byte, nested bool) []byte {
	return addKeywords(schema, func(n *Node) string {
		isRoot := n.Parent == nil
		switch {
		case !n.HasType("object") || n.Value.Get("properties").Exists() || !isRoot && !nested:
			return ""
		case isRoot || n.Value.Get("additionalProperties").Exists():
			return `,"properties":{}`
		}
		// A nested object without properties takes any. That is the default, but
		// a server that turns the schema into a grammar would allow only {}.
		return `,"properties":{},"additionalProperties":true`
	})
}

// HasType reports whether the node is a schema whose type is name, or includes it.
func (n *Node) HasType(name string) bool {
	return slices.ContainsFunc(n.Value.Get("type").Array(), func(t gjson.Result) bool { return t.Str == name })
}

// addKeywords inserts the text that toAdd returns before the closing brace of
// each schema.
func addKeywords(schema []byte, toAdd func(*Node) string) []byte {
	additions := map[int]string{} // by the offset of the brace
	Walk(schema, Visitor{
		Schema: func(n *Node) bool {
			if !n.Value.IsObject() {
				return false
			}
			if text := toAdd(n); text != "" {
				additions[bytes.LastIndexByte(schema[:n.end()], '}')] = text
			}
			return true
		},
		Keyword: func(n *Node) bool { return slices.Contains(searchedForAdditions, n.Key) },
	})
	var out []byte
	next := 0
	for _, brace := range slices.Sorted(maps.Keys(additions)) {
		out = append(out, schema[next:brace]...)
		out = append(out, additions[brace]...)
		next = brace
	}
	return append(out, schema[next:]...)
}
