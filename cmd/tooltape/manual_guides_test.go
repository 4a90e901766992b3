package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/testenv"
)

// The tests in this file follow a page from top to bottom, as a reader would.
// In a console block, each line that begins with "$ " is run, and the lines
// after it must be in its output. All of that output comes from real recordings.

func TestManualReadmeTranscript(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	r.exits(0, "demo")
	r.follow("README.md")
}

func TestManualReplayGuide(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	r.env = append(r.env, "PATH="+filepath.Dir(testenv.Python(t))+":"+os.Getenv("PATH"))
	// The guide's own recording of the local model stands in for that model.
	model := r.start("tooltape", "replay", testenv.Root(t)+"/docs/guides/agent.yaml")
	defer model.wait()
	r.modelOrigin = model.url
	r.follow("docs/guides/replay-tests.md")
	r.runWorkflow("docs/guides/replay-tests.md")
}

func TestManualGuardGuide(t *testing.T) {
	t.Parallel()
	r, example := newReader(t), testenv.Root(t)+"/testdata/example"
	r.must(os.CopyFS(r.path("testdata/example"), os.DirFS(example)))
	// The sandbox is outside the module, so `go run` is replaced by the server that it would build.
	bin := t.TempDir()
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin+"/go", example+"/server").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	r.env = append(r.env, "PATH="+bin+":"+os.Getenv("PATH"))
	r.follow("docs/guides/guard-descriptions.md")

	// Once the change is merged, a pull request that leaves the tools alone is green.
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git, which the workflow runs, is missing")
	}
	r.run("git init -q && git add evals && git -c user.name=a -c user.email=a@example.com commit -qm a")
	r.run("git update-ref refs/remotes/origin/main HEAD")
	r.mentions(r.runWorkflow("docs/guides/guard-descriptions.md"), "Gate passed")
}

func TestManualModelGuide(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	r.follow("docs/guides/choose-a-model.md")
	r.mentions(r.runWorkflow("docs/guides/choose-a-model.md"), "79.6%")
}

func TestManualIsShort(t *testing.T) {
	const limit = 4500
	words := 0
	for page, text := range manualPages(t) {
		if page == "README.md" || strings.HasPrefix(page, "docs/guides/") {
			words += len(strings.Fields(text))
		}
	}
	if words >= limit {
		t.Errorf("the README and the guides have %d words; keep them under %d", words, limit)
	}
}

// A reader is a sandbox in which a page is followed.
type reader struct {
	*sandbox
	modelOrigin string // replaces the local model's address
}

func newReader(t *testing.T) *reader {
	s := newSandbox(t)
	// A command that should send nothing, and does, fails here instead of reaching a provider.
	nowhere := s.listen(nil).URL
	return &reader{s.with("OPENAI_BASE_URL=" + nowhere + "/v1"), nowhere}
}

var (
	prompt     = regexp.MustCompile(`(?m)^\$ `)
	omission   = regexp.MustCompile(`\n\n|…`)
	pythonFile = regexp.MustCompile(`^# (\w+\.py)\n`)
)

// follow saves a page's Python files and plays its console blocks.
func (r *reader) follow(page string) {
	commands := 0
	for _, match := range fence.FindAllStringSubmatch(manualPages(r.t)[page], -1) {
		language, text := match[1], match[2]
		if name := pythonFile.FindStringSubmatch(text); name != nil {
			r.write(name[1], text)
		}
		if language != "console" {
			continue
		}
		for _, step := range prompt.Split(continuation.ReplaceAllString(text, " "), -1)[1:] {
			line, quoted, _ := strings.Cut(step, "\n")
			r.checkQuote(line, quoted, r.run(line))
			commands++
		}
	}
	if commands == 0 {
		r.t.Errorf("%s has no console block", page)
	}
}

// run runs a line in a shell and checks its exit code.
func (r *reader) run(line string) (output string) {
	if dir, ok := strings.CutPrefix(line, "cd "); ok {
		r.dir = r.path(dir)
		return ""
	}
	return r.runExample(strings.ReplaceAll(line, "http://127.0.0.1:8080", r.modelOrigin))
}

// checkQuote checks that the output has each quoted passage, in order.
// Something may be left out at a blank line or an ellipsis.
func (r *reader) checkQuote(line, quoted, output string) {
	rest := squeeze(output)
	for _, passage := range omission.Split(quoted, -1) {
		var found bool
		if _, rest, found = strings.Cut(rest, squeeze(passage)); !found {
			r.t.Fatalf("%s does not print:\n%s\n\nIt prints:\n%s", line, passage, output)
		}
	}
}

// runWorkflow runs the steps of a page's workflow, apart from those that install
// packages, and returns the job's summary.
func (r *reader) runWorkflow(page string) (summary string) {
	r.env = append(r.env, "GITHUB_BASE_REF=main", "GITHUB_STEP_SUMMARY="+r.path("summary.md"))
	workflow := testenv.Snippet(r.t, strings.TrimPrefix(page, "docs/"), "# .github/workflows/")
	for _, script := range workflowScripts(r.t, workflow) {
		if !strings.HasPrefix(script, "pip install") {
			r.run(script)
		}
	}
	return r.files("summary.md")["summary.md"]
}
