package wire

import (
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"
)

// A Tool is a tool as a request offers it.
type Tool struct {
	Definition
	Deferred bool // the model must find it with the provider's tool search
	Server   bool // the provider defines it, so it has only a name
}

// Definition is the underlying type of catalog.Tool, which this package may not
// import. Go assigns either one to the other without a conversion.
type Definition = struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
}

func serverTool(name string) Tool { return Tool{Definition: Definition{Name: name}, Server: true} }

// toolOf reads a tool's definition. One function serves all the dialects,
// because no key has different meanings in two of them.
func toolOf(definition gjson.Result) Tool {
	var t Tool
	var kind string
	read := func(key string, value gjson.Result) {
		switch key {
		case "type":
			kind = value.Str
		case "name":
			t.Name = value.Str
		case "description":
			t.Description = value.Str
		case "parameters", "input_schema", "parametersJsonSchema", "parameters_json_schema":
			if value.Type != gjson.Null {
				t.Parameters = json.RawMessage(value.Raw)
			}
		case "defer_loading":
			t.Deferred = value.Bool()
		}
	}
	for key, value := range members(definition) {
		if key == "function" || key == "custom" { // Chat nests the definition under its type
			for key, value := range members(value) {
				read(key, value)
			}
		} else {
			read(key, value)
		}
	}
	if kind != "" && kind != "function" && kind != "custom" {
		return serverTool(cmp.Or(t.Name, kind))
	}
	return t
}
