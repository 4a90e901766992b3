package suite

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/theory/jsonpath"

	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// readCases reads a list of cases, or the path of a file that holds the list.
func (l *loader) readCases(v value) {
	v, ok := l.followPath(v, "a file of cases")
	if !ok {
		return
	}
	if v.IsList() && len(v.Node.Content) == 0 {
		v.Fail("there are no cases")
	}
	for _, item := range v.Items("a case") {
		l.readCase(item)
	}
}

func (l *loader) readCase(v value) {
	var c Case
	l.caseID = v.Get("id").Node.Value // read first, since the id may come after keys that need it
	v.ReadFields(fields{
		"id":          yamlfile.Into(&c.ID, readCaseID),
		"category":    yamlfile.Into(&c.Category, value.Text),
		"history":     yamlfile.Into(&c.History, l.readHistory),
		"prompt":      yamlfile.Into(&c.Prompt, l.readPrompt),
		"why":         yamlfile.Into(&c.Why, value.Text),
		"expect":      yamlfile.Into(&c.Expect, l.readExpect),
		"stubs":       yamlfile.Into(&c.Stubs, l.readStubs),
		"needs_tools": yamlfile.Into(&c.NeedsTools, l.readToolNames),
		"host_tools":  yamlfile.Into(&c.HostTools, l.readHostToolNames),
	}, "id", "prompt")
	l.caseID = ""
	if checkUnique(l.CasesAt, v, "case id", c.ID) {
		l.Suite.Cases = append(l.Suite.Cases, c)
	}
}

// readCaseID reads a case's id. The id is sent in an HTTP header, so it must be
// text that a header carries unchanged.
func readCaseID(v value) string {
	id := v.NonBlank()
	switch {
	case id != strings.TrimSpace(id) || strings.ContainsFunc(id, unicode.IsControl):
		v.Fail("the id %q is sent in a header, so it must be one line with no space at either end", id)
	case strings.HasSuffix(id, deferredSuffix):
		v.Fail("the id %q ends in %s, which marks rows of that mode; choose another", id, deferredSuffix)
	}
	return id
}

func (l *loader) readHostToolNames(v value) (names []string) {
	for _, item := range v.OneOrMore() {
		if name := item.NonBlank(); name != "" && checkGlob(item, name) {
			names = append(names, name)
			l.hostToolUses = append(l.hostToolUses, item)
		}
	}
	return names
}

func (l *loader) readExpect(v value) (e Expect) {
	keys := fields{"arguments": func(v value) {
		e.Arguments = map[string]json.RawMessage{}
		for _, entry := range v.Entries() {
			e.Arguments[l.addMention(entry, v.Name, entry.Name)] = readExpectedArguments(entry)
		}
	}}
	for _, list := range e.toolLists() {
		keys[list.key] = yamlfile.Into(list.names, l.readToolNames)
	}
	v.ReadFields(keys)
	return e
}

// metricName matches the names that can be used in --min NAME=0.9 and in a column heading.
var metricName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_.-]*$`)

func (l *loader) readChecks(v value) {
	for _, entry := range v.Entries() {
		c := Check{Name: entry.Name}
		if slices.Contains(builtinMetrics, strings.ToLower(c.Name)) {
			entry.Fail("%s is a built-in metric; give the check another name", c.Name)
		} else if !metricName.MatchString(c.Name) {
			entry.Fail("the check's name %q may hold only letters, digits, _, . and -", c.Name)
		}
		entry.Name = "the check " + c.Name
		entry.ReadFields(fields{
			"required": yamlfile.Into(&c.Required, value.Bool),
			"when":     yamlfile.Into(&c.When, l.readExpr),
			"expr":     yamlfile.Into(&c.Expr, l.readExpr),
			"refs":     yamlfile.Into(&c.Refs, l.readRefs),
			"forbid":   yamlfile.Into(&c.Forbid, l.readPatterns),
			"require":  yamlfile.Into(&c.Require, l.readPatterns),
		}, "refs or forbid or require or expr")
		l.Suite.Checks = append(l.Suite.Checks, c)
	}
}

func (l *loader) readRefs(v value) *Refs {
	r := new(Refs)
	l.refChecks = append(l.refChecks, v)
	v.ReadFields(fields{
		"tool":     func(tool value) { r.Tool = l.addMention(tool, v.Name, tool.NonBlank()) },
		"argument": func(v value) { r.Argument = readCompilable(v, "JSONPath (such as $.refs)", jsonpath.Parse) },
	}, "tool", "argument")
	return r
}

func (l *loader) readPatterns(v value) *Patterns {
	p := new(Patterns)
	v.ReadFields(fields{
		"text": yamlfile.Into(&p.Text, readRegexp),
		"arguments": func(arguments value) {
			p.Arguments = map[string]string{}
			for _, entry := range arguments.Entries() {
				p.Arguments[l.addMention(entry, v.Name, entry.Name)] = readRegexp(entry)
			}
			if arguments.IsMapping() && len(p.Arguments) == 0 && !v.Has("text") {
				arguments.Fail("%s has no pattern", v.Name)
			}
		},
	}, "text or arguments")
	return p
}
