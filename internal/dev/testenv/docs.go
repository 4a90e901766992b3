package testenv

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// Snippet returns the code block in docs/PAGE that begins with start, so that a test
// can run the same code that readers copy.
func Snippet(t testing.TB, page, start string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(Root(t), "docs", page))
	if err != nil {
		t.Fatal(err)
	}
	block := regexp.MustCompile("(?s)```\\w+\n(" + regexp.QuoteMeta(start) + ".*?\n)```").FindSubmatch(text)
	if block == nil {
		t.Fatalf("docs/%s has no block that begins with %q", page, start)
	}
	return string(block[1])
}
