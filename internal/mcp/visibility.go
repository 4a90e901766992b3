package mcp

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// appOnlyNames returns the names of the tools in a JSON list that a host keeps
// from the model, because only the server's own user interface may call them.
func appOnlyNames(tools gjson.Result) (names []string) {
	isModel := func(audience gjson.Result) bool { return audience.Str == "model" }
	for _, tool := range tools.Array() {
		visibility := tool.Get("_meta.ui.visibility")
		if visibility.IsArray() && !slices.ContainsFunc(visibility.Array(), isModel) {
			names = append(names, tool.Get("name").Str)
		}
	}
	return names
}

// readFile reads a tool list that was saved in a file.
func readFile(path string) (*Listing, error) {
	tools, instructions, err := catalog.LoadTools(path)
	if err != nil {
		return nil, err
	}
	node, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	list := gjson.ParseBytes(yamlfile.Root(path, node, "the file", new(yamlfile.Problems)).JSON())
	for _, wrapper := range []string{"result", "tools"} {
		if inner := list.Get(wrapper); inner.Exists() {
			list = inner
		}
	}
	return &Listing{Instructions: instructions, Tools: tools, appOnly: appOnlyNames(list)}, nil
}
