package sweep

import (
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A Layout is an item's query and the names of the tools that it offers.
type Layout struct {
	Query string
	// Names is the tool list in order. Target and Neighbours are indexes into
	// it, and the other tools are fillers.
	Names      []string
	Target     int
	Neighbours []int
}

// Layout returns the layout of an item, which must come from [Grid.Items].
func (g *Grid) Layout(it Item) Layout {
	d := g.draw(it)
	tools, slots := d.list(it.Cell)
	names := lists.Map(tools, func(t *tool) string { return t.Name })
	return Layout{Query: d.target.query(it.Cue), Names: names, Target: slots[0], Neighbours: slots[1:]}
}

func (t *tool) query(cue string) string {
	if cue == "implied" {
		return t.QueryImplied
	}
	return t.Query
}

// Tools returns the tools that an item offers to the model. All calls share the
// bytes of the schemas, so the caller must not change them.
func (g *Grid) Tools(it Item) []catalog.Tool {
	tools, _ := g.draw(it).list(it.Cell)
	return lists.Map(tools, func(t *tool) catalog.Tool { return t.offered(it.Description) })
}

// Tool returns the catalog's tool of that name, with its full description.
func (g *Grid) Tool(name string) catalog.Tool { return g.byName[name].offered("clean") }

// offered returns the tool as the model sees it at a level of [Description].
func (t *tool) offered(description string) catalog.Tool {
	switch description {
	case "terse":
		return catalog.Tool{Name: t.Name, Description: t.family.terse, Parameters: t.schema()}
	case "bare":
		return catalog.Tool{Name: t.Name, Parameters: t.bareSchema()}
	}
	return catalog.Tool{Name: t.Name, Description: t.Description, Parameters: t.schema()}
}
