package trafficreport

import (
	"maps"
	"slices"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// mcpTable counts the requests to MCP servers, by server, method and tool.
func (s *summary) mcpTable() []render.Block {
	if len(s.MCP) == 0 {
		return nil
	}
	t := render.Table{Columns: append(render.Columns("Request"), render.Numbers("Times")...)}
	for _, title := range slices.Sorted(maps.Keys(s.MCP)) {
		t.Add(render.Cells(title, plain.Number(s.MCP[title]))...)
	}
	return []render.Block{render.Heading("MCP servers"), t}
}
