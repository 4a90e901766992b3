package catalog

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// LoadTools reads a tool list in YAML or JSON: the result of MCP's tools/list,
// with or without its JSON-RPC envelope, or the tools of an OpenAI, Anthropic
// or Gemini request, with or without the rest of the request.
//
// The tools come in the file's order with their schemas unchanged. Tools that
// the provider runs itself, such as web search, are left out. The instructions
// are those under the key of that name beside the tools, if any.
func LoadTools(path string) (tools []Tool, instructions string, err error) {
	root, err := yamlfile.Read(path)
	if err != nil {
		return nil, "", err
	}
	if result := yamlfile.Get(root, "result"); result != nil {
		root = result
	}
	r := newReader(path)
	if root.Kind != yaml.SequenceNode && yamlfile.Get(root, listKeys...) == nil {
		r.Add(root.Line, "this is not a tool list: it is neither a list nor a mapping with the key tools")
	} else if tools = r.tools(root); len(tools) == 0 && r.Err() == nil {
		r.Add(root.Line, "the list has no function tools")
	}
	if err := r.Err(); err != nil {
		return nil, "", err
	}
	return tools, text(yamlfile.Get(root, "instructions")), nil
}

// listKeys are the keys under which the formats keep or group their tools.
var listKeys = []string{"tools", "functionDeclarations", "function_declarations", "functions"}

func (r reader) tools(n *yaml.Node) []Tool {
	if n.Kind == yaml.SequenceNode {
		var tools []Tool
		for _, item := range n.Content {
			tools = append(tools, r.tools(item)...)
		}
		return tools
	}
	if n.Kind != yaml.MappingNode {
		r.Add(n.Line, "a tool must be a mapping with a name")
		return nil
	}
	if inner := yamlfile.Get(n, listKeys...); inner != nil {
		return r.tools(inner)
	}
	if inner := yamlfile.Get(n, "function", "custom"); inner != nil {
		return r.tools(inner)
	}
	schema := yamlfile.Get(n, "inputSchema", "input_schema", "parameters", "parametersJsonSchema", "parameters_json_schema")
	if schema == nil && runByProvider(n) {
		return nil
	}
	tool := Tool{Name: r.required(n, "tool", "name")}
	if description := yamlfile.Get(n, "description"); description != nil && description.Kind != yaml.ScalarNode {
		r.Add(description.Line, "description must be text; put quotes around it")
	} else {
		tool.Description = text(description)
	}
	if !yamlfile.IsNull(schema) {
		tool.Parameters = r.json(schema)
	}
	return []Tool{tool}
}

// runByProvider recognises {type: web_search} and Gemini's {googleSearch: {}}.
func runByProvider(n *yaml.Node) bool {
	if len(n.Content) == 2 && n.Content[1].Kind == yaml.MappingNode {
		return true
	}
	return !slices.Contains([]string{"", "function", "custom"}, text(yamlfile.Get(n, "type")))
}

func text(n *yaml.Node) string {
	if yamlfile.IsNull(n) {
		return ""
	}
	return n.Value
}
