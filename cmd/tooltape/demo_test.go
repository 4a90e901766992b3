package main

import (
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/testenv"
)

// The recordings can be replayed only while the requests are built as they were.
func TestDemoSuiteRecordingsFitTheExample(t *testing.T) {
	example := testenv.Root(t) + "/testdata/example/"
	for _, c := range []struct {
		cassette, root, want string
		code                 int
	}{
		{"before", "before", "28/48", 0},
		{"after", "after", "27/48", 0},
		{"before", "after", "description of lookup changed", 1},
	} {
		stdout, stderr, code := tooltape("eval", "demo/"+c.cassette, "--offline", "--suite", example+"suite.yaml", "--root", example+c.root)
		if code != c.code || !strings.Contains(stdout+stderr, c.want) {
			t.Errorf("%+v: exit %d\n%s%s", c, code, stdout, stderr)
		}
	}
}
