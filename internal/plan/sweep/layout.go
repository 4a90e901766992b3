package sweep

import (
	"encoding/json"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
)

// A Layout is what an item asks and offers.
type Layout struct {
	Query string
	// Names is the tool list in order. Target and Neighbours are indexes into
	// it, and the other tools are fillers.
	Names      []string
	Target     int
	Neighbours []int
}

// Layout returns the layout of one of the grid's [Grid.Items].
func (g *Grid) Layout(it Item) Layout {
	tools, slots := g.draw(it).list(it.Cell)
	l := Layout{Query: tools[slots[0]].query(it.Cue), Names: make([]string, len(tools)), Target: slots[0], Neighbours: slots[1:]}
	for i, t := range tools {
		l.Names[i] = t.Name
	}
	return l
}

func (t *tool) query(cue string) string {
	if cue == "implied" {
		return t.QueryImplied
	}
	return t.Query
}

// Tools returns an item's list as it is offered. The schemas are shared between
// calls and must not be changed.
func (g *Grid) Tools(it Item) []catalog.Tool {
	tools, _ := g.draw(it).list(it.Cell)
	offered := make([]catalog.Tool, len(tools))
	for i, t := range tools {
		offered[i] = t.offered(it.Description)
	}
	return offered
}

// Tool returns the catalog's tool of that name with its clean description.
func (g *Grid) Tool(name string) catalog.Tool { return g.byName[name].offered("clean") }

func (t *tool) offered(description string) catalog.Tool {
	switch description {
	case "terse":
		return catalog.Tool{Name: t.Name, Description: t.family.terse, Parameters: t.schema()}
	case "bare":
		return catalog.Tool{Name: t.Name, Parameters: t.bareSchema()}
	}
	return catalog.Tool{Name: t.Name, Description: t.Description, Parameters: t.schema()}
}

// schemaOf gives the same bytes whether v came from a file or a manifest.
func schemaOf(v catalog.Variant) []byte {
	properties := v.Parameters
	if !gjson.ParseBytes(properties).IsObject() {
		properties = []byte("{}")
	}
	required, _ := json.Marshal(append([]string{}, v.Required...))
	schema := jsontext.Value(fmt.Appendf(nil, `{"type":"object","properties":%s,"required":%s}`, properties, required))
	_ = schema.Format() // the parts were parsed as JSON
	return schema
}

// typesOnly keeps of a schema what says the type of each value. Descriptions,
// enums, defaults and the like go, since they would tell the variants apart.
func typesOnly(schema []byte) []byte { return appendTypes(nil, gjson.ParseBytes(schema)) }

func appendTypes(out []byte, schema gjson.Result) []byte {
	if schema.IsArray() {
		out = append(out, '[')
		for _, each := range schema.Array() {
			out = appendTypes(separate(out), each)
		}
		return append(out, ']')
	}
	if !schema.IsObject() {
		return append(out, schema.Raw...)
	}
	out = append(out, '{')
	for keyword, value := range schema.ForEach {
		switch keyword.Str {
		case "type", "required":
			out = append(appendKey(out, keyword), value.Raw...)
		case "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf":
			out = appendTypes(appendKey(out, keyword), value)
		case "properties":
			if value.IsObject() {
				out = append(appendKey(out, keyword), '{')
				for name, property := range value.ForEach {
					out = appendTypes(appendKey(out, name), property)
				}
				out = append(out, '}')
			}
		}
	}
	return append(out, '}')
}

func appendKey(out []byte, key gjson.Result) []byte {
	return append(append(separate(out), key.Raw...), ':')
}

// separate appends a comma unless an object or array has just begun.
func separate(out []byte) []byte {
	if last := out[len(out)-1]; last == '{' || last == '[' {
		return out
	}
	return append(out, ',')
}
