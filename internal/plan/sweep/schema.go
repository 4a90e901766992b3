package sweep

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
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
func bareSchemaOf(schema []byte) []byte { return []byte(typesOnly(gjson.ParseBytes(schema))) }

// typesOnly does the work of bareSchemaOf for a schema or an array of schemas.
// It keeps keys in their order, because the model sees that order.
func typesOnly(schema gjson.Result) string {
	var kept []string
	if schema.IsArray() {
		for _, element := range schema.Array() {
			kept = append(kept, typesOnly(element))
		}
		return "[" + strings.Join(kept, ",") + "]"
	}
	if !schema.IsObject() {
		return schema.Raw
	}
	for keyword, value := range schema.ForEach {
		switch keyword.Str {
		case "type", "required":
			kept = append(kept, keyword.Raw+":"+value.Raw)
		case "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf":
			kept = append(kept, keyword.Raw+":"+typesOnly(value))
		case "properties":
			if value.IsObject() {
				var properties []string
				for name, property := range value.ForEach {
					properties = append(properties, name.Raw+":"+typesOnly(property))
				}
				kept = append(kept, keyword.Raw+":{"+strings.Join(properties, ",")+"}")
			}
		}
	}
	return "{" + strings.Join(kept, ",") + "}"
}
