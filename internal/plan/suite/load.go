package suite

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// Load reads and checks a suite, and its files of cases and host tools. It runs
// nothing and reads no other file. It returns all the mistakes in the content at
// once, as [*yamlfile.Problems]. It does not check tool names; see [File.CheckNames].
func Load(path string) (*File, error) {
	node, err := readFile(path)
	if err != nil {
		return nil, err
	}
	if IsCaseList(node) {
		return nil, caseListError(path)
	}
	l := &loader{File: &File{
		Path:        path,
		Root:        filepath.Dir(path),
		CasesAt:     map[string]yamlfile.Position{},
		HostToolsAt: map[string]yamlfile.Position{},
	}}
	root := yamlfile.Root(path, node, "the suite", &l.problems)
	l.readSuite(root)
	l.checkReferences(root)
	if err := l.problems.Err(); err != nil {
		return nil, err
	}
	return l.File, nil
}

// aliasError matches the YAML parser's errors for an unquoted glob such as *map*,
// which it takes for an alias.
var aliasError = regexp.MustCompile(`unknown anchor|expected alphabetic or numeric character`)

func readFile(path string) (*yaml.Node, error) {
	node, err := yamlfile.Read(path)
	if err != nil && aliasError.MatchString(err.Error()) {
		err = fmt.Errorf("%w; a glob that starts with * needs quotes", err)
	}
	return node, err
}

// A loader fills in a File.
type loader struct {
	*File
	problems yamlfile.Problems
	caseID   string // of the case that is being read

	// These values depend on keys that may come later in the file, so
	// checkReferences checks them at the end.
	refUses, refChecks, hostToolUses []value
}

func (l *loader) readSuite(v value) {
	s := &l.Suite
	v.ReadFields(fields{
		"$schema":     func(v value) { v.Text() },
		"defaults":    l.readDefaults,
		"root":        yamlfile.Into(&l.Root, l.readPath),
		"server":      l.readServer,
		"others":      l.readOthers,
		"system":      yamlfile.Into(&s.System, l.readSystem),
		"host_tools":  l.readHostTools,
		"stubs":       yamlfile.Into(&s.Stubs, l.readStubs),
		"append":      l.readAppends,
		"ref":         yamlfile.Into(&s.Ref, l.readRef),
		"needs_tools": yamlfile.Into(&s.NeedsTools, l.readToolNames),
		"checks":      l.readChecks,
		"cases":       l.readCases,
	}, "cases")
}

// checkReferences checks that the suite defines the ref and the host tools that it uses.
func (l *loader) checkReferences(root value) {
	// A suite without a server only grades recordings, where the refs come from
	// real tool results. Its refs checks therefore need no template.
	if l.Server != nil {
		l.refUses = append(l.refUses, l.refChecks...)
	}
	for _, use := range l.refUses {
		if !root.Has("ref") {
			use.Fail("%s needs the suite to say what a ref looks like; add a line such as ref: result://%s", use.Name, refIDPlaceholder)
		}
	}
	hostTools := l.Suite.ToolNames()
	for _, use := range l.hostToolUses {
		pattern := use.Node.Value
		if !slices.ContainsFunc(hostTools, func(tool string) bool { return glob(pattern, tool) }) {
			use.Fail("host_tools: the suite has no host tool %q%s", pattern, didYouMean(pattern, hostTools))
		}
	}
}

// readPath reads a path that is relative to the suite's file.
func (l *loader) readPath(v value) string {
	return ResolvePath(filepath.Dir(l.Path), v.NonBlank())
}

// followPath returns the content of the file that v names, or v itself if it is
// not a path. The name is what messages call that content.
func (l *loader) followPath(v value, name string) (content value, ok bool) {
	if !v.IsScalar() {
		return v, true
	}
	path := l.readPath(v)
	node, err := readFile(path)
	if err != nil {
		v.Fail("%s: %v", v.Name, err)
		return v, false
	}
	return yamlfile.Root(path, node, name, &l.problems), true
}

func (l *loader) readDefaults(v value) {
	d := &l.Defaults
	v.ReadFields(fields{
		"model":     yamlfile.Into(&d.Model, value.NonBlank),
		"reps":      yamlfile.Into(&d.Reps, readCount),
		"max_turns": yamlfile.Into(&d.MaxTurns, readCount),
		"api":       yamlfile.Into(&d.API, readAPI),
		"modes":     yamlfile.Into(&d.Modes, readModes),
	})
}

func readAPI(v value) string {
	api := strings.ToLower(v.NonBlank())
	if api != "" && !slices.Contains([]string{"chat", "responses", "anthropic"}, api) {
		v.Fail("unknown api %q; use chat, responses or anthropic", api)
	}
	return api
}

func readModes(v value) (chosen []Mode) {
	for _, item := range v.OneOrMore() {
		if mode, err := ParseMode(item.Node.Value); err != nil {
			item.Fail("%v", err)
		} else if !slices.Contains(chosen, mode) {
			chosen = append(chosen, mode)
		}
	}
	return chosen
}

func (l *loader) readServer(v value) {
	s := readServerFields(v, &l.Suite.Server, "command or url or file or name")
	// A suite that only grades recordings may give just a name, so that it can write server/tool.
	if v.Has("command") || v.Has("url") || v.Has("file") {
		l.Server = s
	}
}

// readServerFields reads where a server's tools come from, and puts its name in name.
func readServerFields(v value, name *string, required string) *Server {
	s := &Server{Position: v.At}
	v.ReadFields(fields{
		"name":    yamlfile.Into(name, value.NonBlank),
		"command": yamlfile.Into(&s.Command, readCommand),
		"url":     yamlfile.Into(&s.URL, readURL),
		"file":    yamlfile.Into(&s.File, value.NonBlank),
		"env":     yamlfile.Into(&s.Env, readSettings),
		"headers": yamlfile.Into(&s.Headers, readSettings),
		"timeout": yamlfile.Into(&s.Timeout, readDuration),
	}, required)
	v.AtMostOne("command", "url", "file")
	if v.Has("env") && (v.Has("url") || v.Has("file")) {
		v.Fail("env goes with a command; a url takes headers")
	}
	if v.Has("headers") && (v.Has("command") || v.Has("file")) {
		v.Fail("headers go with a url; a command takes env")
	}
	return s
}

// Variable matches a ${VAR} in a value of [Server.Env] or [Server.Headers].
var Variable = regexp.MustCompile(`\$\{([A-Za-z_]\w*)\}`)

// readSettings reads env or headers. A value may be a secret, so no message shows one.
func readSettings(v value) map[string]string {
	settings := map[string]string{}
	for _, entry := range v.Entries() {
		settings[entry.Name] = entry.Text()
		if strings.Contains(Variable.ReplaceAllString(settings[entry.Name], ""), "${") {
			entry.Fail("%s: write a variable as ${NAME}, with only letters, digits and _", entry.Name)
		}
	}
	return settings
}

// readSystem reads the system prompt, which is one text or a text for each mode.
func (l *loader) readSystem(v value) map[Mode]string {
	readText := func(v value) string {
		return l.checkPlaceholders(v, v.Text(), hostToolsPlaceholder, instructionsPlaceholder)
	}
	if !v.IsMapping() {
		text := readText(v)
		return map[Mode]string{Eager: text, Deferred: text}
	}
	var eager, deferred string
	v.ReadFields(fields{string(Eager): yamlfile.Into(&eager, readText), string(Deferred): yamlfile.Into(&deferred, readText)})
	return map[Mode]string{Eager: eager, Deferred: deferred}
}

func (l *loader) readRef(v value) string {
	text := l.checkPlaceholders(v, v.NonBlank(), refIDPlaceholder)
	isTemplate := strings.Contains(text, refIDPlaceholder) && strings.Trim(text, "{n} ") != ""
	if text != "" && !isTemplate {
		v.Fail("ref needs both %s and some fixed text, as in result://%[1]s", refIDPlaceholder)
	}
	return text
}

// checkUnique reports whether a name is new. It saves the position of a new name
// in positions, and records a problem for a duplicate.
func checkUnique(positions map[string]yamlfile.Position, v value, kind, name string) bool {
	first, duplicate := positions[name]
	if duplicate {
		v.Fail("duplicate %s %q, first used on line %d", kind, name, first.Line)
	} else if name != "" {
		positions[name] = v.At
	}
	return !duplicate
}

// readStubs reads the result of each tool.
func (l *loader) readStubs(v value) map[string]string {
	stubs := map[string]string{}
	for _, entry := range v.Entries() {
		l.addMention(entry, v.Name, entry.Name)
		stubs[entry.Name] = l.checkResultText(entry, resultText(entry))
	}
	return stubs
}

// resultText reads a tool's result. A list or mapping becomes JSON text.
func resultText(v value) string {
	switch {
	case v.IsNull():
		return ""
	case v.IsScalar():
		return v.Node.Value
	}
	return string(v.JSON())
}

// checkResultText checks the placeholders in text that goes into a tool's result,
// and returns the text.
func (l *loader) checkResultText(v value, text string) string {
	if strings.Contains(text, refPlaceholder) {
		v.Name = fmt.Sprintf("%s in %s", refPlaceholder, v.Name)
		l.refUses = append(l.refUses, v)
	}
	return l.checkPlaceholders(v, text, refPlaceholder)
}

func (l *loader) readAppends(v value) {
	for _, item := range v.Items("an append") {
		var a Append
		source := Source{Position: item.At}
		item.ReadFields(fields{
			"tools": func(tools value) {
				tools.Name = "append" // clearer than "tools" in a message
				a.Tools = l.readToolNames(tools)
			},
			"text":    func(v value) { a.Text = l.checkResultText(v, v.NonBlank()) },
			"file":    yamlfile.Into(&source.File, value.NonBlank),
			"command": yamlfile.Into(&source.Command, readCommand),
		}, "tools", "text or file or command")
		item.AtMostOne("text", "file", "command")
		l.Suite.Append = append(l.Suite.Append, a)
		l.Sources = append(l.Sources, source)
	}
}

// readToolNames reads a list of tool names and globs.
func (l *loader) readToolNames(v value) (names []string) {
	for _, item := range v.OneOrMore() {
		if name := item.NonBlank(); name != "" {
			names = append(names, l.addMention(item, v.Name, name))
		}
	}
	return names
}

// addMention records that a tool name or glob appears at v under key, and returns the name.
func (l *loader) addMention(v value, key, name string) string {
	if checkGlob(v, name) {
		l.Mentions = append(l.Mentions, Mention{v.At, name, l.caseID, key})
	}
	return name
}

// FillAppend sets the text of s.Append[i] to what its file or command gave. It
// converts line endings to \n and drops trailing ones, so that the requests are
// the same on every operating system.
func (s *Suite) FillAppend(i int, text string) error {
	s.Append[i].Text = strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	if s.Ref == "" && strings.Contains(text, refPlaceholder) {
		return fmt.Errorf("the text holds %s, but the suite has no ref; add a line such as ref: result://%s", refPlaceholder, refIDPlaceholder)
	}
	return nil
}
