package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

const trip = `{"type":"object","properties":{"type":{"description":"d"},"stops":{"anyOf":[{"type":"array"},true]}},` +
	`"default":{"properties":{"x":{}}},"$defs":{"city":{"not":{"const":1},"items":null}}}`

func TestWalk(t *testing.T) {
	var schemas, keywords []string
	Walk([]byte(trip), Visitor{
		Schema: func(n *Node) bool {
			schemas = append(schemas, fmt.Sprint(n.Depth, ":", n.Path()))
			return true
		},
		Keyword: func(n *Node) bool {
			keywords = append(keywords, n.Key)
			return n.Key != "not"
		},
	})
	want := "0: 1:properties.type 1:properties.stops 2:properties.stops.anyOf[0] 2:properties.stops.anyOf[1] 1:$defs.city"
	if got := strings.Join(schemas, " "); got != want {
		t.Errorf("schemas:\n got %s\nwant %s", got, want)
	}
	want = "type properties description anyOf type default $defs not items"
	if got := strings.Join(keywords, " "); got != want {
		t.Errorf("keywords:\n got %s\nwant %s", got, want)
	}
}

func keepTypes(keyword *Node) bool {
	return slices.Contains([]string{"type", "properties", "anyOf"}, keyword.Key)
}

func TestFilter(t *testing.T) {
	for schema, want := range map[string]string{
		trip:                             `{"type":"object","properties":{"type":{},"stops":{"anyOf":[{"type":"array"},true]}}}`,
		`{"a":1,"b":",","type":"x"}`:     `{"type":"x"}`,
		`{"a":1,"type":"x","b":2,"c":3}`: `{"type":"x"}`,
		`{"anyOf":[{},{"a":1},{"b":2}]}`: `{"anyOf":[{},{},{}]}`,
		`true`:                           `true`,
	} {
		if got := string(Filter([]byte(schema), keepTypes)); got != want {
			t.Errorf("Filter(%s) = %s, want %s", schema, got, want)
		}
	}
}

func TestAddItems(t *testing.T) {
	for schema, want := range map[string]string{
		` { "type": "array" } `:                               ` { "type": "array" ,"items":{}} `,
		`{"type":["array","null"],"items":{"type":"array"}}`:  `{"type":["array","null"],"items":{"type":"array","items":{}}}`,
		`{"type":"array","anyOf":[ {"type":"array"} ]}`:       `{"type":"array","anyOf":[ {"type":"array","items":{}} ],"items":{}}`,
		`{"properties":{"a.b":{"type":"array"}}}`:             `{"properties":{"a.b":{"type":"array","items":{}}}}`,
		`{"default":{"type":"array"},"not":{"type":"array"}}`: `{"default":{"type":"array"},"not":{"type":"array"}}`,
	} {
		if got := string(AddItems([]byte(schema))); got != want {
			t.Errorf("AddItems(%s) = %s, want %s", schema, got, want)
		}
	}
}

// Both edits must turn valid JSON into valid JSON, and change nothing the second time.
func FuzzEdits(f *testing.F) {
	f.Add(trip)
	f.Add(` [{"type":"array","items":[[{"title":""}]]}]`)
	f.Fuzz(func(t *testing.T, text string) {
		compact := jsontext.Value(text)
		if compact.Compact() != nil {
			return
		}
		for _, edit := range []func([]byte) []byte{AddItems, func(s []byte) []byte { return Filter(s, keepTypes) }} {
			once := edit(compact)
			if !json.Valid(once) || !slices.Equal(edit(once), once) {
				t.Errorf("%s became %s", compact, once)
			}
		}
	})
}
