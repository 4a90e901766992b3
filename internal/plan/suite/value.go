package suite

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// A value is a place in a suite's file. Its methods note what is wrong there
// and return a zero result, so that one pass finds every mistake.
type value struct {
	node     *yaml.Node
	key      string // that the value stands under
	at       Position
	problems *Problems
}

func (v value) fail(format string, args ...any) {
	*v.problems = append(*v.problems, Problem{v.at, fmt.Sprintf(format, args...)})
}

func (v value) child(node *yaml.Node, key string, line int) value {
	return value{node, key, Position{v.at.Path, line}, v.problems}
}

func (v value) has(key string) bool { return !yamlfile.IsNull(yamlfile.Get(v.node, key)) }

// is reports whether v is of this kind, which wanted describes.
func (v value) is(kind yaml.Kind, wanted string) bool {
	if v.node.Kind == kind && !yamlfile.IsNull(v.node) {
		return true
	}
	found := "text"
	switch {
	case yamlfile.IsNull(v.node):
		found = "empty"
	case v.node.Kind == yaml.MappingNode:
		found = "a mapping"
	case v.node.Kind == yaml.SequenceNode:
		found = "a list"
	}
	if kind == yaml.ScalarNode && v.node.Style&yaml.FlowStyle != 0 {
		found += "; put quotes around text that starts with [ or {"
	}
	v.fail("%s must be %s, not %s", v.key, wanted, found)
	return false
}

// entries returns the values of a mapping whose keys the user chooses.
func (v value) entries() []value {
	var entries []value
	if v.is(yaml.MappingNode, "a mapping") {
		for pair := range slices.Chunk(v.node.Content, 2) {
			entries = append(entries, v.child(pair[1], pair[0].Value, pair[0].Line))
		}
	}
	return entries
}

// fields says what to do with each key that a mapping may have.
type fields map[string]func(value)

// into makes a field that stores what read returns.
func into[T any](target *T, read func(value) T) func(value) {
	return func(v value) { *target = read(v) }
}

// read reads a mapping with fixed keys. A key with no value is as good as
// absent. Each of required is a key, or several of which one will do: "a or b".
func (v value) read(known fields, required ...string) {
	meant := map[string]bool{}
	for _, entry := range v.entries() {
		if field, ok := known[entry.key]; !ok {
			keys := slices.Sorted(maps.Keys(known))
			if nearest := yamlfile.Nearest(entry.key, keys); nearest != "" {
				meant[nearest] = true
				entry.fail("unknown key %q in %s; did you mean %q?", entry.key, v.key, nearest)
			} else {
				entry.fail("unknown key %q in %s, whose keys are %s", entry.key, v.key, strings.Join(keys, ", "))
			}
		} else if !yamlfile.IsNull(entry.node) {
			field(entry)
		}
	}
	for _, keys := range required {
		given := slices.ContainsFunc(strings.Split(keys, " or "), func(key string) bool { return v.has(key) || meant[key] })
		if !given && v.node.Kind == yaml.MappingNode {
			v.fail("%s needs %s", v.key, strings.Replace(keys, " or ", ", ", max(0, strings.Count(keys, " or ")-1)))
		}
	}
}

// exclusive refuses a mapping that has more than one of keys.
func (v value) exclusive(keys ...string) {
	if given := slices.DeleteFunc(keys, func(key string) bool { return !v.has(key) }); len(given) > 1 {
		v.fail("%s has %s; keep one", v.key, strings.Join(given, " and "))
	}
}

// items returns the values of a list, each of which messages call what.
func (v value) items(what string) []value {
	var items []value
	if v.is(yaml.SequenceNode, "a list") {
		for _, node := range v.node.Content {
			items = append(items, v.child(node, what, node.Line))
		}
	}
	return items
}

// several is items for a list that can be written as its only member.
func (v value) several() []value {
	if v.node.Kind == yaml.ScalarNode {
		return []value{v}
	}
	return v.items("an item of " + v.key)
}

func (v value) text() string {
	if !v.is(yaml.ScalarNode, "text") {
		return ""
	}
	return v.node.Value
}

// filled is text that may not be blank.
func (v value) filled() string {
	if !v.is(yaml.ScalarNode, "text") {
		return ""
	}
	if strings.TrimSpace(v.node.Value) == "" {
		v.fail("%s is empty", v.key)
		return ""
	}
	return v.node.Value
}

func (v value) flag() bool {
	var flag bool
	if v.node.Decode(&flag) != nil {
		v.fail("%s must be true or false", v.key)
	}
	return flag
}

func (v value) count() int {
	n, err := strconv.Atoi(v.node.Value)
	if err != nil || n < 1 || n > MaxReps {
		v.fail("%s must be a whole number from 1 to %d", v.key, MaxReps)
	}
	return n
}

func (v value) json() json.RawMessage {
	data, err := yamlfile.JSON(v.node)
	if err != nil {
		v.fail("%s: %v", v.key, err)
	}
	return data
}

// isGlob reports whether name, found at v, can be matched with.
func (v value) isGlob(name string) bool {
	_, err := path.Match(hideSlashes(name), "")
	if err != nil {
		v.fail("%q is not a valid glob; the wildcards are *, ? and [a-z]", name)
	}
	return err == nil
}

// compiled returns v's text, which compile must accept as a kind of thing.
func compiled[T any](v value, kind string, compile func(string) (T, error)) string {
	text := v.filled()
	if text == "" {
		return ""
	}
	if _, err := compile(text); err != nil {
		v.fail("%s is not a valid %s: %v", v.key, kind, err)
	}
	return text
}

func (v value) pattern() string { return compiled(v, "regular expression", compilePattern) }

// command reads a list of words, or a line to split into them.
func (v value) command() []string {
	var words []string
	if v.node.Kind == yaml.ScalarNode {
		words, err := SplitCommand(v.node.Value)
		if err != nil {
			v.fail("%s: %v", v.key, err)
		}
		return words
	}
	for _, word := range v.several() {
		words = append(words, word.text())
	}
	if len(words) == 0 && v.node.Kind == yaml.SequenceNode {
		v.fail("%s is empty", v.key)
	}
	return words
}
