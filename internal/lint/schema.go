package lint

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/text/withhold"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
	"github.com/tooltape/tooltape/internal/wire/schema"
)

// jsonTypes lists the types of JSON Schema, in the order in which Gemini numbers them from 1.
var jsonTypes = strings.Fields("string number integer boolean array object null")

// typeName returns the JSON Schema name of a type. Gemini's own schemas write the
// type "object" as "OBJECT" or as 6, and those forms are accepted too.
func typeName(value gjson.Result) string {
	if n := int(value.Num); 1 <= n && n <= len(jsonTypes) {
		return jsonTypes[n-1]
	}
	return strings.ToLower(value.String())
}

// checkSchema looks for common mistakes at every level of a tool's schema. It does
// not use a full validator, which would reject regular expressions and references
// that providers accept.
func (l *toolLinter) checkSchema(parameters []byte, at Position) {
	schema.Walk(parameters, schema.Visitor{
		Schema: func(n *schema.Node) bool {
			if n.Value.IsBool() || n.Depth > yamlfile.MaxDepth {
				return false
			}
			if !n.Value.IsObject() {
				l.add(ruleInvalidSchema, Error, at.inSchema(n), "%s is not a schema", withhold.Text(n.Value.String()))
			}
			return n.Value.IsObject()
		},
		Keyword: func(n *schema.Node) bool { return l.checkKeyword(n, at) },
	})
}

// checkKeyword checks one keyword of a schema, and reports whether the schemas
// inside it should be checked too.
func (l *toolLinter) checkKeyword(keyword *schema.Node, at Position) bool {
	value, isNull := keyword.Value, keyword.Value.Type == gjson.Null
	switch keyword.Key {
	case "type":
		l.checkType(keyword, at)
	case "required":
		if !value.IsArray() && !isNull {
			l.add(ruleInvalidSchema, Error, at.inSchema(keyword.Parent), "required must be a list of names, beside properties")
		}
	case "properties", "patternProperties", "$defs", "definitions":
		if !value.IsObject() && !isNull {
			l.add(ruleInvalidSchema, Error, at.inSchema(keyword.Parent), "%s must be an object", keyword.Key)
		}
		return true
	case "items", "additionalProperties", "not", "anyOf", "oneOf", "allOf", "prefixItems":
		if keyword.Key == "items" && value.IsArray() {
			l.reject(ruleArrayItems, at.inSchema(keyword.Parent), allProviders,
				"a list as items, the old form of a tuple; give one schema, with minItems and maxItems")
		}
		return true
	}
	return false
}

// checkType checks the keyword "type", whose value is one type or a list of types.
func (l *toolLinter) checkType(keyword *schema.Node, at Position) {
	owner := keyword.Parent
	for _, value := range keyword.Value.Array() {
		name := typeName(value)
		if !slices.Contains(jsonTypes, name) {
			l.add(ruleInvalidSchema, Error, at.inSchema(owner),
				"%s is not a type; JSON Schema has %s", withhold.Text(value.String()), strings.Join(jsonTypes, ", "))
		} else if name == "array" && !owner.Value.Get("items").Exists() {
			l.reject(ruleArrayItems, at.inSchema(owner), needsItems, "an array without items; say what it holds")
		}
	}
}

// inSchema returns the position of a node in the schema of the tool at p.
func (p Position) inSchema(n *schema.Node) Position {
	p.Path = n.Path()
	return p
}

// properties returns the properties of a schema. The result is empty if they are not an object.
func properties(s gjson.Result) gjson.Result {
	if object := s.Get("properties"); object.IsObject() {
		return object
	}
	return gjson.Result{}
}
