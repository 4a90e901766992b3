// Package schema walks and edits the JSON Schemas that describe tool parameters.
//
// It works on the JSON text and never decodes it into maps, so keys keep their
// order and numbers keep their digits. It does not validate, and it does not
// follow $ref. Use [Walk] to reach the schemas nested in a schema.
package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// The keywords of JSON Schema, grouped by the kind of value that they take.
var (
	// takesSchemas keywords take one schema or a list of schemas.
	takesSchemas = strings.Fields(`additionalItems additionalProperties allOf anyOf contains contentSchema else if items not
		oneOf prefixItems propertyNames then unevaluatedItems unevaluatedProperties`)
	// takesNamedSchemas keywords take an object that maps names to schemas.
	takesNamedSchemas = strings.Fields(`$defs definitions dependencies dependentSchemas patternProperties properties`)
	// takesData keywords have no schemas inside them.
	takesData = strings.Fields(`$anchor $comment $dynamicAnchor $dynamicRef $id
		$recursiveAnchor $recursiveRef $ref $schema const contentEncoding contentMediaType default dependentRequired
		deprecated description enum examples exclusiveMaximum exclusiveMinimum format maxContains maxItems maxLength
		maxProperties maximum minContains minItems minLength minProperties minimum multipleOf pattern readOnly required
		title type uniqueItems writeOnly`)
)

// Keywords lists the keywords of JSON Schema.
var Keywords = slices.Concat(takesSchemas, takesNamedSchemas, takesData)

// A Node is a JSON value inside a schema, together with its location.
type Node struct {
	Value gjson.Result
	// Parent is the object or array that contains the value. It is nil at the root.
	Parent *Node
	// Key is the value's key. It is empty if Parent is an array.
	Key string
	// Index is the value's position among the members or items of Parent, from 0.
	Index int
	// Depth is the number of schemas that enclose the value.
	Depth int

	keyOffset int // where the key starts in the text of the root schema
}

// Path returns the node's location, such as "properties.stops.anyOf[0]".
// The path of the root is empty.
func (n *Node) Path() string {
	switch {
	case n.Parent == nil:
		return ""
	case n.Parent.Value.IsArray():
		return fmt.Sprintf("%s[%d]", n.Parent.Path(), n.Index)
	case n.Parent.Parent == nil:
		return n.Key
	}
	return n.Parent.Path() + "." + n.Key
}

// end returns the offset just after the value in the text of the root schema.
func (n *Node) end() int { return n.Value.Index + len(n.Value.Raw) }

// A Visitor receives the parts of a schema from [Walk]. Each function returns
// whether the walk should go inside the node. A nil function always goes inside.
type Visitor struct {
	// Schema is called for the root and for every value in a place where a
	// schema belongs. The value may be a boolean, or not a valid schema at all.
	Schema func(*Node) bool
	// Keyword is called for every member of a schema. The node's Key is the
	// keyword, and its Parent is the schema. The name of a parameter is never
	// mistaken for a keyword, even if the parameter is called "type".
	Keyword func(*Node) bool
}

// Walk visits a schema and the schemas nested in it, in the order of the text.
func Walk(schema []byte, v Visitor) {
	v.walkSchema(&Node{Value: gjson.ParseBytes(schema)})
}

func (v Visitor) walkSchema(n *Node) {
	if v.Schema != nil && !v.Schema(n) {
		return
	}
	if n.Value.IsObject() {
		n.eachChild(n.Depth+1, v.walkKeyword)
	} else if n.Value.IsArray() {
		// A list is not a valid schema, but its items may be.
		n.eachChild(n.Depth, v.walkSchema)
	}
}

func (v Visitor) walkKeyword(n *Node) {
	if v.Keyword != nil && !v.Keyword(n) {
		return
	}
	switch {
	case slices.Contains(takesNamedSchemas, n.Key) && n.Value.IsObject():
		n.eachChild(n.Depth, v.walkSchema)
	case !slices.Contains(takesSchemas, n.Key) || n.Value.Type == gjson.Null:
		// There is no schema inside.
	case n.Value.IsArray():
		n.eachChild(n.Depth, v.walkSchema)
	default:
		v.walkSchema(n)
	}
}

// eachChild calls visit for each member of an object or each item of an array.
func (n *Node) eachChild(depth int, visit func(*Node)) {
	index := 0
	for key, value := range n.Value.ForEach {
		visit(&Node{Value: value, Parent: n, Key: key.Str, Index: index, Depth: depth, keyOffset: key.Index})
		index++
	}
}
