package sweep

import "slices"

// Family identifies the family of a tool in the catalog. It returns the name of
// the family's first target, which does not depend on the family's id or on --limit.
func (g *Grid) Family(name string) string {
	tools := g.byName[name].family.tools
	return slices.MinFunc(tools, func(a, b *tool) int { return a.rank - b.rank }).Name
}
