package lint

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// Suite lints a suite and the tools that it offers. tools are the server's, or
// nil if the suite names none.
func Suite(f *suite.File, tools []catalog.Tool, o Options) *Report {
	r := newReport(SuiteKind, f.Path)
	l := suiteLinter{Suite: f.Suite, file: f, mentions: map[[3]string]yamlfile.Position{},
		expected: map[string]bool{}, unstubbed: map[string]bool{}}
	l.Tools = tools
	for _, m := range f.Mentions {
		l.mentions[[3]string{m.Case, m.Key, m.Name}] = m.Position
	}

	if tools == nil {
		r.note("The suite names no server, so its tool names were not checked; give the tools with --mcp.")
	} else {
		l.names()
	}
	l.slips()
	for i := range l.Cases {
		l.expectations(&l.Cases[i])
	}
	for _, tool := range tools {
		if !l.expected[tool.Name] {
			l.add(ruleUncoveredTool, Warning, l.locate(tool.Name), "no case expects this tool, so a change that hides it would pass")
		}
	}
	r.Findings = l.findings
	r.list(l.AllTools(), o, l.locate)
	return r.finish(o)
}

type suiteLinter struct {
	findings
	suite.Suite
	file     *suite.File
	mentions map[[3]string]yamlfile.Position // by case, key and name

	expected  map[string]bool // tools
	unstubbed map[string]bool // names, each reported once
}

func position(p yamlfile.Position) Position { return Position{File: p.Path, Line: p.Line} }

func (l *suiteLinter) locate(tool string) Position {
	at := position(l.file.HostToolsAt[tool])
	at.Tool = tool
	return at
}

func (l *suiteLinter) names() {
	warnings, problems := l.file.CheckNames(l.ServerToolNames())
	for _, p := range problems {
		l.add(ruleUnknownTool, Error, position(p.Position), "%s", p.Message)
	}
	for _, p := range warnings {
		l.add(ruleUnknownTool, Warning, position(p.Position), "%s", p.Message)
	}
}

// slips finds what loads but cannot be what was meant.
func (l *suiteLinter) slips() {
	for _, p := range l.file.CheckLiterals(l.ServerToolNames()) {
		l.add(ruleUnknownValue, Warning, position(p.Position), "%s", p.Message)
	}
	for _, p := range l.file.Placeholders {
		l.add(rulePlaceholder, Warning, position(p.Position), "%s", p.Message)
	}
	for _, source := range l.file.Sources {
		if source.File == "" || l.file.Server == nil { // a suite that only grades never reads it
			continue
		}
		path := suite.ResolvePath(l.file.Root, source.File)
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			l.add(ruleMissingFile, Error, position(source.Position), "append: there is no file %s; its path starts at the suite's root", path)
		}
	}
}

func (l *suiteLinter) expectations(c *suite.Case) {
	required := slices.ContainsFunc(l.Checks, func(check suite.Check) bool { return check.Required })
	if len(c.Expect.Names())+len(c.NeedsTools) == 0 && !required {
		l.add(ruleAlwaysPasses, Warning, position(l.file.CasesAt[c.ID]),
			"case %s has no expect and no check is required, so it always passes; for no call, write must_not: ['*']", c.ID)
	}
	if lacking := l.MissingNeeds(c); l.Tools != nil && len(lacking) > 0 {
		l.add(ruleUnmeetable, Warning, position(l.file.CasesAt[c.ID]),
			"case %s needs %s, which this server lacks, so it will fail", c.ID, strings.Join(lacking, " and "))
	}
	offered := l.offered(c)
	l.oneOf(c, offered, "first", c.Expect.First)
	l.oneOf(c, offered, "any_of", c.Expect.AnyOf)
	for _, name := range c.Expect.Must {
		l.oneOf(c, offered, "must", []string{name})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Expect.Arguments)) {
		if tools := l.oneOf(c, offered, "arguments", []string{name}); len(tools) == 1 {
			l.arguments(c, name, tools[0])
		}
	}
}

// offered returns the tools of a case's requests. Without the server's list,
// each name that the case expects stands for a tool.
func (l *suiteLinter) offered(c *suite.Case) []catalog.Tool {
	tools := l.Offered(suite.Row{Case: c, Mode: suite.Eager})
	for _, name := range c.Expect.Names() {
		if l.Tools == nil && !l.Has(name) {
			tools = append(tools, catalog.Tool{Name: strings.TrimPrefix(name, l.Server+"/")})
		}
	}
	return tools
}

// oneOf checks that the case can call one of names, and returns the tools that would do.
func (l *suiteLinter) oneOf(c *suite.Case, offered []catalog.Tool, key string, names []string) []catalog.Tool {
	if len(names) == 0 {
		return nil
	}
	at, wanted := position(l.mentions[[3]string{c.ID, key, names[0]}]), strings.Join(names, " or ")
	matching := slices.DeleteFunc(slices.Clone(offered), func(t catalog.Tool) bool { return !l.MatchAny(names, t.Name) })
	allowed := slices.DeleteFunc(slices.Clone(matching), func(t catalog.Tool) bool { return l.MatchAny(c.Expect.MustNot, t.Name) })
	switch {
	case len(matching) == 0 && slices.ContainsFunc(names, l.Has):
		l.add(ruleUnmeetable, Error, at, "case %s expects %s in %s but is not offered it; list it under the case's host_tools", c.ID, wanted, key)
	case len(matching) > 0 && len(allowed) == 0:
		l.add(ruleUnmeetable, Error, at, "case %s expects %s in %s but forbids it in must_not", c.ID, wanted, key)
	}
	for _, name := range names {
		l.expect(c, allowed, key, name)
	}
	return allowed
}

// expect notes the tools that a name covers, and that one of them has a stub.
func (l *suiteLinter) expect(c *suite.Case, allowed []catalog.Tool, key, name string) {
	var tools []string
	stubbed := false
	for _, tool := range allowed {
		if l.Match(name, tool.Name) {
			_, ok := l.Stub(c, tool.Name)
			tools, stubbed = append(tools, tool.Name), stubbed || ok
		}
	}
	// A glob for the whole server tests none of its tools in particular.
	if len(tools) == 1 || len(tools) < len(l.Tools) {
		for _, tool := range tools {
			l.expected[tool] = true
		}
	}
	if l.Tools != nil && len(tools) > 0 && !stubbed && !l.unstubbed[name] {
		l.unstubbed[name] = true
		l.add(ruleMissingStub, Warning, position(l.mentions[[3]string{c.ID, key, name}]),
			"%s is expected but has no stub, so the model gets an empty result", name)
	}
}

// arguments holds what a case asks of a call against what the tool declares.
func (l *suiteLinter) arguments(c *suite.Case, name string, tool catalog.Tool) {
	at := position(l.mentions[[3]string{c.ID, "arguments", name}])
	asked, schema := gjson.ParseBytes(c.Expect.Arguments[name]), gjson.ParseBytes(tool.Parameters)
	declared := maps.Collect(members(schema.Get("properties")))
	if len(declared) == 0 {
		return
	}
	severity := Warning // a model may pass what is not declared, but has no reason to
	if schema.Get("additionalProperties").Type == gjson.False {
		severity = Error
	}
	reported := map[string]bool{}
	for _, required := range asked.Get("required").Array() {
		reported[required.Str] = true
		if _, ok := declared[required.Str]; !ok {
			l.add(ruleUnmeetable, severity, at, "case %s requires the argument %q, which %s does not have", c.ID, required.Str, tool.Name)
		}
	}
	open := schema.Get("additionalProperties").IsObject() || slices.ContainsFunc(
		[]string{"patternProperties", "allOf", "anyOf", "oneOf", "$ref"}, func(keyword string) bool { return schema.Get(keyword).Exists() })
	for property, want := range members(asked.Get("properties")) {
		// A schema of false, or with not, asks that the argument be left out.
		if _, ok := declared[property]; !ok && !reported[property] && !open && want.IsObject() && !want.Get("not").Exists() {
			l.add(ruleUnmeetable, Warning, at, "case %s tests the argument %q, which %s does not have, so every call meets that test", c.ID, property, tool.Name)
		}
		values, choices := want.Get("enum").Array(), declared[property].Get("enum").Array()
		if only := want.Get("const"); only.Exists() {
			values = []gjson.Result{only}
		}
		possible := slices.ContainsFunc(values, func(value gjson.Result) bool {
			return slices.ContainsFunc(choices, func(choice gjson.Result) bool { return reflect.DeepEqual(value.Value(), choice.Value()) })
		})
		if len(values) > 0 && len(choices) > 0 && !possible {
			l.add(ruleUnmeetable, Error, at, "case %s wants a value of %q that is not in the enum of %s", c.ID, property, tool.Name)
		}
	}
}
