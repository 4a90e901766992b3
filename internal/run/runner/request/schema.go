package request

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// One bad schema fails a whole request, so these functions mend what a
// provider is known to reject. All else goes out as it came, in its own order.

func openAISchema(schema json.RawMessage) json.RawMessage {
	return withItems(plainRoot(schema, "oneOf", "anyOf", "allOf", "enum", "not"))
}

func anthropicSchema(schema json.RawMessage) json.RawMessage {
	return plainRoot(schema, "oneOf", "anyOf", "allOf")
}

// plainRoot makes schema describe an object without the banned keywords. The
// properties of the branches that it drops move up, so the model still sees them.
func plainRoot(schema []byte, banned ...string) []byte {
	root := gjson.ParseBytes(schema)
	if !root.IsObject() {
		return []byte(`{"type":"object","properties":{}}`)
	}
	if root.Get("type").Str != "object" {
		schema = set(schema, "type", `"object"`)
	}
	for keyword, branches := range root.ForEach {
		if !slices.Contains(banned, keyword.Str) {
			continue
		}
		for _, properties := range branches.Get("#.properties").Array() {
			for name, property := range properties.ForEach {
				if !gjson.GetBytes(schema, "properties."+gjson.Escape(name.Str)).Exists() {
					schema = set(schema, "properties."+member(name.Str), property.Raw)
				}
			}
		}
		if without, err := sjson.DeleteBytes(schema, keyword.Str); err == nil {
			schema = without
		}
	}
	return schema
}

// withItems gives every array in schema an items keyword.
func withItems(schema []byte) []byte {
	if !bytes.Contains(schema, []byte(`"array"`)) {
		return schema
	}
	node := gjson.ParseBytes(schema)
	descend := func(path string, child gjson.Result) {
		if mended := withItems([]byte(child.Raw)); len(mended) != len(child.Raw) {
			schema = set(schema, path, string(mended))
		}
	}
	for keyword, value := range node.ForEach {
		switch keyword.Str {
		case "properties", "patternProperties", "$defs", "definitions":
			for name, child := range value.ForEach {
				descend(keyword.Str+"."+member(name.Str), child)
			}
		case "items", "prefixItems", "additionalProperties", "oneOf", "anyOf", "allOf":
			if !value.IsArray() {
				descend(keyword.Str, value)
				continue
			}
			for index, child := range value.ForEach {
				descend(keyword.Str+"."+index.String(), child)
			}
		}
	}
	isArray := slices.ContainsFunc(node.Get("type").Array(), func(t gjson.Result) bool { return t.Str == "array" })
	if isArray && !node.Get("items").Exists() {
		schema = set(schema, "items", "{}")
	}
	return schema
}

// set leaves a schema that is too odd to take the value for the provider to judge.
func set(schema []byte, path, value string) []byte {
	if changed, err := sjson.SetRawBytes(schema, path, []byte(value)); err == nil {
		return changed
	}
	return schema
}
