package lint

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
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

// checkSchema checks that a tool's schema is valid, and that providers accept it.
func (l *toolLinter) checkSchema(parameters []byte, at Position) {
	tooDeep := false
	schema.Walk(parameters, schema.Visitor{Schema: func(n *schema.Node) bool {
		tooDeep = tooDeep || n.Depth > yamlfile.MaxDepth
		if tooDeep || !n.Value.IsObject() {
			return false
		}
		l.checkProviderRules(n, at.inSchema(n))
		return true
	}})
	if tooDeep {
		l.add(ruleInvalidSchema, Error, at, "the schema is nested more than %d levels deep", yamlfile.MaxDepth)
		return
	}
	for _, mistake := range suite.SchemaMistakes(parameters) {
		n := schema.Find(parameters, mistake.At)
		// Another rule reports a tuple, so it is not reported here too.
		isTuple := n.Key == "items" && n.Value.IsArray()
		if !isTuple && !isGeminiForm(n) {
			l.add(ruleInvalidSchema, Error, at.inSchema(n), "this is not valid JSON Schema: %s", withhold.Text(mistake.Reason))
		}
	}
}

// isGeminiForm reports whether a node is written as only Gemini's own schemas
// write it: a type in capitals or as a number, or a count as a string.
func isGeminiForm(n *schema.Node) bool {
	if n.Key == "type" {
		return slices.Contains(jsonTypes, typeName(n.Value))
	}
	isCount := slices.Contains(geminiCounts, n.Key)
	return isCount && n.Value.Str != "" && strings.Trim(n.Value.Str, "0123456789") == ""
}

var geminiCounts = strings.Fields("minItems maxItems minLength maxLength minProperties maxProperties")

// checkProviderRules finds what providers reject in one schema, although it is valid.
func (l *toolLinter) checkProviderRules(n *schema.Node, at Position) {
	types := lists.Map(n.Value.Get("type").Array(), typeName)
	items := n.Value.Get("items")
	if items.IsArray() {
		l.reject(ruleArrayItems, at, allProviders, "a list as items, the old form of a tuple; give one schema, with minItems and maxItems")
	}
	if slices.Contains(types, "array") && !items.Exists() {
		l.reject(ruleArrayItems, at, needsItems, "an array without items; say what it holds")
	}
	if !slices.Contains(types, "object") || n.Value.Get("properties").Exists() {
		return
	}
	if n.Parent == nil {
		l.reject(ruleObjectProperties, at, needsProperties, `an object without properties; for a tool with no parameters, add "properties": {}`)
	} else if !n.Value.Get("additionalProperties").Exists() && slices.ContainsFunc(l.providers, needsProperties) {
		l.add(ruleObjectProperties, Warning, at, "some servers reject an object without properties; say what it holds, with properties or additionalProperties")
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
