package lint

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/tfidf"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/withhold"
	"github.com/tooltape/tooltape/internal/wire/schema"
)

// checkDefinitions finds the entries of $defs that the parameters never reach.
func (l *toolLinter) checkDefinitions(tool catalog.Tool, at Position) {
	names, tokens := unusedDefinitions(tool.Parameters)
	if len(names) == 0 {
		return
	}
	// The fix is to remove the definition, so other warnings about it would be noise.
	l.findings = slices.DeleteFunc(l.findings, func(f Finding) bool {
		steps := strings.Split(f.Position.Path, ".")
		isInUnused := len(steps) > 1 && holdsDefinitions(steps[0]) && slices.Contains(names, steps[1])
		return isInUnused && f.Severity == Warning && f.Position.Tool == at.Tool && f.Position.Server == at.Server
	})
	l.add(ruleUnusedDefs, Warning, at, "nothing uses %s under $defs, which cost about %s in every request; remove %s",
		plain.Count(len(names), "definition"), plain.Count(tokens, "token"), withhold.Text(plain.ShortList(names)))
}

// unusedDefinitions returns the names of the unused definitions, and their cost.
func unusedDefinitions(parameters []byte) (names []string, tokens int) {
	type definition struct{ name, pointer, text string }
	var definitions []definition
	unused := map[string]string{} // each definition's text, by its JSON Pointer
	escape := strings.NewReplacer("~", "~0", "/", "~1").Replace
	for keyword, group := range gjson.ParseBytes(parameters).ForEach {
		if !holdsDefinitions(keyword.Str) || !group.IsObject() {
			continue
		}
		for name, value := range group.ForEach {
			d := definition{name.Str, keyword.Str + "/" + escape(name.Str), value.Get("@ugly").Raw}
			definitions = append(definitions, d)
			unused[d.pointer] = d.text
		}
	}
	if len(definitions) == 0 {
		return nil, 0
	}

	for waiting := references(parameters); len(waiting) > 0; waiting = waiting[1:] {
		steps := strings.Split(waiting[0], "/")
		if waiting[0] != "#" && (steps[0] != "#" || len(steps) < 3) {
			return nil, 0 // a reference by anchor or by $id could mean any definition
		}
		pointer := strings.Join(steps[1:min(3, len(steps))], "/")
		if text, isUnused := unused[pointer]; isUnused {
			delete(unused, pointer)
			waiting = append(waiting, references([]byte(text))...)
		}
	}

	size := 0
	for _, d := range definitions {
		if _, isUnused := unused[d.pointer]; isUnused {
			names = append(names, d.name)
			size += len(`"":,`) + len(d.name) + len(d.text)
		}
	}
	return names, size / bytesPerToken
}

func holdsDefinitions(keyword string) bool { return keyword == "$defs" || keyword == "definitions" }

// references returns the target of each $ref in a schema, outside its own definitions.
func references(text []byte) (targets []string) {
	schema.Walk(text, schema.Visitor{Keyword: func(n *schema.Node) bool {
		if n.Key == "$ref" || n.Key == "$dynamicRef" {
			target, _ := url.PathUnescape(n.Value.Str) // a bad escape gives "", which reads as unknown
			targets = append(targets, target)
		}
		isAtRoot := n.Parent.Parent == nil
		return !isAtRoot || !holdsDefinitions(n.Key)
	}})
	return targets
}

// checkParameters finds the parameters that nothing explains. A list of choices
// explains a parameter, and so does a mention in the tool's description.
func (l *toolLinter) checkParameters(tool catalog.Tool, at Position) {
	inDescription := tfidf.Terms(tool.Description)
	notMentioned := func(term string) bool { return !slices.Contains(inDescription, term) }
	var names []string
	for name, property := range properties(gjson.ParseBytes(tool.Parameters)).ForEach {
		if !explainsItself(property) && slices.ContainsFunc(tfidf.Terms(name.Str), notMentioned) {
			names = append(names, name.Str)
		}
	}
	if len(names) > 0 {
		l.add(ruleUndescribedParameter, Warning, at, "nothing says what to pass as %s; give each a description", withhold.Text(plain.ShortList(names)))
	}
}

// explainsItself reports whether a property, or a schema inside it, has a
// description or a list of choices. A reference is taken to have one.
func explainsItself(property gjson.Result) (explained bool) {
	schema.Walk([]byte(property.Raw), schema.Visitor{Keyword: func(n *schema.Node) bool {
		hasValue := strings.TrimSpace(n.Value.String()) != ""
		explained = explained || hasValue && slices.Contains([]string{"description", "enum", "const", "$ref"}, n.Key)
		return !explained
	}})
	return explained
}
