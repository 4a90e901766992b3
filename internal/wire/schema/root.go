package schema

import (
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// FixRoot gives the top level of a schema the type "object", and removes the
// banned keywords from it. When it removes a keyword such as oneOf, it moves the
// first definition of each of the branches' properties to the top level. To keep
// the other definitions too, call [MergeBranches] first.
//
// Recorded requests depend on every byte of the result.
func FixRoot(schema []byte, banned []string) []byte {
	root := gjson.ParseBytes(schema)
	if !root.IsObject() {
		return []byte(`{"type":"object","properties":{}}`)
	}
	if root.Get("type").Str != "object" {
		schema = trySet(schema, "type", `"object"`)
	}
	for keyword, branches := range root.ForEach {
		if !slices.Contains(banned, keyword.Str) {
			continue
		}
		for _, properties := range branches.Get("#.properties").Array() {
			for name, property := range properties.ForEach {
				if !gjson.GetBytes(schema, "properties."+gjson.Escape(name.Str)).Exists() {
					schema = trySet(schema, "properties."+keyPath(name.Str), property.Raw)
				}
			}
		}
		schema = tryDelete(schema, keyword.Str)
	}
	return schema
}

// keyPath returns the sjson path of an object's key. The colon stops sjson from
// reading a key such as "0" as an array index.
func keyPath(key string) string { return ":" + gjson.Escape(key) }

// trySet sets the JSON value at path. If the schema is too malformed for that,
// trySet returns it unchanged, and the provider will say what is wrong.
func trySet(schema []byte, path, value string) []byte {
	if changed, err := sjson.SetRawBytes(schema, path, []byte(value)); err == nil {
		return changed
	}
	return schema
}

// tryDelete is like trySet, but deletes the value.
func tryDelete(schema []byte, path string) []byte {
	if changed, err := sjson.DeleteBytes(schema, path); err == nil {
		return changed
	}
	return schema
}
