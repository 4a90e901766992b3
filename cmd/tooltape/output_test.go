package main

import (
	"maps"
	"os"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/testenv"
)

// A limit on the size of files stands in for a full disk.
func TestOutputIsReplacedWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	cassette := testenv.Root(t) + "/cmd/tooltape/demo/after"
	s.write("report.html", "a good report")
	s.must(os.Symlink("report.html", s.path("link.html")))
	before := s.files("*")

	output, _ := s.command("sh", "-c", `ulimit -f 1 && exec tooltape report "$0" -o link.html`, cassette).CombinedOutput()
	s.mentions(string(output), "link.html cannot be written")
	if after := s.files("*"); !maps.Equal(before, after) {
		t.Errorf("the folder holds %.40q", after)
	}

	s.exits(0, "report", cassette, "-o", "link.html")
	s.mentions(s.files("*")["report.html"], "</html>")
	stdout, _ := s.exits(0, "report", cassette, "-o", "/dev/stdout")
	s.mentions(stdout, "pass")
}
