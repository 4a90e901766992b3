package yamlfile

import (
	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// An extent measures a value with its aliases written out.
type extent struct{ values, bytes, depth int }

// A resolver replaces aliases with the nodes that they name. Those nodes are
// shared and measured once, so a file cannot make it do more than linear work.
type resolver struct {
	problems *Problems
	anchored map[*yaml.Node]extent
	limit    extent
	seen     extent // of the whole document so far
	stopped  bool
}

func resolve(root *yaml.Node, limit extent, p *Problems) *yaml.Node {
	r := resolver{problems: p, limit: limit, anchored: map[*yaml.Node]extent{}}
	root, _ = r.visit(root, 1)
	return root
}

// visit returns the node that n stands for, and how deeply that nests.
func (r *resolver) visit(n *yaml.Node, level int) (*yaml.Node, int) {
	if n.Kind == yaml.AliasNode {
		e, finished := r.anchored[n.Alias]
		if !finished {
			r.stop(n, "this alias is inside the value that it names")
		}
		r.count(n, e, level)
		return n.Alias, e.depth
	}
	before, depth := r.seen, 0
	r.count(n, extent{1, len(n.Value), 1}, level)
	for i := 0; i < len(n.Content) && !r.stopped; i++ {
		child, below := r.visit(n.Content[i], level+1)
		n.Content[i], depth = child, max(depth, below)
	}
	if n.Kind == yaml.MappingNode && !r.stopped {
		r.merge(n)
	}
	if n.Anchor != "" {
		r.anchored[n] = extent{r.seen.values - before.values, r.seen.bytes - before.bytes, depth + 1}
	}
	return n, depth + 1
}

func (r *resolver) count(n *yaml.Node, e extent, level int) {
	r.seen.values += e.values
	r.seen.bytes += e.bytes
	switch {
	case level-1+e.depth > r.limit.depth:
		r.stop(n, tooDeep, r.limit.depth)
	case r.seen.values > r.limit.values:
		r.stop(n, tooMany, plain.Number(r.limit.values))
	case r.seen.bytes > r.limit.bytes:
		r.stop(n, "with its aliases written out, the file is larger than the limit of %d MiB", r.limit.bytes>>20)
	}
}

const (
	tooDeep = "values nest deeper than the limit of %d"
	tooMany = "the file has more than the limit of %s values, counting what aliases repeat"
)

func (r *resolver) stop(n *yaml.Node, format string, args ...any) {
	if !r.stopped {
		r.problems.Add(n.Line, format, args...)
	}
	r.stopped = true
}

// merge checks a mapping's keys, and puts in place of << the entries that it
// brings and that the mapping does not have.
func (r *resolver) merge(n *yaml.Node) {
	lines := make(map[string]int, len(n.Content)/2)
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if first, repeated := lines[key.Value]; key.Kind != yaml.ScalarNode {
			r.problems.Add(key.Line, "a key must be text; put quotes around a value that starts with {{")
		} else if repeated {
			r.problems.Add(key.Line, "duplicate key %s, first set on line %d", withhold.Text(key.Value), first)
		} else {
			lines[key.Value] = key.Line
		}
	}
	if _, merges := lines["<<"]; !merges {
		return
	}
	var content []*yaml.Node
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		if key.ShortTag() != "!!merge" {
			content = append(content, key, value)
			continue
		}
		sources := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			sources = value.Content
		}
		for _, source := range sources {
			if source.Kind != yaml.MappingNode {
				r.problems.Add(key.Line, "<< takes a mapping or a list of mappings")
				continue
			}
			for j := 0; j < len(source.Content); j += 2 {
				if _, set := lines[source.Content[j].Value]; !set {
					lines[source.Content[j].Value] = key.Line
					content = append(content, source.Content[j:j+2]...)
				}
			}
		}
	}
	n.Content = content
}
