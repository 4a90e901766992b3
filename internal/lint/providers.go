package lint

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// Providers lists the values of [Options.Providers].
var Providers = providers.WithLimits()

// A toolLinter applies the rules for tool definitions.
type toolLinter struct {
	findings
	providers []*providers.Provider
}

func newToolLinter(o Options) *toolLinter {
	l := new(toolLinter)
	for _, name := range Providers {
		if len(o.Providers) == 0 || slices.Contains(o.Providers, name) {
			l.providers = append(l.providers, providers.Named(name))
		}
	}
	return l
}

// reject notes one error for all the providers that refuse, if any does.
func (l *toolLinter) reject(rule string, at Position, refuses func(*providers.Provider) bool, what string, args ...any) {
	var names []string
	for _, p := range l.providers {
		if refuses(p) {
			names = append(names, p.Title)
		}
	}
	if len(names) == 1 {
		l.add(rule, Error, at, names[0]+" rejects "+what, args...)
	} else if len(names) > 1 {
		l.add(rule, Error, at, plain.List(names, "and")+" reject "+what, args...)
	}
}

func everyone(*providers.Provider) bool { return true }

func needsItems(p *providers.Provider) bool { return p.Limits.NeedsItems }

// rejectName is reject with the form that the first of them wants.
func (l *toolLinter) rejectName(rule string, at Position, name string, formOf func(*providers.Provider) providers.NameRule, what string) {
	refuses := func(p *providers.Provider) bool { return formOf(p).Rejects(name) }
	if i := slices.IndexFunc(l.providers, refuses); i >= 0 {
		l.reject(rule, at, refuses, "the %s %s; use %s", what, withhold.Text(name), formOf(l.providers[i]).Description)
	}
}

// count checks the length of one request's list.
func (l *toolLinter) count(n int, at Position) {
	for _, p := range l.providers {
		if p.Limits.MaxTools > 0 && n > p.Limits.MaxTools {
			api := p.Title
			if p.Name == "openai" {
				api += "'s Chat Completions"
			}
			l.add(ruleToolCount, Error, at, "%s rejects more than %d tools in a request, and there are %d", api, p.Limits.MaxTools, n)
		}
	}
}

// definition checks what a provider would reject in one tool.
func (l *toolLinter) definition(tool catalog.Tool, at Position) {
	l.rejectName(ruleToolName, at, tool.Name, func(p *providers.Provider) providers.NameRule { return p.Limits.ToolName }, "name")
	if tool.Parameters == nil {
		return
	}
	root := gjson.ParseBytes(tool.Parameters)
	if typeName(root.Get("type")) != "object" {
		l.reject(ruleSchemaRoot, at, everyone, `a schema whose top does not have "type": "object"`)
	}
	for keyword := range root.ForEach {
		l.reject(ruleSchemaRoot, at, func(p *providers.Provider) bool { return slices.Contains(p.Limits.BannedAtRoot, keyword.Str) },
			"%s at the top of a schema; move it into a property", keyword.Str)
	}
	for name := range members(root.Get("properties")) {
		l.rejectName(rulePropertyName, at, name, func(p *providers.Provider) providers.NameRule { return p.Limits.PropertyName }, "parameter name")
	}
	if root.IsObject() {
		l.schema(root, at, 0)
	}
}
