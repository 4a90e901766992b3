// Package testenv holds shared test helpers, and finds the programs that some tests
// need, such as Python. If one is missing the test is skipped, or fails if
// TOOLTAPE_TEST_ALL is set, as it is in CI.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Root returns the repository's top folder.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test is not running inside the repository")
	return ""
}

// Corpus returns the folder of provider traffic recorded by other projects.
func Corpus(t testing.TB) string {
	t.Helper()
	// No script can install it, so it may be missing even in CI.
	path := filepath.Join(Root(t), "../shared/corpus")
	if _, err := os.Stat(path); err != nil {
		t.Skip("../shared/corpus is missing")
	}
	return path
}

// Python returns an interpreter that has the packages in .ci/requirements.txt.
func Python(t testing.TB) string {
	t.Helper()
	return need(t, "Python with the SDKs, from .ci/install,", ".ci/tools/venv/bin/python")
}

// NodeModules returns the node_modules folder that has the packages in .ci/package.json.
func NodeModules(t testing.TB) string {
	t.Helper()
	return need(t, "Node with the SDKs and MCP servers, from .ci/install,", ".ci/tools/node_modules")
}

// FirstRelease returns the binary of the first release.
func FirstRelease(t testing.TB) string {
	t.Helper()
	// A source archive has no history to build it from, so it may be missing even in CI.
	path := filepath.Join(Root(t), ".ci/tools/bin/tooltape-d5cf345")
	if _, err := os.Stat(path); err != nil {
		t.Skip("the first release, which .ci/install builds from git history, is missing")
	}
	return path
}

// Chromium returns the browser's executable.
func Chromium(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		missing(t, "Chromium")
	}
	return path
}

func need(t testing.TB, what, path string) string {
	t.Helper()
	path = filepath.Join(Root(t), path)
	if _, err := os.Stat(path); err != nil {
		missing(t, what)
	}
	return path
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("TOOLTAPE_TEST_ALL") != "" {
		t.Fatalf("%s is missing", what)
	}
	t.Skipf("%s is missing", what)
}
