package suite

import (
	"encoding/json"

	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// unsentMCPKeys are the keys of an MCP tool that no model is shown.
var unsentMCPKeys = []string{"title", "annotations", "outputSchema", "icons", "execution", "_meta"}

// readHostTools reads a list of host tools, or the path of a file that holds the
// list. The list may be inside a result of MCP's tools/list.
func (l *loader) readHostTools(v value) {
	v, ok := l.followPath(v, "a file of host tools")
	if !ok {
		return
	}
	for _, wrapper := range []string{"result", "tools"} {
		if v.Has(wrapper) {
			v = v.Get(wrapper)
		}
	}
	for _, item := range v.Items("a host tool") {
		if item.Has("type") || item.Has("input_schema") {
			item.Fail("this tool is in a provider's shape; give each host tool a name, a description, and parameters or inputSchema")
			return
		}
		l.readHostTool(item)
	}
}

func (l *loader) readHostTool(v value) {
	var tool HostTool
	tool.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
	readParameters := func(v value) { tool.Parameters = readSchema(v, compileIgnoringPatterns) }
	keys := fields{
		"name":        yamlfile.Into(&tool.Name, value.NonBlank),
		"description": yamlfile.Into(&tool.Description, value.Text),
		"parameters":  readParameters,
		"inputSchema": readParameters,
		"optional":    yamlfile.Into(&tool.Optional, value.Bool),
	}
	for _, key := range unsentMCPKeys {
		keys[key] = func(value) {}
	}
	v.ReadFields(keys, "name")
	v.AtMostOne("parameters", "inputSchema")
	if checkUnique(l.HostToolsAt, v, "host tool", tool.Name) {
		l.Suite.HostTools = append(l.Suite.HostTools, tool)
	}
}
