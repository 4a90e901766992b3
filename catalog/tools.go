package catalog

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// LoadTools reads a tool list in YAML or JSON. The file may hold the result of
// MCP's tools/list, with or without its JSON-RPC envelope. It may also hold an
// OpenAI, Anthropic or Gemini request, or only the tools of one.
//
// The tools are returned in the file's order with their schemas unchanged. Tools
// that the provider runs itself, such as web search, are left out. If the file has
// an "instructions" key beside the tools, its text is returned too.
//
// The errors are the same as those of [Load].
func LoadTools(path string) (tools []Tool, instructions string, err error) {
	node, err := yamlfile.Read(path)
	if err != nil {
		return nil, "", err
	}
	if result := yamlfile.Get(node, "result"); result != nil {
		node = result
	}
	var problems yamlfile.Problems
	root := yamlfile.Root(path, node, "the file", &problems)
	if !root.IsList() && yamlfile.Get(node, listKeys...) == nil {
		root.Fail("this is not a tool list: it is neither a list nor a mapping with the key tools")
		return nil, "", problems.Err()
	}
	tools = readTools(root)
	if len(tools) == 0 && len(problems) == 0 {
		root.Fail("the list has no function tools")
	}
	if err := problems.Err(); err != nil {
		return nil, "", err
	}
	return tools, textOrEmpty(root.Get("instructions")), nil
}

var (
	// listKeys are the keys under which the formats keep a list of tools.
	listKeys = []string{"tools", "functionDeclarations", "function_declarations", "functions"}
	// wrapperKeys also has the keys under which Chat Completions nests one tool.
	wrapperKeys = slices.Concat(listKeys, []string{"function", "custom"})
	// schemaKeys are the keys under which the formats keep a tool's parameters.
	schemaKeys = []string{"inputSchema", "input_schema", "parameters", "parametersJsonSchema", "parameters_json_schema"}
)

// readTools reads one tool, or all the tools in a list or wrapper.
func readTools(v yamlfile.Value) []Tool {
	if v.IsList() {
		var tools []Tool
		for _, item := range v.Items("a tool") {
			tools = append(tools, readTools(item)...)
		}
		return tools
	}
	v.Name = "a tool"
	if !v.Expect(yaml.MappingNode, "a mapping with a name") {
		return nil
	}
	if yamlfile.Get(v.Node, wrapperKeys...) != nil {
		return readTools(v.Get(wrapperKeys...))
	}
	if yamlfile.Get(v.Node, schemaKeys...) == nil && runByProvider(v) {
		return nil
	}
	tool := Tool{Name: requiredText(v, "name")}
	if v.Has("description") {
		tool.Description = v.Get("description").Text()
	}
	if schema := v.Get(schemaKeys...); !schema.IsNull() {
		tool.Parameters = schema.JSON()
	}
	return []Tool{tool}
}

// runByProvider reports whether the provider runs a tool itself. OpenAI and
// Anthropic write such a tool as {type: web_search}, and Gemini as {googleSearch: {}}.
func runByProvider(tool yamlfile.Value) bool {
	if entries := tool.Entries(); len(entries) == 1 && entries[0].IsMapping() {
		return true
	}
	return !slices.Contains([]string{"", "function", "custom"}, textOrEmpty(tool.Get("type")))
}

func textOrEmpty(v yamlfile.Value) string {
	if v.IsNull() {
		return ""
	}
	return v.Node.Value
}
