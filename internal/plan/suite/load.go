package suite

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/weburl"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// Load reads and checks a suite, and the file of cases that it may name. It
// runs nothing and reads nothing else. Mistakes in the content come all at
// once, as [Problems]. Tools' names are left for [File.CheckNames].
func Load(path string) (*File, error) {
	node, err := read(path)
	if err != nil {
		return nil, err
	}
	l := &loader{File: &File{
		Path:        path,
		Root:        filepath.Dir(path),
		CasesAt:     map[string]Position{},
		HostToolsAt: map[string]Position{},
	}}
	l.suite(l.top(path, node, "the suite"))
	if err := l.problems.Err(); err != nil {
		return nil, err
	}
	return l.File, nil
}

// badAlias matches what the YAML parser says of a glob such as *map*.
var badAlias = regexp.MustCompile(`unknown anchor|expected alphabetic or numeric character`)

func read(path string) (*yaml.Node, error) {
	node, err := yamlfile.Read(path)
	if err != nil && badAlias.MatchString(err.Error()) {
		err = fmt.Errorf("%w; a glob that starts with * needs quotes", err)
	}
	return node, err
}

// A loader fills in a File.
type loader struct {
	*File
	problems Problems
	caseID   string // of the case being read
	// What must be held against keys that may come later in the file.
	refUses, refChecks, hostToolUses []value
}

func (l *loader) top(path string, node *yaml.Node, what string) value {
	return value{node, what, Position{path, node.Line}, &l.problems}
}

// beside returns the path that v holds, which is relative to the suite.
func (l *loader) beside(v value) string {
	return ResolvePath(filepath.Dir(l.Path), v.filled())
}

// ResolvePath returns where a path from a suite leads when it starts in dir.
func ResolvePath(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (l *loader) suite(v value) {
	s := &l.Suite
	v.read(fields{
		"$schema":     func(v value) { v.text() },
		"defaults":    l.defaults,
		"root":        into(&l.Root, l.beside),
		"server":      l.server,
		"system":      into(&s.System, l.system),
		"host_tools":  l.hostTools,
		"stubs":       into(&s.Stubs, l.stubs),
		"append":      l.appends,
		"ref":         into(&s.Ref, l.ref),
		"needs_tools": into(&s.NeedsTools, l.names),
		"checks":      l.checks,
		"cases":       l.cases,
	}, "cases")

	if l.Server != nil { // in other people's recordings, real results hand out the refs
		l.refUses = append(l.refUses, l.refChecks...)
	}
	for _, use := range l.refUses {
		if !v.has("ref") {
			use.fail("%s needs the suite to say what a ref looks like; add a line such as ref: result://%s", use.key, placeMark)
		}
	}
	hosts := s.ToolNames()
	for _, use := range l.hostToolUses {
		if name := use.node.Value; !slices.ContainsFunc(hosts, func(host string) bool { return glob(name, host) }) {
			use.fail("host_tools: the suite has no host tool %q%s", name, suggest(name, hosts))
		}
	}
}

func (l *loader) defaults(v value) {
	d := &l.Defaults
	v.read(fields{
		"model":     into(&d.Model, value.filled),
		"reps":      into(&d.Reps, value.count),
		"max_turns": into(&d.MaxTurns, value.count),
		"api": func(v value) {
			if d.API = strings.ToLower(v.filled()); !slices.Contains([]string{"", "chat", "responses", "anthropic"}, d.API) {
				v.fail("unknown api %q; use chat, responses or anthropic", d.API)
			}
		},
		"modes": func(v value) {
			for _, item := range v.several() {
				if mode, err := ParseMode(item.node.Value); err != nil {
					item.fail("%v", err)
				} else if !slices.Contains(d.Modes, mode) {
					d.Modes = append(d.Modes, mode)
				}
			}
		},
	})
}

func (l *loader) server(v value) {
	s := &Server{Position: v.at}
	v.read(fields{
		"name":    into(&l.Suite.Server, value.filled),
		"command": into(&s.Command, value.command),
		"url":     into(&s.URL, address),
		"file":    into(&s.File, value.filled),
		"env":     into(&s.Env, settings),
		"headers": into(&s.Headers, settings),
		"timeout": into(&s.Timeout, duration),
	}, "command or url or file or name")
	v.exclusive("command", "url", "file")
	if v.has("env") && (v.has("url") || v.has("file")) {
		v.fail("env goes with a command; a url takes headers")
	}
	if v.has("headers") && (v.has("command") || v.has("file")) {
		v.fail("headers go with a url; a command takes env")
	}
	// A name alone serves server/tool in a suite that only grades recordings.
	if v.has("command") || v.has("url") || v.has("file") {
		l.Server = s
	}
}

func address(v value) string {
	text := v.filled()
	if _, ok := weburl.Parse(text); !ok && text != "" {
		v.fail("url must be an address that starts with http:// or https://")
	}
	return text
}

func duration(v value) time.Duration {
	d, err := time.ParseDuration(v.node.Value)
	if err != nil || d <= 0 {
		v.fail("%s must be a time with its unit, such as 90s", v.key)
	}
	return d
}

// Variable matches a ${VAR} in a value of [Server.Env] or [Server.Headers].
var Variable = regexp.MustCompile(`\$\{([A-Za-z_]\w*)\}`)

// settings reads env or headers. Its messages never show a value.
func settings(v value) map[string]string {
	values := map[string]string{}
	for _, entry := range v.entries() {
		values[entry.key] = entry.text()
		if strings.Contains(Variable.ReplaceAllString(values[entry.key], ""), "${") {
			entry.fail("%s: write a variable as ${NAME}, with only letters, digits and _", entry.key)
		}
	}
	return values
}

func (l *loader) system(v value) map[Mode]string {
	text := func(v value) string { return l.filledIn(v, v.text(), hostToolsMark) }
	var eager, deferred string
	if v.node.Kind == yaml.MappingNode {
		v.read(fields{string(Eager): into(&eager, text), string(Deferred): into(&deferred, text)})
	} else {
		eager = text(v)
		deferred = eager
	}
	return map[Mode]string{Eager: eager, Deferred: deferred}
}

func (l *loader) ref(v value) string {
	text := l.filledIn(v, v.filled(), placeMark)
	if text != "" && (!strings.Contains(text, placeMark) || strings.Trim(text, "{n} ") == "") {
		v.fail("ref needs %s and some fixed text to know it by, as in result://%[1]s", placeMark)
	}
	return text
}

func (l *loader) hostTools(v value) {
	for _, item := range v.items("a host tool") {
		var tool HostTool
		tool.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
		item.read(fields{
			"name":        into(&tool.Name, value.filled),
			"description": into(&tool.Description, value.text),
			"parameters":  func(v value) { tool.Parameters = v.schema(checkParameters) },
			"optional":    into(&tool.Optional, value.flag),
		}, "name")
		if claim(l.HostToolsAt, item, "host tool", tool.Name) {
			l.Suite.HostTools = append(l.Suite.HostTools, tool)
		}
	}
}

// claim notes where a name is first used, and refuses a second use.
func claim(taken map[string]Position, v value, what, name string) bool {
	first, repeated := taken[name]
	if repeated {
		v.fail("duplicate %s %q, first used on line %d", what, name, first.Line)
	} else if name != "" {
		taken[name] = v.at
	}
	return !repeated
}

func (l *loader) stubs(v value) map[string]string {
	stubs := map[string]string{}
	for _, entry := range v.entries() {
		l.mention(entry, v.key, entry.key)
		text := ""
		if entry.node.Kind != yaml.ScalarNode {
			text = string(entry.json())
		} else if !yamlfile.IsNull(entry.node) {
			text = entry.node.Value
		}
		stubs[entry.key] = l.result(entry, text)
	}
	return stubs
}

// result notes whether text, which goes into a tool's result, holds a ref.
func (l *loader) result(v value, text string) string {
	if strings.Contains(text, refMark) {
		v.key = fmt.Sprintf("%s in %s", refMark, v.key)
		l.refUses = append(l.refUses, v)
	}
	return l.filledIn(v, text, refMark)
}

func (l *loader) appends(v value) {
	for _, item := range v.items("an append") {
		var a Append
		source := Source{Position: item.at}
		item.read(fields{
			"tools":   func(v value) { v.key = "append"; a.Tools = l.names(v) },
			"text":    func(v value) { a.Text = l.result(v, v.filled()) },
			"file":    into(&source.File, value.filled),
			"command": into(&source.Command, value.command),
		}, "tools", "text or file or command")
		item.exclusive("text", "file", "command")
		l.Suite.Append, l.Sources = append(l.Suite.Append, a), append(l.Sources, source)
	}
}

// names reads a list of tools' names and globs.
func (l *loader) names(v value) []string {
	var names []string
	for _, item := range v.several() {
		if name := item.filled(); name != "" {
			names = append(names, l.mention(item, v.key, name))
		}
	}
	return names
}

func (l *loader) mention(v value, key, name string) string {
	if v.isGlob(name) {
		l.Mentions = append(l.Mentions, Mention{v.at, name, l.caseID, key})
	}
	return name
}

// FillAppend sets the text of the ith append from what its source gave. Line
// ends become \n and the last ones are dropped, so that every
// checkout gives the same requests.
func (s *Suite) FillAppend(i int, text string) error {
	s.Append[i].Text = strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	if s.Ref == "" && strings.Contains(text, refMark) {
		return fmt.Errorf("the text holds %s, but the suite has no ref; add a line such as ref: result://%s", refMark, placeMark)
	}
	return nil
}
