package main

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/exitcode"
)

// brokenOutput fails every write, with an error that is not a known system error.
type brokenOutput struct{}

func (brokenOutput) Write([]byte) (int, error) { return 0, errors.New("the cable is cut") }

func TestFailedWriteToStdoutExits3(t *testing.T) {
	dir := t.TempDir()
	example := testenv.Root(t) + "/testdata/example/"
	stored := filepath.Join(dir, "stored")
	// Exporting over a cassette leaves its old content in the store, for ls to list.
	for _, source := range []string{"demo/before", "demo/after"} {
		if _, stderr, code := tooltape("export", source, stored, "--store", dir+"/store.db"); code != 0 {
			t.Fatal(stderr)
		}
	}
	unused := newSandbox(t).listen(http.NotFoundHandler())
	commandLines := [][]string{
		{"--help"},
		{"--version"},
		{"help", "record"},
		{"completion", "bash"},
		{"demo", dir},
		{"report", "demo/after", "--min", "pass=1"},
		{"compare", "demo/before", "demo/after", "--gate"},
		{"show", "demo/after"},
		{"show", "demo/after", "0"},
		{"show", "demo/after", "--format", "json"},
		{"lint", example + "suite.yaml", "--root", example + "after"},
		{"init", "--mcp", "mcpserver " + writeToolList(t), dir + "/suite.yaml"},
		{"ls", stored, "--store", dir + "/store.db"},
		{"ls", stored, "--store", dir + "/store.db", "--format", "json"},
		{"replay", "demo/after"},
		{"sweep", dir + "/new", "--model", "m", "--limit", "1", "--upstream", unused.URL, "--dry-run"},
		{"eval", "demo/after", "--offline", "--suite", example + "suite.yaml", "--root", example + "after"},
	}
	for _, format := range reportFormats {
		commandLines = append(commandLines, []string{"report", "demo/after", "--format", format})
	}
	for _, args := range commandLines {
		var stderr bytes.Buffer
		code := within(t, func() int { return run(args, brokenOutput{}, &stderr) })
		mentions := strings.Count(stderr.String(), "tooltape: the output cannot be written: the cable is cut")
		if code != 3 || mentions != 1 {
			t.Errorf("%q: exit code %d, want 3 and the cause once:\n%s", args, code, &stderr)
		}
	}
}

func writeToolList(t *testing.T) string {
	s := newSandbox(t)
	s.write("tools.json", `[{"name":"water","inputSchema":{"type":"object"}}]`)
	return s.path("tools.json")
}

func TestFailedWriteOutranksAFailedCheck(t *testing.T) {
	err := checkWrites(brokenOutput{}, func(stdout io.Writer) error {
		_, _ = io.WriteString(stdout, "a report")
		return exitcode.Check("the gate failed")
	})
	if exitcode.Code(err) != 3 || !strings.Contains(err.Error(), "the gate failed") {
		t.Errorf("exit code %d: %v", exitcode.Code(err), err)
	}
}

// A limit on the size of files stands in for a full disk.
func TestFailedWriteToAFileExits3(t *testing.T) {
	t.Parallel()
	demo := testenv.Root(t) + "/cmd/tooltape/demo/"
	for _, line := range []string{
		"report " + demo + "after > report.txt",
		"report " + demo + "after -o report.html",
		"export " + demo + "after copy.yaml",
		"init --mcp 'mcpserver " + writeToolList(t) + "'",
		"demo",
	} {
		s := newSandbox(t)
		cmd := s.command("sh", "-c", "ulimit -f 0 && exec tooltape "+line)
		output, _ := cmd.CombinedOutput() // The exit code is checked below.
		if code := cmd.ProcessState.ExitCode(); code != 3 {
			t.Errorf("%s: exit code %d, want 3", line, code)
		}
		s.mentions(string(output), "cannot be written", "file too large")
		for _, partial := range []string{"suite.yaml", "copy.yaml", "tooltape-demo/after.yaml.zst"} {
			if _, err := os.Stat(s.path(partial)); err == nil {
				t.Errorf("%s left a partial %s", line, partial)
			}
		}
	}
}

func TestStoreOnAFullDiskExits3(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	demo := testenv.Root(t) + "/cmd/tooltape/demo/"
	s.exits(0, "export", demo+"before", "run", "--store", ".tooltape/store.db")
	s.exits(0, "export", demo+"after", "run")
	for _, line := range []string{"rm run@1", "export run@1 run", "export " + demo + "before run"} {
		cmd := s.command("sh", "-c", "ulimit -f 0 && exec tooltape "+line)
		output, _ := cmd.CombinedOutput() // The exit code is checked below.
		blamesTheStore := strings.Contains(string(output), "move it aside")
		if code := cmd.ProcessState.ExitCode(); code != 3 || blamesTheStore {
			t.Errorf("%s: exit code %d, want 3 and no advice to move the store:\n%s", line, code, output)
		}
		s.mentions(string(output), "file too large")
	}
	s.exits(0, "show", "run@1")
}
