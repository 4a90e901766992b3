package lint

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// Providers lists the names that [Options.Providers] accepts.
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

// reject records one error that names every provider for which refuses is true,
// as in "OpenAI and Gemini reject <what>". If there is none, it records nothing.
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

func allProviders(*providers.Provider) bool { return true }

func needsItems(p *providers.Provider) bool { return p.Limits.NeedsItems }

func needsProperties(p *providers.Provider) bool { return p.Limits.NeedsProperties }

// rejectName records an error if any provider rejects a name. The message describes
// the names that the first such provider accepts.
func (l *toolLinter) rejectName(rule string, at Position, name string, ruleOf func(*providers.Provider) providers.NameRule, what string) {
	refuses := func(p *providers.Provider) bool { return ruleOf(p).Rejects(name) }
	if i := slices.IndexFunc(l.providers, refuses); i >= 0 {
		l.reject(rule, at, refuses, "the %s %s; use %s", what, withhold.Text(name), ruleOf(l.providers[i]).Description)
	}
}

// checkCount checks the number of tools in one request.
func (l *toolLinter) checkCount(n int, at Position) {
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

// checkLimits checks one tool's name and schema against the providers' limits.
func (l *toolLinter) checkLimits(tool catalog.Tool, at Position) {
	l.rejectName(ruleToolName, at, tool.Name, func(p *providers.Provider) providers.NameRule { return p.Limits.ToolName }, "name")
	if tool.Parameters == nil {
		return
	}
	root := gjson.ParseBytes(tool.Parameters)
	if typeName(root.Get("type")) != "object" {
		l.reject(ruleSchemaRoot, at, allProviders, `a schema whose top does not have "type": "object"`)
	}
	for keyword := range root.ForEach {
		l.reject(ruleSchemaRoot, at, func(p *providers.Provider) bool { return slices.Contains(p.Limits.BannedAtRoot, keyword.Str) },
			"%s at the top of a schema; move it into a property", keyword.Str)
	}
	for name := range properties(root).ForEach {
		l.rejectName(rulePropertyName, at, name.Str, func(p *providers.Provider) providers.NameRule { return p.Limits.PropertyName }, "parameter name")
	}
	if root.IsObject() {
		l.checkSchema(tool.Parameters, at)
	}
}
