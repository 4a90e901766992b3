package cassettes

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/parallel"
)

// commandLineAdvice matches a flag, or one of tooltape's commands.
var commandLineAdvice = regexp.MustCompile("(^| )--[a-z]|`tooltape ")

func TestErrorsNeedNoCommandLine(t *testing.T) {
	t.Chdir(t.TempDir())
	const head = "tooltape:\n  format: 1\ninteractions:\n"
	const whole = head + "- request: {method: GET, url: /}\n  response: {code: 200}\nversion: 2\n"
	for _, c := range []struct{ name, content, cause, hint string }{
		{"missing", "", "no such cassette", "tooltape record"},
		{"truncated", head + "- id: 0\n", "the file is truncated", "tooltape ls"},
		{"conflict", head + "<<<<<<< HEAD\n", "merge-conflict markers", "tooltape export"},
		{"twice", strings.TrimSuffix(whole, "version: 2\n") + whole, "a second cassette begins", "tooltape export"},
	} {
		if c.content != "" {
			if err := os.WriteFile(c.name+".yaml", []byte(c.content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		r, err := Open(c.name)
		if err == nil {
			_, err = parallel.Collect(r.Exchanges)
		}
		if err == nil || !strings.Contains(err.Error(), c.cause) || commandLineAdvice.MatchString(err.Error()) {
			t.Errorf("%s: a Go caller gets: %v", c.name, err)
		} else if message := exitcode.Message(err); !strings.Contains(message, c.hint) {
			t.Errorf("%s: the command line prints: %s", c.name, message)
		}
	}
	for _, m := range []Manifest{{Ignore: []string{"messages"}}, {Mask: []string{"("}}} {
		if _, err := Matcher(m); err == nil || commandLineAdvice.MatchString(err.Error()) {
			t.Errorf("%+v: a Go caller gets: %v", m, err)
		}
	}
}
