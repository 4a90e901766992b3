package sweep

import (
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// AllTools returns every tool of the catalog, with its full description.
func (g *Grid) AllTools() []catalog.Tool {
	return lists.Map(g.targets, func(t *tool) catalog.Tool { return g.Tool(t.Name) })
}
