package suite

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/theory/jsonpath"
	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

func (l *loader) cases(v value) {
	if v.node.Kind == yaml.ScalarNode {
		path := l.beside(v)
		node, err := read(path)
		if err != nil {
			v.fail("cases: %v", err)
			return
		}
		v = l.top(path, node, "a file of cases")
	}
	if v.node.Kind == yaml.SequenceNode && len(v.node.Content) == 0 {
		v.fail("there are no cases")
	}
	for _, item := range v.items("a case") {
		l.oneCase(item)
	}
}

func (l *loader) oneCase(v value) {
	var c Case
	if id := yamlfile.Get(v.node, "id"); id != nil {
		l.caseID = id.Value
	}
	v.read(fields{
		"id":          into(&c.ID, caseID),
		"category":    into(&c.Category, value.text),
		"prompt":      into(&c.Prompt, l.prompt),
		"why":         into(&c.Why, value.text),
		"expect":      into(&c.Expect, l.expect),
		"stubs":       into(&c.Stubs, l.stubs),
		"needs_tools": into(&c.NeedsTools, l.names),
		"host_tools": func(v value) {
			for _, item := range v.several() {
				if name := item.filled(); name != "" && item.isGlob(name) {
					c.HostTools, l.hostToolUses = append(c.HostTools, name), append(l.hostToolUses, item)
				}
			}
		},
	}, "id", "prompt")
	l.caseID = ""
	if claim(l.CasesAt, v, "case id", c.ID) {
		l.Suite.Cases = append(l.Suite.Cases, c)
	}
}

// caseID reads an id, which must come back unchanged from a header.
func caseID(v value) string {
	id := v.filled()
	switch {
	case id != strings.TrimSpace(id) || strings.ContainsFunc(id, unicode.IsControl):
		v.fail("the id %q is sent in a header, so it must be one line with no space at either end", id)
	case strings.HasSuffix(id, deferredSuffix):
		v.fail("the id %q ends in %s, which marks rows of that mode; choose another", id, deferredSuffix)
	}
	return id
}

func (l *loader) expect(v value) (e Expect) {
	v.read(fields{
		"first":    into(&e.First, l.names),
		"must":     into(&e.Must, l.names),
		"any_of":   into(&e.AnyOf, l.names),
		"must_not": into(&e.MustNot, l.names),
		"arguments": func(v value) {
			e.Arguments = map[string]json.RawMessage{}
			for _, entry := range v.entries() {
				e.Arguments[l.mention(entry, v.key, entry.key)] = entry.schema(CompileSchema)
				entry.onlyKeywords()
			}
		},
	})
	return e
}

func (v value) schema(compile func(json.RawMessage) (*jsonschema.Schema, error)) json.RawMessage {
	if !v.is(yaml.MappingNode, "a JSON Schema") {
		return nil
	}
	schema := v.json()
	if schema == nil {
		return nil
	}
	if _, err := compile(schema); err != nil {
		v.fail("%s is not a valid JSON Schema: %v", v.key, err)
	}
	return schema
}

// The keywords of JSON Schema, by what they hold.
var (
	oneSchema = strings.Fields(`additionalItems additionalProperties allOf anyOf contains contentSchema else if items not
		oneOf prefixItems propertyNames then unevaluatedItems unevaluatedProperties`)
	namedSchemas = strings.Fields(`$defs definitions dependencies dependentSchemas patternProperties properties`)
	keywords     = slices.Concat(oneSchema, namedSchemas, strings.Fields(`$anchor $comment $dynamicAnchor $dynamicRef $id
		$recursiveAnchor $recursiveRef $ref $schema const contentEncoding contentMediaType default dependentRequired
		deprecated description enum examples exclusiveMaximum exclusiveMinimum format maxContains maxItems maxLength
		maxProperties maximum minContains minItems minLength minProperties minimum multipleOf pattern readOnly required
		title type uniqueItems writeOnly`))
)

// onlyKeywords refuses keys that JSON Schema would ignore, because a slip in
// one gives an expectation that every call meets.
func (v value) onlyKeywords() {
	if v.node.Kind == yaml.SequenceNode {
		for _, item := range v.items(v.key) {
			item.onlyKeywords()
		}
	}
	if v.node.Kind != yaml.MappingNode {
		return
	}
	for _, entry := range v.entries() {
		switch {
		case slices.Contains(oneSchema, entry.key):
			entry.onlyKeywords()
		case slices.Contains(namedSchemas, entry.key) && entry.node.Kind == yaml.MappingNode:
			for _, named := range entry.entries() {
				named.onlyKeywords()
			}
		case !slices.Contains(keywords, entry.key):
			hint := suggest(entry.key, keywords)
			if hint == "" {
				hint = "; to expect a value, write {required: [NAME], properties: {NAME: {const: VALUE}}}"
			}
			entry.fail("%q is not a JSON Schema keyword%s", entry.key, hint)
		}
	}
}

// metricName fits in --min NAME=0.9 and in a column's heading.
var metricName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_.-]*$`)

func (l *loader) checks(v value) {
	for _, entry := range v.entries() {
		c := Check{Name: entry.key}
		if slices.Contains(builtinMetrics, strings.ToLower(c.Name)) {
			entry.fail("%s is a built-in metric; give the check another name", c.Name)
		} else if !metricName.MatchString(c.Name) {
			entry.fail("the check's name %q may hold only letters, digits, _, . and -", c.Name)
		}
		entry.key = "the check " + c.Name
		entry.read(fields{
			"required": into(&c.Required, value.flag),
			"when":     into(&c.When, l.expr),
			"expr":     into(&c.Expr, l.expr),
			"refs":     into(&c.Refs, l.refs),
			"forbid":   into(&c.Forbid, l.patterns),
			"require":  into(&c.Require, l.patterns),
		}, "refs or forbid or require or expr")
		l.Suite.Checks = append(l.Suite.Checks, c)
	}
}

func (l *loader) refs(v value) *Refs {
	r := new(Refs)
	l.refChecks = append(l.refChecks, v)
	v.read(fields{
		"tool":     func(tool value) { r.Tool = l.mention(tool, v.key, tool.filled()) },
		"argument": func(v value) { r.Argument = compiled(v, "JSONPath (such as $.refs)", jsonpath.Parse) },
	}, "tool", "argument")
	return r
}

func (l *loader) patterns(v value) *Patterns {
	p := new(Patterns)
	v.read(fields{
		"text": into(&p.Text, value.pattern),
		"arguments": func(arguments value) {
			p.Arguments = map[string]string{}
			for _, entry := range arguments.entries() {
				p.Arguments[l.mention(entry, v.key, entry.key)] = entry.pattern()
			}
			if arguments.node.Kind == yaml.MappingNode && len(p.Arguments) == 0 && !v.has("text") {
				arguments.fail("%s has no pattern", v.key)
			}
		},
	}, "text or arguments")
	return p
}
