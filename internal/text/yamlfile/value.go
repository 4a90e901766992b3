package yamlfile

import (
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A Value is a node of a parsed file that a loader is reading.
//
// Its methods return no errors. When the node is not what the method expects,
// the method records a problem and returns a zero result. The loader carries on,
// and so finds every mistake in one pass.
type Value struct {
	Node *yaml.Node
	// Name is how messages refer to the value: its key, or a phrase such as "a case".
	Name string
	At   Position

	problems *Problems
}

// Root returns the top-level value of the file at path. It and all the values
// inside it record their mistakes in problems.
func Root(path string, node *yaml.Node, name string, problems *Problems) Value {
	return Value{node, name, Position{path, node.Line}, problems}
}

func (v Value) child(node *yaml.Node, name string, line int) Value {
	return Value{node, name, Position{v.At.Path, line}, v.problems}
}

// Fail records a problem at v's position. The arguments are as for [Problems.Add].
func (v Value) Fail(format string, args ...any) { v.problems.Add(v.At, format, args...) }

// IsNull reports whether v is null or missing.
func (v Value) IsNull() bool { return IsNull(v.Node) }

// IsScalar reports whether v is a single value, as opposed to a list or a mapping.
func (v Value) IsScalar() bool { return v.Node.Kind == yaml.ScalarNode }

// IsList reports whether v is a list.
func (v Value) IsList() bool { return v.Node.Kind == yaml.SequenceNode }

// IsMapping reports whether v is a mapping.
func (v Value) IsMapping() bool { return v.Node.Kind == yaml.MappingNode }

// Expect reports whether v is of the given kind, and records a problem if it is
// not. The message uses the description of that kind, such as "a list".
func (v Value) Expect(kind yaml.Kind, description string) bool {
	if v.Node.Kind == kind && !v.IsNull() {
		return true
	}
	found := "text"
	switch {
	case v.IsNull():
		found = "empty"
	case v.IsMapping():
		found = "a mapping"
	case v.IsList():
		found = "a list"
	}
	if kind == yaml.ScalarNode && v.Node.Style&yaml.FlowStyle != 0 {
		found += "; put quotes around text that starts with [ or {"
	}
	v.Fail("%s must be %s, not %s", v.Name, description, found)
	return false
}

// missing stands in for the value of a key that a mapping does not have.
var missing = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}

// Get returns the value of the first of the keys that the mapping v has.
// If it has none of them, the result is null and has v's position.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		if node := Get(v.Node, key); node != nil {
			return v.child(node, key, node.Line)
		}
	}
	return v.child(missing, keys[0], v.At.Line)
}

// Has reports whether the mapping v has the key, with a value that is not null.
func (v Value) Has(key string) bool { return !IsNull(Get(v.Node, key)) }

// Entry returns the ith entry of the mapping v. Its Name is its key.
func (v Value) Entry(i int) Value {
	key, value := v.Node.Content[2*i], v.Node.Content[2*i+1]
	return v.child(value, key.Value, key.Line)
}

// Entries returns all the entries of v, which must be a mapping.
func (v Value) Entries() []Value {
	if !v.Expect(yaml.MappingNode, "a mapping") {
		return nil
	}
	entries := make([]Value, len(v.Node.Content)/2)
	for i := range entries {
		entries[i] = v.Entry(i)
	}
	return entries
}

// Item returns the ith item of the list v. Messages refer to it by name.
func (v Value) Item(i int, name string) Value {
	node := v.Node.Content[i]
	return v.child(node, name, node.Line)
}

// Items returns all the items of v, which must be a list.
func (v Value) Items(name string) []Value {
	if !v.Expect(yaml.SequenceNode, "a list") {
		return nil
	}
	items := make([]Value, len(v.Node.Content))
	for i := range items {
		items[i] = v.Item(i, name)
	}
	return items
}

// OneOrMore returns the items of a list, or v itself if it is a single value.
// It lets users write "must: search" for "must: [search]".
func (v Value) OneOrMore() []Value {
	if v.IsScalar() {
		return []Value{v}
	}
	return v.Items("an item of " + v.Name)
}

// Text returns the text of v, which must be a single value.
func (v Value) Text() string {
	if !v.Expect(yaml.ScalarNode, "text") {
		return ""
	}
	return v.Node.Value
}

// NonBlank is like Text, but the text must contain more than white space.
func (v Value) NonBlank() string {
	if !v.Expect(yaml.ScalarNode, "text") {
		return ""
	}
	if strings.TrimSpace(v.Node.Value) == "" {
		v.Fail("%s is blank", v.Name)
		return ""
	}
	return v.Node.Value
}

// Bool returns v, which must be true or false.
func (v Value) Bool() bool {
	var b bool
	if v.Node.Decode(&b) != nil {
		v.Fail("%s must be true or false", v.Name)
	}
	return b
}

// JSON returns v as compact JSON.
func (v Value) JSON() json.RawMessage {
	data, err := JSON(v.Node)
	if err != nil {
		v.Fail("%s: %v", v.Name, err)
	}
	return data
}

// AtMostOne records a problem if the mapping v has more than one of the keys.
func (v Value) AtMostOne(keys ...string) {
	given := slices.DeleteFunc(keys, func(key string) bool { return !v.Has(key) })
	if len(given) > 1 {
		v.Fail("%s has %s; keep only one", v.Name, strings.Join(given, " and "))
	}
}
