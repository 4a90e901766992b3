package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

func init() { programs["harness"] = harness }

// onlyParsed names the examples that cannot run in a test, by their page and
// some of their text. They are checked against the real flags.
var onlyParsed = []exception{
	{"tooltape compare --help", "git show origin/main", "needs a git remote"},
	{"docs/reference/storage.md", "git show MERGE_HEAD", "needs a merge conflict"},
	{"docs/local-model.md", "tooltape ", "needs llama-server"},
}

type exception struct{ page, text, why string }

// TestManualExamples runs each block of examples in a new copy of the project
// in testdata/manual.txtar.
func TestManualExamples(t *testing.T) {
	project := newProject(t)
	for _, b := range append(manualBlocks(t, "sh"), helpExamples()...) {
		var lines []string
		for _, line := range commandLines(b.text) {
			i := slices.IndexFunc(onlyParsed, func(e exception) bool { return e.page == b.page && strings.Contains(line, e.text) })
			if i < 0 {
				lines = append(lines, line)
				continue
			}
			t.Logf("%s: only parsed, as it %s: %s", b, onlyParsed[i].why, line)
			checkParses(t, b, line)
		}
		if slices.ContainsFunc(lines, invocation.MatchString) {
			t.Run(b.String(), func(t *testing.T) {
				t.Parallel()
				project.copyFor(t, lines).run(lines)
			})
		}
	}
}

func helpExamples() (blocks []block) {
	for _, cmd := range newRoot().Commands() {
		blocks = append(blocks, block{page: cmd.CommandPath() + " --help", text: cmd.Example})
	}
	return blocks
}

var (
	invocation   = regexp.MustCompile(`(?:^|\s)tooltape ([^#|&>]*)`)
	continuation = regexp.MustCompile(`\s*\\\n\s*`)
	substitution = regexp.MustCompile(`<\(.*?\)`)
	upstreamFlag = regexp.MustCompile(`(--upstream[ =](\w+=)?)\S+`)
	anyOrigin    = regexp.MustCompile(`https?://[^/\s]+`)
	statedExit   = regexp.MustCompile(`# exits (\d)`)
)

// commandLines returns a block's tooltape commands, and those that copy files for them.
func commandLines(text string) (lines []string) {
	text = strings.ReplaceAll(text, "go run ./cmd/tooltape ", "tooltape ")
	for line := range strings.Lines(continuation.ReplaceAllString(text, " ")) {
		line = strings.TrimSpace(line)
		if command, _, _ := strings.Cut(line, "# "); invocation.MatchString(command) || strings.HasPrefix(line, "cp ") {
			lines = append(lines, line)
		}
	}
	return lines
}

// checkParses checks a line's command, flags and number of arguments.
func checkParses(t *testing.T, b block, line string) {
	t.Helper()
	parse := func() error {
		words, err := suite.SplitCommand(invocation.FindStringSubmatch(substitution.ReplaceAllString(line, "pipe"))[1])
		if err != nil {
			return err
		}
		cmd, args, err := newRoot().Find(words)
		if err != nil {
			return err
		}
		if err := cmd.ParseFlags(args); err != nil {
			return err
		}
		return cmd.ValidateArgs(cmd.Flags().Args())
	}
	if err := parse(); err != nil {
		t.Errorf("%s: %s: %v", b, line, err)
	}
}

// A project is a sandbox whose only provider and MCP server are at origin.
type project struct {
	*sandbox
	origin string
}

func newProject(t *testing.T) project {
	root, s := testenv.Root(t), newSandbox(t)
	archive, err := txtar.ParseFile(root + "/testdata/manual.txtar")
	s.must(err)
	s.must(txtar.Write(archive, s.dir))
	for name := range s.files("bin/*") {
		s.must(os.Chmod(s.path(name), 0o755))
	}
	s.write("project/suite.yaml", testenv.Snippet(t, "reference/suites.md", "server:"))
	s.write("project/cases.yaml", testenv.Snippet(t, "reference/grading.md", "cases:"))
	s.write("project/catalog.yaml", readText(t, root+"/testdata/catalogs/frozen.yaml"))
	s.must(os.CopyFS(s.path("project/testdata/example"), os.DirFS(root+"/testdata/example")))

	script, err := fakeprovider.Rules([]byte(readText(t, s.path("rules.yaml"))))
	s.must(err)
	remote := mcp.NewServer(&mcp.Implementation{Name: "library"}, nil)
	remote.AddTool(&mcp.Tool{Name: "lookup", InputSchema: map[string]any{"type": "object"}}, nil)
	mux := http.NewServeMux()
	mux.Handle("/", fakeprovider.New(script))
	mux.Handle("/mcp", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return remote }, nil))
	origin := s.listen(mux).URL

	p := project{s.with("PATH="+s.path("bin")+":"+os.Getenv("PATH"), "LIBRARY_TOOLS="+s.path("project/tools.json"), "TOKEN=example-token",
		"OPENAI_BASE_URL="+origin+"/v1", "OPENAI_API_BASE="+origin+"/v1", "GOOGLE_GEMINI_BASE_URL="+origin,
		"ANTHROPIC_BASE_URL="+origin, "ANTHROPIC_API_BASE="+origin, "ANTHROPIC_API_URL="+origin), origin}
	p.dir = s.path("project")
	p.run(commandLines(string(archive.Comment)))
	return p
}

// copyFor returns a copy of the project without the files that lines make themselves.
func (p project) copyFor(t *testing.T, lines []string) project {
	top := t.TempDir()
	c := project{&sandbox{t, top + "/project", slices.Concat(p.env, []string{"HOME=" + top})}, p.origin}
	c.must(os.CopyFS(top, os.DirFS(filepath.Dir(p.dir))))
	for _, line := range lines {
		switch words := strings.Fields(line); {
		case words[1] == "init":
			c.must(os.RemoveAll(c.path("suite.yaml")))
		case slices.Contains(words, "--fresh"): // It replaces a recording that is there.
		case words[1] == "record" || slices.Contains(words, "--model"):
			c.must(os.RemoveAll(c.path(strings.TrimSuffix(words[2], ".yaml.zst") + ".yaml")))
		}
	}
	return c
}

func (p project) run(lines []string) {
	for _, line := range lines {
		line = anyOrigin.ReplaceAllString(upstreamFlag.ReplaceAllString(line, "${1}"+p.origin+"/v1"), p.origin)
		if strings.HasPrefix(line, "tooltape sweep") && strings.Contains(line, "--model") {
			command, comment, _ := strings.Cut(line, " # ")
			line = command + " --limit 1 # " + comment // later runs take the limit from the cassette
		}
		p.runExample(line)
	}
}

// runExample runs a line of the manual in a shell. It must exit 0, unless its
// comment begins with "exits N".
func (s *sandbox) runExample(line string) string {
	want := 0
	if stated := statedExit.FindStringSubmatch(line); stated != nil {
		want, _ = strconv.Atoi(stated[1])
	}
	cmd := s.command("sh", "-c", line)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != want {
		s.t.Fatalf("%s: %v, want exit code %d\n%s", line, err, want, output)
	}
	return string(output)
}

// harness is a program to record. It sends each argument as a prompt, with some
// of the library's tools, and fails unless it is answered.
func harness() {
	const request = `{"model":"m","messages":[{"role":"user","content":%q}],"tools":[
		{"type":"function","function":{"name":"lookup","description":"Check whether a book is in stock."}},
		{"type":"function","function":{"name":"request","description":"Reserve a book for the reader."}}]}`
	for _, prompt := range os.Args[1:] {
		response, err := client.Post(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", "application/json", strings.NewReader(fmt.Sprintf(request, prompt)))
		must(err)
		must(response.Write(os.Stdout))
		if response.StatusCode != http.StatusOK {
			os.Exit(1)
		}
	}
}
