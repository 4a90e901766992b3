package wire

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// toolOf reads a tool's definition in any dialect: their members do not clash.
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
				t.Schema = raw(value)
			}
		case "defer_loading":
			t.Deferred = value.Bool()
		}
	}
	for key, value := range members(definition) {
		if key != "function" && key != "custom" {
			read(key, value)
			continue
		}
		for key, value := range members(value) {
			read(key, value)
		}
	}
	if kind != "" && kind != "function" && kind != "custom" {
		return Tool{Name: cmp.Or(t.Name, kind), Server: true}
	}
	return t
}
