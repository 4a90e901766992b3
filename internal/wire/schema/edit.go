package schema

import (
	"bytes"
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

// searchedForArrays lists the keywords that [AddItems] looks inside. Do not change it:
// the requests would change, and existing recordings would no longer match them.
var searchedForArrays = strings.Fields(`properties patternProperties $defs definitions
	items prefixItems additionalProperties oneOf anyOf allOf`)

// AddItems adds "items":{} to every array schema that has no items keyword,
// because some providers reject such a schema. All other bytes stay as they are.
func AddItems(schema []byte) []byte {
	if !bytes.Contains(schema, []byte(`"array"`)) {
		return schema
	}
	var closingBraces []int
	Walk(schema, Visitor{
		Schema: func(n *Node) bool {
			isArray := slices.ContainsFunc(n.Value.Get("type").Array(), func(t gjson.Result) bool { return t.Str == "array" })
			if isArray && !n.Value.Get("items").Exists() {
				closingBraces = append(closingBraces, bytes.LastIndexByte(schema[:n.end()], '}'))
			}
			return n.Value.IsObject()
		},
		Keyword: func(n *Node) bool { return slices.Contains(searchedForArrays, n.Key) },
	})
	slices.Sort(closingBraces)
	var out []byte
	next := 0
	for _, brace := range closingBraces {
		out = append(out, schema[next:brace]...)
		out = append(out, `,"items":{}`...)
		next = brace
	}
	return append(out, schema[next:]...)
}
