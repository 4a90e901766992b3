package lint

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/text/withhold"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// jsonTypes are in the order of Gemini's enum of types, which counts from 1.
var jsonTypes = strings.Fields("string number integer boolean array object null")

// typeName also reads the types of Gemini's own schemas: OBJECT, or 6.
func typeName(value gjson.Result) string {
	if n := int(value.Num); 1 <= n && n <= len(jsonTypes) {
		return jsonTypes[n-1]
	}
	return strings.ToLower(value.String())
}

// schema checks a schema and those inside it. It is not a full validator: Go's
// would refuse patterns and references that providers accept.
func (l *toolLinter) schema(s gjson.Result, at Position, depth int) {
	if s.IsBool() || depth > yamlfile.MaxDepth {
		return
	}
	if !s.IsObject() {
		l.add(ruleInvalidSchema, Error, at, "%s stands where a schema should", withhold.Text(s.String()))
		return
	}
	below := func(step string) Position {
		inner := at
		inner.Path = strings.TrimPrefix(at.Path+"."+step, ".")
		return inner
	}
	for keyword, value := range members(s) {
		switch keyword {
		case "type":
			l.types(value, s, at)
		case "required":
			if !value.IsArray() && value.Type != gjson.Null {
				l.add(ruleInvalidSchema, Error, at, "required must be a list of names, beside properties")
			}
		case "properties", "patternProperties", "$defs", "definitions":
			if !value.IsObject() && value.Type != gjson.Null {
				l.add(ruleInvalidSchema, Error, at, "%s must be an object", keyword)
			}
			for name, inner := range members(value) {
				l.schema(inner, below(keyword+"."+name), depth+1)
			}
		case "items", "additionalProperties", "not", "anyOf", "oneOf", "allOf", "prefixItems":
			if keyword == "items" && value.IsArray() {
				l.reject(ruleArrayItems, at, everyone, "a list as items, the old form of a tuple; give one schema, with minItems and maxItems")
			}
			for i, inner := range value.Array() {
				step := keyword
				if value.IsArray() {
					step = fmt.Sprintf("%s[%d]", keyword, i)
				}
				l.schema(inner, below(step), depth+1)
			}
		}
	}
}

func (l *toolLinter) types(value, s gjson.Result, at Position) {
	for _, name := range value.Array() {
		switch kind := typeName(name); {
		case !slices.Contains(jsonTypes, kind):
			l.add(ruleInvalidSchema, Error, at, "%s is not a type; JSON Schema has %s", withhold.Text(name.String()), strings.Join(jsonTypes, ", "))
		case kind == "array" && !s.Get("items").Exists():
			l.reject(ruleArrayItems, at, needsItems, "an array without items; say what it holds")
		}
	}
}

// members yields an object's members in order, and nothing for another value.
func members(object gjson.Result) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		if object.IsObject() {
			object.ForEach(func(key, value gjson.Result) bool { return yield(key.Str, value) })
		}
	}
}
