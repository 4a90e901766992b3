package yamlfile

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// A size measures a value as if each alias in it were a full copy.
type size struct{ values, bytes, depth int }

const tooManyValues = "the file has more than the limit of %s values, counting what aliases repeat"

// A resolver replaces each alias with the node that it refers to, and checks the
// size limits. Nodes are shared and not copied, and each is measured once, so
// the work is linear even for a file whose aliases expand exponentially.
type resolver struct {
	*parser
	anchorSizes map[*yaml.Node]size // of the anchored nodes that have been fully visited
	total       size                // of everything visited so far
	stopped     bool
}

func (p *parser) resolve(root *yaml.Node) *yaml.Node {
	r := resolver{parser: p, anchorSizes: map[*yaml.Node]size{}}
	root, _ = r.visit(root, 1)
	return root
}

// visit resolves n, which is at the given nesting level of the document.
// It returns the node to use in place of n, and that node's own depth.
func (r *resolver) visit(n *yaml.Node, level int) (*yaml.Node, int) {
	if n.Kind == yaml.AliasNode {
		aliased, visited := r.anchorSizes[n.Alias]
		if !visited {
			r.stop(n, "this alias is inside the value that it names")
		}
		r.count(n, aliased, level)
		return n.Alias, aliased.depth
	}
	before, depth := r.total, 1
	r.count(n, size{values: 1, bytes: len(n.Value), depth: 1}, level)
	for i := 0; i < len(n.Content) && !r.stopped; i++ {
		child, childDepth := r.visit(n.Content[i], level+1)
		n.Content[i] = child
		depth = max(depth, 1+childDepth)
	}
	if n.Kind == yaml.MappingNode && !r.stopped {
		r.expandMergeKey(n, r.checkKeys(n))
	}
	if n.Anchor != "" {
		r.anchorSizes[n] = size{r.total.values - before.values, r.total.bytes - before.bytes, depth}
	}
	return n, depth
}

// count adds the size of n to the total, and stops if that exceeds a limit.
func (r *resolver) count(n *yaml.Node, s size, level int) {
	r.total.values += s.values
	r.total.bytes += s.bytes
	switch {
	case level-1+s.depth > r.limit.depth:
		r.stop(n, "values nest deeper than the limit of %d", r.limit.depth)
	case r.total.values > r.limit.values:
		r.stop(n, tooManyValues, plain.Number(r.limit.values))
	case r.total.bytes > r.limit.bytes:
		r.stop(n, "with its aliases written out, the file is larger than the limit of %d MiB", r.limit.bytes>>20)
	}
}

// stop ends the walk. Only the first reason is recorded.
func (r *resolver) stop(n *yaml.Node, format string, args ...any) {
	if !r.stopped {
		r.fail(n.Line, format, args...)
	}
	r.stopped = true
}

// checkKeys checks that a mapping's keys are text and unique, and returns the line of each.
func (r *resolver) checkKeys(mapping *yaml.Node) map[string]int {
	keyLines := make(map[string]int, len(mapping.Content)/2)
	for entry := range slices.Chunk(mapping.Content, 2) {
		key := entry[0]
		firstLine, repeated := keyLines[key.Value]
		switch {
		case key.Kind != yaml.ScalarNode:
			r.fail(key.Line, "a key must be text; put quotes around a value that starts with {{")
		case repeated:
			r.fail(key.Line, "duplicate key %s, first set on line %d", withhold.Text(key.Value), firstLine)
		default:
			keyLines[key.Value] = key.Line
		}
	}
	return keyLines
}

// expandMergeKey replaces YAML's << key with the entries of the mappings that it
// refers to. A key that the mapping already has keeps its own value.
func (r *resolver) expandMergeKey(mapping *yaml.Node, keyLines map[string]int) {
	if _, found := keyLines["<<"]; !found {
		return
	}
	var content []*yaml.Node
	for entry := range slices.Chunk(mapping.Content, 2) {
		key, value := entry[0], entry[1]
		if key.ShortTag() != "!!merge" {
			content = append(content, entry...)
			continue
		}
		sources := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			sources = value.Content
		}
		for _, source := range sources {
			if source.Kind != yaml.MappingNode {
				r.fail(key.Line, "<< takes a mapping or a list of mappings")
				continue
			}
			for merged := range slices.Chunk(source.Content, 2) {
				if _, taken := keyLines[merged[0].Value]; !taken {
					keyLines[merged[0].Value] = key.Line
					content = append(content, merged...)
				}
			}
		}
	}
	mapping.Content = content
}
