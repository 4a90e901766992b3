package schema

import (
	"strconv"

	"github.com/tidwall/gjson"
)

// Find returns the node that a list of keys and indexes leads to.
func Find(schema []byte, steps []string) *Node {
	n := &Node{Value: gjson.ParseBytes(schema)}
	for _, step := range steps {
		child := &Node{Value: n.Value.Get(gjson.Escape(step)), Parent: n}
		if n.Value.IsArray() {
			child.Index, _ = strconv.Atoi(step) // any other step finds no value
		} else {
			child.Key = step
		}
		n = child
	}
	return n
}
