package request

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/wire/schema"
)

// A provider rejects a whole request for one bad schema, so these functions fix
// what it is known to reject. Everything else is sent unchanged and in order.

func openAISchema(parameters json.RawMessage) json.RawMessage {
	return schema.AddItems(fixRoot(parameters, providers.OpenAI.Limits.BannedAtRoot))
}

func anthropicSchema(parameters json.RawMessage) json.RawMessage {
	return fixRoot(parameters, providers.Anthropic.Limits.BannedAtRoot)
}

// fixRoot gives the top level of a schema the type "object", and removes the
// banned keywords from it. When it removes a keyword such as oneOf, it moves
// the branches' properties to the top level, so that the model still sees them.
func fixRoot(parameters []byte, banned []string) []byte {
	root := gjson.ParseBytes(parameters)
	if !root.IsObject() {
		return []byte(`{"type":"object","properties":{}}`)
	}
	if root.Get("type").Str != "object" {
		parameters = trySet(parameters, "type", `"object"`)
	}
	for keyword, branches := range root.ForEach {
		if !slices.Contains(banned, keyword.Str) {
			continue
		}
		for _, properties := range branches.Get("#.properties").Array() {
			for name, property := range properties.ForEach {
				if !gjson.GetBytes(parameters, "properties."+gjson.Escape(name.Str)).Exists() {
					parameters = trySet(parameters, "properties."+keyPath(name.Str), property.Raw)
				}
			}
		}
		if without, err := sjson.DeleteBytes(parameters, keyword.Str); err == nil {
			parameters = without
		}
	}
	return parameters
}

// trySet sets the JSON value at path. If the schema is too malformed for that,
// trySet returns it unchanged, and the provider will say what is wrong.
func trySet(parameters []byte, path, value string) []byte {
	if changed, err := sjson.SetRawBytes(parameters, path, []byte(value)); err == nil {
		return changed
	}
	return parameters
}
