package request

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/tooltape/tooltape/internal/wire/schema"
)

// One bad schema fails a whole request, so these functions mend what a
// provider is known to reject. All else goes out as it came, in its own order.

func openAISchema(parameters json.RawMessage) json.RawMessage {
	return schema.AddItems(plainRoot(parameters, "oneOf", "anyOf", "allOf", "enum", "not"))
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

// set leaves a schema that is too odd to take the value for the provider to judge.
func set(schema []byte, path, value string) []byte {
	if changed, err := sjson.SetRawBytes(schema, path, []byte(value)); err == nil {
		return changed
	}
	return schema
}
