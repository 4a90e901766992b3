package suite

import (
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/weburl"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
	"github.com/tooltape/tooltape/internal/wire/schema"
)

// The functions in this file each read one kind of value. Like the methods of
// [yamlfile.Value], they record mistakes and carry on.

type (
	value  = yamlfile.Value
	fields = yamlfile.Fields
)

func readCount(v value) int {
	n, err := strconv.Atoi(v.Node.Value)
	if err != nil || n < 1 || n > MaxReps {
		v.Fail("%s must be a whole number from 1 to %d", v.Name, MaxReps)
	}
	return n
}

func readDuration(v value) time.Duration {
	d, err := time.ParseDuration(v.Node.Value)
	if err != nil || d <= 0 {
		v.Fail("%s must be a duration with a unit, such as 90s", v.Name)
	}
	return d
}

func readURL(v value) string {
	text := v.NonBlank()
	if _, ok := weburl.Parse(text); !ok && text != "" {
		v.Fail("url must be an address that starts with http:// or https://")
	}
	return text
}

// readCommand reads a command, written as one line or as a list of words.
func readCommand(v value) (words []string) {
	if v.IsScalar() {
		words, err := SplitCommand(v.Node.Value)
		if err != nil {
			v.Fail("%s: %v", v.Name, err)
		}
		return words
	}
	for _, word := range v.OneOrMore() {
		words = append(words, word.Text())
	}
	if v.IsList() && len(words) == 0 {
		v.Fail("%s is empty", v.Name)
	}
	return words
}

// checkGlob reports whether name is a valid glob, and records a problem at v if not.
func checkGlob(v value, name string) bool {
	_, err := path.Match(hideSlashes(name), "")
	if err != nil {
		v.Fail("%q is not a valid glob; the wildcards are *, ? and [a-z]", name)
	}
	return err == nil
}

// readCompilable returns the text of v after checking that it compiles.
// The kind, such as "expression", is for the message.
func readCompilable[T any](v value, kind string, compile func(string) (T, error)) string {
	text := v.NonBlank()
	if text == "" {
		return ""
	}
	if _, err := compile(text); err != nil {
		v.Fail("%s is not a valid %s: %v", v.Name, kind, err)
	}
	return text
}

func readRegexp(v value) string { return readCompilable(v, "regular expression", compilePattern) }

// readSchema returns v as JSON after checking that it compiles as a JSON Schema.
func readSchema(v value, compile func(json.RawMessage) (*jsonschema.Schema, error)) json.RawMessage {
	if !v.Expect(yaml.MappingNode, "a JSON Schema") {
		return nil
	}
	data := v.JSON()
	if data == nil {
		return nil
	}
	if _, err := compile(data); err != nil {
		v.Fail("%s is not a valid JSON Schema: %v", v.Name, err)
	}
	return data
}

// readExpectedArguments reads the schema that a call's arguments must match.
// It rejects unknown keywords. JSON Schema ignores them, so a typo in a keyword
// would give an expectation that every call passes.
func readExpectedArguments(v value) json.RawMessage {
	data := readSchema(v, CompileSchema)
	schema.Walk(data, schema.Visitor{Keyword: func(keyword *schema.Node) bool {
		if slices.Contains(schema.Keywords, keyword.Key) {
			return true
		}
		hint := didYouMean(keyword.Key, schema.Keywords)
		if hint == "" {
			hint = "; to expect a value, write {required: [NAME], properties: {NAME: {const: VALUE}}}"
		}
		sourceOf(keyword, v).Fail("%q is not a JSON Schema keyword%s", keyword.Key, hint)
		return false
	}})
	return data
}

// sourceOf returns the YAML value that a node of a schema was converted from,
// given the YAML value of the whole schema.
func sourceOf(n *schema.Node, root value) value {
	if n.Parent == nil {
		return root
	}
	parent := sourceOf(n.Parent, root)
	if parent.IsList() {
		return parent.Item(n.Index, parent.Name)
	}
	return parent.Entry(n.Index)
}
