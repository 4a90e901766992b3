package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/text/lists"
)

// branchKeywords are the keywords that combine a list of schemas.
var branchKeywords = []string{"allOf", "anyOf", "oneOf"}

// MergeBranches replaces allOf, anyOf and oneOf at the top of a schema with
// plain properties. A property that the branches define differently gets a
// union of its own, and it is required if every branch requires it. So the
// arguments of each branch stay valid, though a mixture of two may be valid too.
func MergeBranches(schema []byte) []byte {
	root := gjson.ParseBytes(schema)
	hasBranches := slices.ContainsFunc(branchKeywords, func(keyword string) bool { return root.Get(keyword).IsArray() })
	if !root.IsObject() || !hasBranches {
		return schema
	}
	schema = keepReferencedBranches(schema)
	reader := shapeReader{root: gjson.ParseBytes(schema), byRef: map[string]shape{}}
	merged := reader.read(reader.root)
	for _, keyword := range branchKeywords {
		schema = tryDelete(schema, keyword)
	}
	var members []string
	for _, name := range merged.names {
		members = append(members, quote(name)+":"+merged.properties[name].schema)
	}
	schema = trySet(schema, "properties", "{"+strings.Join(members, ",")+"}")
	if len(merged.required) > 0 {
		schema = trySet(schema, "required", "["+strings.Join(lists.Map(merged.required, quote), ",")+"]")
	}
	return schema
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string can always be encoded
	return string(quoted)
}

// keepReferencedBranches copies the branches to $defs if a $ref points into
// them, such as "#/anyOf/0/properties/id", and points the $ref at the copy.
func keepReferencedBranches(schema []byte) []byte {
	for _, keyword := range branchKeywords {
		oldRef := []byte(`"#/` + keyword + `/`)
		if !bytes.Contains(schema, oldRef) {
			continue
		}
		schema = bytes.ReplaceAll(schema, oldRef, []byte(`"#/$defs/`+keyword+`-`))
		for i, branch := range gjson.GetBytes(schema, keyword).Array() {
			schema = trySet(schema, fmt.Sprintf("$defs.%s-%d", keyword, i), branch.Raw)
		}
	}
	return schema
}

// A shape is what a schema says about an object's properties.
type shape struct {
	names      []string // in the order of their first appearance
	properties map[string]property
	required   []string
}

type property struct {
	schema string
	// partial is true if only some branches of a union define the property.
	partial bool
}

func (s *shape) set(name string, p property) {
	if s.properties == nil {
		s.properties = map[string]property{}
	}
	if _, known := s.properties[name]; !known {
		s.names = append(s.names, name)
	}
	s.properties[name] = p
}

// and adds the rules of another shape, which holds as well as s.
func (s *shape) and(other shape) {
	s.required = lists.Union(s.required, other.required)
	for _, name := range other.names {
		added := other.properties[name]
		own, known := s.properties[name]
		// A partial definition would rule out the branches that do not have it,
		// so it gives way to any other.
		switch {
		case !known || own.partial:
			s.set(name, added)
		case !added.partial:
			s.set(name, property{schema: combine("allOf", []string{own.schema, added.schema})})
		}
	}
}

// either returns the shape that allows each of the branches.
func either(branches []shape) (merged shape) {
	definitions := map[string][]string{}
	for i, branch := range branches {
		if i == 0 {
			merged.required = branch.required
		}
		merged.required = lists.Filter(merged.required, func(name string) bool { return slices.Contains(branch.required, name) })
		for _, name := range branch.names {
			definitions[name] = append(definitions[name], branch.properties[name].schema)
			merged.set(name, property{partial: merged.properties[name].partial || branch.properties[name].partial})
		}
	}
	for name, schemas := range definitions {
		partial := merged.properties[name].partial || len(schemas) < len(branches)
		merged.set(name, property{schema: combine("anyOf", schemas), partial: partial})
	}
	return merged
}

// maxCombinedSize limits a merged property, in bytes. Branches that refer to one
// another could otherwise double it at each level.
const maxCombinedSize = 1 << 18

// combine joins schemas under a keyword, unless they are all the same.
func combine(keyword string, schemas []string) string {
	compact := func(schema string) string { return gjson.Get(schema, "@ugly").Raw }
	distinct := lists.Union(nil, lists.Map(schemas, compact))
	if len(distinct) == 1 {
		return distinct[0]
	}
	combined := `{"` + keyword + `":[` + strings.Join(distinct, ",") + `]}`
	if len(combined) > maxCombinedSize {
		return "{}" // allows any value
	}
	return combined
}

// A shapeReader reads shapes, and follows each $ref within the root schema once.
type shapeReader struct {
	root  gjson.Result
	byRef map[string]shape
}

func (r shapeReader) read(schema gjson.Result) (s shape) {
	if properties := schema.Get("properties"); properties.IsObject() {
		for name, definition := range properties.ForEach {
			s.set(name.Str, property{schema: definition.Raw})
		}
	}
	if required := schema.Get("required"); required.IsArray() {
		s.required = lists.Map(required.Array(), gjson.Result.String)
	}
	s.and(r.follow(schema.Get("$ref").Str))
	for _, branch := range schema.Get("allOf").Array() {
		s.and(r.read(branch))
	}
	s.and(either(lists.Map(schema.Get("anyOf").Array(), r.read)))
	s.and(either(lists.Map(schema.Get("oneOf").Array(), r.read)))
	return s
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// follow returns the shape that a $ref points to. It is empty if the $ref leads
// outside the schema, or back to itself.
func (r shapeReader) follow(ref string) shape {
	pointer, isLocal := strings.CutPrefix(ref, "#/")
	known, seen := r.byRef[ref]
	if !isLocal || seen {
		return known
	}
	r.byRef[ref] = shape{}
	target := r.root
	for key := range strings.SplitSeq(pointer, "/") {
		target = target.Get(gjson.Escape(pointerEscapes.Replace(key)))
	}
	r.byRef[ref] = r.read(target)
	return r.byRef[ref]
}
