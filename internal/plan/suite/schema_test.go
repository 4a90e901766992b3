package suite

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/sjson"

	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

func publishedSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	data, err := os.ReadFile("../../../docs/suite.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	schema, err := CompileSchema(data)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func validate(t *testing.T, schema *jsonschema.Schema, text string) error {
	t.Helper()
	node, err := yamlfile.Parse("suite.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	data, _ := yamlfile.JSON(node)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Validate(document)
}

// TestSchemaHasTheLoadersKeys puts a stray key in each mapping that the schema
// describes. The loader's complaint lists the keys that it knows there.
func TestSchemaHasTheLoadersKeys(t *testing.T) {
	mappings := 0
	var walk func(s *jsonschema.Schema, path string)
	walk = func(s *jsonschema.Schema, path string) {
		if s.Ref != nil {
			s = s.Ref
		}
		if items, ok := s.Items.(*jsonschema.Schema); ok {
			walk(items, path+"0.")
		}
		if values, ok := s.AdditionalProperties.(*jsonschema.Schema); ok {
			walk(values, path+"name.")
		}
		if len(s.Properties) == 0 {
			return
		}
		mappings++
		text, _ := sjson.Set("{}", path+"zzzzzzzz", 1)
		_, err := loadText(t, text)
		want := "whose keys are " + strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", ")
		if !slices.ContainsFunc(lines(t, err), func(line string) bool { return strings.HasSuffix(line, want) }) || s.AdditionalProperties != false {
			t.Errorf("at %q the schema has a mapping %s, but the loader says: %v", path, want, err)
		}
		for key, property := range s.Properties {
			if property.Description == "" && (property.Ref == nil || property.Ref.Description == "") {
				t.Errorf("%s%s has no description", path, key)
			}
			walk(property, path+key+".")
		}
	}
	if walk(publishedSchema(t), ""); mappings != 14 {
		t.Errorf("the schema describes %d mappings", mappings)
	}
}

func TestSchemaAndLoaderAgree(t *testing.T) {
	schema := publishedSchema(t)
	example, err := os.ReadFile("../../../testdata/example/suite.yaml")
	if err != nil {
		t.Fatal(err)
	}
	const cases = "\ncases: [{id: a, prompt: b}]"
	for text, valid := range map[string]bool{
		fullText(t):     true,
		string(example): true,
		cases:           true,
		"server: {url: 'https://a.example/mcp', headers: {A: b}}" + cases: true,
		"server: {file: tools.json, name: a}" + cases:                     true,
		"server: {name: a}" + cases:                                       true,
		"checks: {a: {refs: {tool: b, argument: $.c}}}" + cases:           true,
		"server: {}" + cases:                                              false,
		"server: {file: a, command: b}" + cases:                           false,
		"defaults: {reps: 1001}" + cases:                                  false,
		"defaults: {api: other}" + cases:                                  false,
		"ref: fixed" + cases:                                              false,
		"append: [{tools: [a]}]" + cases:                                  false,
		"checks: {first_ok: {expr: 'true'}}" + cases:                      false,
		"checks: {a: {when: 'true'}}" + cases:                             false,
		"cases: [{id: a}]":                                                false,
		"cases: []":                                                       false,
		"system: a":                                                       false,
	} {
		_, loaded := loadText(t, text)
		if validated := validate(t, schema, text); (loaded == nil) != valid || (validated == nil) != valid {
			quoted, _ := json.Marshal(text)
			t.Errorf("%.70s: want valid=%v; the loader says %v; the schema says %v", quoted, valid, loaded, validated)
		}
	}
}
