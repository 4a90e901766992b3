package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

// A block is a fenced block of the manual, or a command's examples.
type block struct {
	page, text string
	line       int
}

func (b block) String() string { return strings.TrimSuffix(fmt.Sprintf("%s:%d", b.page, b.line), ":0") }

var (
	fence     = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan  = regexp.MustCompile("`[^`\n]*`")
	link      = regexp.MustCompile(`(?:\]\(|(?:src|srcset)=")([^)"\s]+)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlug = regexp.MustCompile(`[^\pL\pN _-]`)
)

func readText(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// manualPages returns the text of each page, by its path from the root.
func manualPages(t *testing.T) map[string]string {
	root := testenv.Root(t)
	top, _ := fs.Glob(os.DirFS(root), "docs/*.md")
	nested, _ := fs.Glob(os.DirFS(root), "docs/*/*.md")
	pages := map[string]string{}
	for _, name := range slices.Concat(top, nested, []string{"README.md"}) {
		pages[name] = readText(t, filepath.Join(root, name))
	}
	return pages
}

func manualBlocks(t *testing.T, language string) (blocks []block) {
	for page, text := range manualPages(t) {
		for _, at := range fence.FindAllStringSubmatchIndex(text, -1) {
			if text[at[2]:at[3]] == language {
				blocks = append(blocks, block{page, text[at[4]:at[5]], 1 + strings.Count(text[:at[0]], "\n")})
			}
		}
	}
	if len(blocks) == 0 {
		t.Fatalf("the manual has no %s block", language)
	}
	return blocks
}

func TestManualLinks(t *testing.T) {
	pages := manualPages(t)
	for page, text := range pages {
		index, target := "README.md", page
		if path.Dir(page) == "docs/reference" && path.Base(page) != "README.md" {
			index, target = "docs/reference/README.md", path.Base(page)
		}
		if page != index && !strings.Contains(pages[index], "("+target) {
			t.Errorf("%s has no link to %s", index, page)
		}
		prose := codeSpan.ReplaceAllString(fence.ReplaceAllString(text, ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			target := page
			file, anchor, _ := strings.Cut(match[1], "#")
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := os.Stat(filepath.Join(testenv.Root(t), target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, match[1])
			} else if anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s links to %s, but there is no such heading", page, match[1])
			}
		}
	}
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(text string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(fence.ReplaceAllString(text, ""), -1) {
		names = append(names, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestManualHelpFits(t *testing.T) {
	var check func(cmd *cobra.Command)
	check = func(cmd *cobra.Command) {
		help, stderr, code := tooltape(append(strings.Fields(cmd.CommandPath())[1:], "--help")...)
		if code != 0 || !strings.Contains(help, "Usage:") {
			t.Errorf("%s --help: exit code %d\n%s%s", cmd.CommandPath(), code, help, stderr)
		}
		for line := range strings.SplitSeq(help, "\n") {
			if utf8.RuneCountInString(line) > 80 {
				t.Errorf("%s --help is wider than 80 columns:\n%s", cmd.CommandPath(), line)
			}
		}
		if flags := cmd.LocalFlags().FlagUsages(); regexp.MustCompile(`(?m)^ {7,}\S`).MatchString(flags) {
			t.Errorf("%s has a line break in a flag's text:\n%s", cmd.CommandPath(), flags)
		}
		for _, child := range cmd.Commands() {
			check(child)
		}
	}
	check(newRoot())
}

// Every YAML sample is a workflow, an action, part of a catalog or part of a suite.
func TestManualYAML(t *testing.T) {
	for _, b := range manualBlocks(t, "yaml") {
		var sample struct{ Domains, Cases, Jobs, Runs any }
		if err := yaml.Unmarshal([]byte(b.text), &sample); err != nil {
			t.Errorf("%s: %v", b, err)
			continue
		}
		s := newSandbox(t)
		switch {
		case sample.Runs != nil: // An action only installs tooltape.
		case sample.Jobs != nil:
			for _, line := range commandLines(strings.Join(workflowScripts(t, b.text), "\n")) {
				checkParses(t, b, line)
			}
		case sample.Domains != nil:
			// One variant is too few for a domain, a family and a catalog, and nothing else may be wrong.
			s.write("catalog.yaml", b.text)
			_, err := catalog.Load(s.path("catalog.yaml"))
			if text := fmt.Sprint(err); strings.Count(text, "needs at least") != 3 || !strings.Contains(text, "3 problems") {
				t.Errorf("%s: %v", b, err)
			}
		default:
			if sample.Cases == nil {
				b.text += "cases: [{id: a, prompt: Hello.}]\n"
			}
			s.write("suite.yaml", b.text)
			if _, err := suite.Load(s.path("suite.yaml")); err != nil {
				t.Errorf("%s: %v", b, err)
			}
		}
	}
}

// workflowScripts returns what the steps of a GitHub workflow run.
func workflowScripts(t *testing.T, text string) (scripts []string) {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal([]byte(text), &workflow); err != nil {
		t.Fatal(err)
	}
	for _, job := range workflow.Jobs {
		for _, step := range job.Steps {
			if step.Run != "" {
				scripts = append(scripts, step.Run)
			}
		}
	}
	return scripts
}

// squeeze replaces each run of white space with one space.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestManualGoIsCompiled(t *testing.T) {
	var examples string
	for _, pattern := range []string{"/*/example_test.go", "/*/*/example_test.go"} {
		names, _ := filepath.Glob(testenv.Root(t) + pattern)
		for _, name := range names {
			examples += squeeze(readText(t, name))
		}
	}
	for _, b := range manualBlocks(t, "go") {
		if !strings.Contains(examples, squeeze(b.text)) {
			t.Errorf("%s is in no example_test.go", b)
		}
	}
}
