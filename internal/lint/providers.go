package lint

import (
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// Providers lists the values of [Options.Providers].
var Providers = []string{"openai", "anthropic", "gemini"}

// A provider is what one API demands of tool definitions.
type provider struct {
	id, name     string
	toolName     form
	propertyName form
	maxTools     int      // in a request; 0 if no limit is known
	notAtRoot    []string // keywords that the top of a schema may not have
	needsItems   bool     // on every array
}

// A form is a rule for names, and the same in words.
type form struct {
	pattern *regexp.Regexp
	words   string
}

func (f form) refuses(name string) bool { return f.pattern != nil && !f.pattern.MatchString(name) }

var providers = []provider{{
	id: "openai", name: "OpenAI",
	toolName:   form{regexp.MustCompile(`^[\w-]{1,64}$`), "1 to 64 ASCII letters, digits, _ or -"},
	maxTools:   128,
	notAtRoot:  []string{"oneOf", "anyOf", "allOf", "enum", "not"},
	needsItems: true,
}, {
	id: "anthropic", name: "Anthropic",
	toolName:     form{regexp.MustCompile(`^[\w-]{1,128}$`), "1 to 128 ASCII letters, digits, _ or -"},
	propertyName: form{regexp.MustCompile(`^[\w.-]{1,64}$`), "1 to 64 ASCII letters, digits, _, . or -"},
	notAtRoot:    []string{"oneOf", "anyOf", "allOf"},
}, {
	id: "gemini", name: "Gemini",
	toolName:     form{regexp.MustCompile(`^[A-Za-z_][\w.:-]{0,127}$`), "an ASCII letter or _, then up to 127 of those, digits, ., : or -"},
	propertyName: form{regexp.MustCompile(`^[A-Za-z_]\w{0,63}$`), "an ASCII letter or _, then up to 63 of those or digits"},
	maxTools:     512,
	needsItems:   true,
}}

// A toolLinter applies the rules for tool definitions.
type toolLinter struct {
	findings
	providers []provider
}

func newToolLinter(o Options) *toolLinter {
	return &toolLinter{providers: slices.DeleteFunc(slices.Clone(providers), func(p provider) bool {
		return len(o.Providers) > 0 && !slices.Contains(o.Providers, p.id)
	})}
}

// reject notes one error for all the providers that refuse, if any does.
func (l *toolLinter) reject(rule string, at Position, refuses func(provider) bool, what string, args ...any) {
	var names []string
	for _, p := range l.providers {
		if refuses(p) {
			names = append(names, p.name)
		}
	}
	if len(names) == 1 {
		l.add(rule, Error, at, names[0]+" rejects "+what, args...)
	} else if len(names) > 1 {
		l.add(rule, Error, at, plain.List(names, "and")+" reject "+what, args...)
	}
}

func everyone(provider) bool { return true }

// rejectName is reject with the form that the first of them wants.
func (l *toolLinter) rejectName(rule string, at Position, name string, formOf func(provider) form, what string) {
	refuses := func(p provider) bool { return formOf(p).refuses(name) }
	if i := slices.IndexFunc(l.providers, refuses); i >= 0 {
		l.reject(rule, at, refuses, "the %s %s; use %s", what, withhold.Text(name), formOf(l.providers[i]).words)
	}
}

// count checks the length of one request's list.
func (l *toolLinter) count(n int, at Position) {
	for _, p := range l.providers {
		if p.maxTools > 0 && n > p.maxTools {
			api := p.name
			if p.id == "openai" {
				api += "'s Chat Completions"
			}
			l.add(ruleToolCount, Error, at, "%s rejects more than %d tools in a request, and there are %d", api, p.maxTools, n)
		}
	}
}

// definition checks what a provider would reject in one tool.
func (l *toolLinter) definition(tool catalog.Tool, at Position) {
	l.rejectName(ruleToolName, at, tool.Name, func(p provider) form { return p.toolName }, "name")
	if tool.Parameters == nil {
		return
	}
	root := gjson.ParseBytes(tool.Parameters)
	if typeName(root.Get("type")) != "object" {
		l.reject(ruleSchemaRoot, at, everyone, `a schema whose top does not have "type": "object"`)
	}
	for keyword := range root.ForEach {
		l.reject(ruleSchemaRoot, at, func(p provider) bool { return slices.Contains(p.notAtRoot, keyword.Str) },
			"%s at the top of a schema; move it into a property", keyword.Str)
	}
	for name := range members(root.Get("properties")) {
		l.rejectName(rulePropertyName, at, name, func(p provider) form { return p.propertyName }, "parameter name")
	}
	if root.IsObject() {
		l.schema(root, at, 0)
	}
}
