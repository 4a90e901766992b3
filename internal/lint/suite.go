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
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// Suite lints a suite and the tools that it offers. Pass the server's tools, or
// nil if the suite names no server.
func Suite(f *suite.File, tools []catalog.Tool, o Options) *Report {
	r := &Report{Kind: SuiteKind, Source: f.Path}
	l := suiteLinter{Suite: f.Suite, file: f, mentions: map[mention]Position{},
		covered: map[string]bool{}, reportedNoStub: map[string]bool{}}
	l.Tools = tools
	for _, m := range f.Mentions {
		l.mentions[mention{m.Case, m.Key, m.Name}] = position(m.Position)
	}

	if tools == nil {
		r.note("The suite names no server, so its tool names were not checked; give the tools with --mcp.")
	} else {
		warnings, problems := f.CheckNames(l.ServerToolNames())
		l.addAll(ruleUnknownTool, Error, problems)
		l.addAll(ruleUnknownTool, Warning, warnings)
	}
	l.addAll(ruleUnknownValue, Warning, f.CheckLiterals(l.ServerToolNames()))
	l.addAll(rulePlaceholder, Warning, f.Placeholders)
	l.checkAppendedFiles()
	for i := range l.Cases {
		l.checkCase(&l.Cases[i])
	}
	for _, tool := range tools {
		if !l.covered[tool.Name] {
			l.add(ruleUncoveredTool, Warning, l.locate(tool.Name), "no case expects this tool, so a change that hides it would pass")
		}
	}
	r.Findings = l.findings
	r.checkToolList(l.AllTools(), o, l.locate)
	return r.finish(o)
}

type suiteLinter struct {
	findings
	suite.Suite
	file     *suite.File
	mentions map[mention]Position

	covered        map[string]bool // the tools that some case expects
	reportedNoStub map[string]bool // the names already reported as having no stub
}

// A mention identifies a tool name under one key of one case.
type mention struct{ caseID, key, name string }

func position(p yamlfile.Position) Position { return Position{File: p.Path, Line: p.Line} }

// locate returns the position of a tool. Only a host tool has a line in the file.
func (l *suiteLinter) locate(tool string) Position {
	return position(l.file.HostToolsAt[tool]).inTool(tool)
}

// addAll adds a finding for each problem that package suite found.
func (l *suiteLinter) addAll(rule string, severity Severity, problems yamlfile.Problems) {
	for _, p := range problems {
		l.add(rule, severity, position(p.Position), "%s", p.Message)
	}
}

func (l *suiteLinter) checkAppendedFiles() {
	for _, source := range l.file.Sources {
		// A suite without a server only grades recordings, and never reads these files.
		if source.File == "" || l.file.Server == nil {
			continue
		}
		path := suite.ResolvePath(l.file.Root, source.File)
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			l.add(ruleMissingFile, Error, position(source.Position), "append: there is no file %s; its path starts at the suite's root", path)
		}
	}
}

// checkCase finds a case that can never fail, or that can never pass.
func (l *suiteLinter) checkCase(c *suite.Case) {
	at := position(l.file.CasesAt[c.ID])
	hasRequiredCheck := slices.ContainsFunc(l.Checks, func(check suite.Check) bool { return check.Required })
	if len(c.Expect.Names())+len(c.NeedsTools) == 0 && !hasRequiredCheck {
		l.add(ruleAlwaysPasses, Warning, at,
			"case %s has no expect and no check is required, so it always passes; for no call, write must_not: ['*']", c.ID)
	}
	if missing := l.MissingNeeds(c); l.Tools != nil && len(missing) > 0 {
		l.add(ruleUnmeetable, Warning, at, "case %s needs %s, which this server lacks, so it will fail", c.ID, strings.Join(missing, " and "))
	}
	offered := l.offered(c)
	l.checkCallable(c, offered, "first", c.Expect.First)
	l.checkCallable(c, offered, "any_of", c.Expect.AnyOf)
	for _, name := range lists.SortedSet(slices.Clone(c.Expect.Must)) {
		l.checkCallable(c, offered, "must", []string{name})
	}
	for _, name := range lists.SortedSet(slices.Clone(c.Expect.Sequence)) {
		l.checkCallable(c, offered, "sequence", []string{name})
	}
	l.checkRepeats(c)
	for _, name := range slices.Sorted(maps.Keys(c.Expect.Arguments)) {
		if tools := l.checkCallable(c, offered, "arguments", []string{name}); len(tools) == 1 {
			l.checkArguments(c, name, tools[0])
		}
	}
}

// checkRepeats warns of a name that must lists again, as if that asked for another call.
func (l *suiteLinter) checkRepeats(c *suite.Case) {
	withoutServer := func(name string) string { return strings.TrimPrefix(name, l.Server+"/") }
	for _, names := range lists.GroupBy(c.Expect.Must, withoutServer) {
		if len(names) > 1 {
			l.add(ruleRepeatedName, Warning, l.mentions[mention{c.ID, "must", names[0]}],
				"case %s repeats %s in must, which one call meets; to expect each call, write sequence: [%s]", c.ID, names[0], strings.Join(names, ", "))
		}
	}
}

// offered returns the tools that a case's requests list. If the server's tools are
// not known, it assumes that every tool which the case expects exists.
func (l *suiteLinter) offered(c *suite.Case) []catalog.Tool {
	tools := l.Offered(suite.Row{Case: c, Mode: suite.Eager})
	for _, name := range c.Expect.Names() {
		if l.Tools == nil && !l.Has(name) {
			tools = append(tools, catalog.Tool{Name: strings.TrimPrefix(name, l.Server+"/")})
		}
	}
	return tools
}

// checkCallable checks that at least one of the names matches a tool that the case
// offers and does not forbid. It returns all such tools.
func (l *suiteLinter) checkCallable(c *suite.Case, offered []catalog.Tool, key string, names []string) []catalog.Tool {
	if len(names) == 0 {
		return nil
	}
	at, expected := l.mentions[mention{c.ID, key, names[0]}], strings.Join(names, " or ")
	matching := lists.Filter(offered, func(t catalog.Tool) bool { return l.MatchAny(names, t.Name) })
	allowed := slices.DeleteFunc(slices.Clone(matching), func(t catalog.Tool) bool { return l.MatchAny(c.Expect.MustNot, t.Name) })
	switch {
	case len(matching) == 0 && slices.ContainsFunc(names, l.Has):
		l.add(ruleUnmeetable, Error, at, "case %s expects %s in %s but is not offered it; list it under the case's host_tools", c.ID, expected, key)
	case len(matching) > 0 && len(allowed) == 0:
		l.add(ruleUnmeetable, Error, at, "case %s expects %s in %s but forbids it in must_not", c.ID, expected, key)
	}
	for _, name := range names {
		l.cover(c, allowed, key, name)
	}
	return allowed
}

// cover takes a tool name that a case expects, and marks the matching tools as
// covered. It warns if none of them has a stub.
func (l *suiteLinter) cover(c *suite.Case, allowed []catalog.Tool, key, name string) {
	tools := lists.Filter(allowed, func(t catalog.Tool) bool { return l.Match(name, t.Name) })
	// A glob that matches the whole server does not test any one tool.
	isSpecific := len(tools) == 1 || len(tools) < len(l.Tools)
	anyStub := false
	for _, tool := range tools {
		l.covered[tool.Name] = l.covered[tool.Name] || isSpecific
		_, hasStub := l.Stub(c, tool.Name)
		anyStub = anyStub || hasStub
	}
	if l.Tools != nil && len(tools) > 0 && !anyStub && !l.reportedNoStub[name] {
		l.reportedNoStub[name] = true
		l.add(ruleMissingStub, Warning, l.mentions[mention{c.ID, key, name}],
			"%s is expected but has no stub, so the model gets an empty result", name)
	}
}

// checkArguments compares the arguments that a case expects with the parameters
// that the tool declares.
func (l *suiteLinter) checkArguments(c *suite.Case, name string, tool catalog.Tool) {
	at := l.mentions[mention{c.ID, "arguments", name}]
	expected, parameters := gjson.ParseBytes(c.Expect.Arguments[name]), gjson.ParseBytes(tool.Parameters)
	declared := properties(parameters).Map()
	if len(declared) == 0 {
		return
	}
	severity := Warning // a model can pass an undeclared argument, but has no reason to
	if parameters.Get("additionalProperties").Type == gjson.False {
		severity = Error
	}
	isRequired := map[string]bool{}
	for _, required := range expected.Get("required").Array() {
		isRequired[required.Str] = true
		if !declared[required.Str].Exists() {
			l.add(ruleUnmeetable, severity, at, "case %s requires the argument %q, which %s does not have", c.ID, required.Str, tool.Name)
		}
	}
	hasOthers := mayHaveOtherParameters(parameters)
	for key, test := range properties(expected).ForEach {
		argument := key.Str
		undeclared := !declared[argument].Exists() && !hasOthers
		// A schema of false, or one with "not", expects the argument to be left out.
		expectsValue := test.IsObject() && !test.Get("not").Exists()
		if undeclared && expectsValue && !isRequired[argument] {
			l.add(ruleUnmeetable, Warning, at, "case %s tests the argument %q, which %s does not have, so every call meets that test", c.ID, argument, tool.Name)
		}
		if outsideEnum(test, declared[argument].Get("enum").Array()) {
			l.add(ruleUnmeetable, Error, at, "case %s wants a value of %q that is not in the enum of %s", c.ID, argument, tool.Name)
		}
	}
}

// mayHaveOtherParameters reports whether a schema may declare parameters outside its "properties".
func mayHaveOtherParameters(s gjson.Result) bool {
	keywords := []string{"patternProperties", "allOf", "anyOf", "oneOf", "$ref"}
	return s.Get("additionalProperties").IsObject() ||
		slices.ContainsFunc(keywords, func(keyword string) bool { return s.Get(keyword).Exists() })
}

// outsideEnum reports whether a test accepts only values that a parameter's enum does not have.
func outsideEnum(test gjson.Result, enum []gjson.Result) bool {
	accepted := test.Get("enum").Array()
	if only := test.Get("const"); only.Exists() {
		accepted = []gjson.Result{only}
	}
	inEnum := func(value gjson.Result) bool {
		return slices.ContainsFunc(enum, func(choice gjson.Result) bool { return reflect.DeepEqual(value.Value(), choice.Value()) })
	}
	return len(accepted) > 0 && len(enum) > 0 && !slices.ContainsFunc(accepted, inEnum)
}
