package sweep

import (
	"encoding/json"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/wire/schema"
)

// schemaOf returns the JSON Schema of a tool's arguments. It removes
// whitespace, so the bytes are the same whether v was read from a catalog file
// or from a manifest.
func schemaOf(v catalog.Variant) []byte {
	properties := v.Parameters
	if !gjson.ParseBytes(properties).IsObject() {
		properties = []byte("{}")
	}
	required, _ := json.Marshal(append([]string{}, v.Required...)) // [] rather than null
	schema := jsontext.Value(fmt.Appendf(nil, `{"type":"object","properties":%s,"required":%s}`, properties, required))
	_ = schema.Format() // cannot fail, since both parts are valid JSON
	return schema
}

// bareSchemaOf returns a schema with only the keywords that give each value's
// type. Descriptions, enums and defaults would help a model tell tools apart.
func bareSchemaOf(parameters []byte) []byte {
	return schema.Filter(parameters, func(keyword *schema.Node) bool {
		switch keyword.Key {
		case "type", "required", "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf":
			return true
		}
		return keyword.Key == "properties" && keyword.Value.IsObject()
	})
}
