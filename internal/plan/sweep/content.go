package sweep

import (
	"crypto/sha256"
	"fmt"
)

// ContentHash returns a hash of all the catalog's text in an item's request.
func (g *Grid) ContentHash(it Item) []byte {
	h := sha256.New()
	add := func(text string) { fmt.Fprintf(h, "%d:%s", len(text), text) }
	add(g.Layout(it).Query)
	for _, t := range g.Tools(it) {
		add(t.Name)
		add(t.Description)
		add(string(t.Parameters))
	}
	for _, m := range g.History(it) {
		add(m.User)
		for _, call := range m.Calls {
			add(string(call.Arguments))
		}
	}
	return h.Sum(nil)
}
