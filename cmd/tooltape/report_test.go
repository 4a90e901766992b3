package main

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/plan/sweep/sweeptest"
	"github.com/tooltape/tooltape/internal/wire"
)

func TestReportOnAPrivateCatalog(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	provider := httptest.NewServer(fakeprovider.New(func(p wire.Prompt, _ *http.Request) fakeprovider.Reply {
		return fakeprovider.Reply{Text: p.Messages[0].Text}
	}))
	defer provider.Close()

	c := sweeptest.Catalog(2, 4, 4)
	recorded := sweeptest.File(t, c)
	for i := range c.Domains[0].Families {
		for j := range c.Domains[0].Families[i].Variants {
			c.Domains[0].Families[i].Variants[j].Query += " Thanks."
		}
	}
	mended := sweeptest.File(t, c)
	const query = "record 70"

	for api, path := range map[string]string{"chat": "/v1", "responses": "/v1", "anthropic": ""} {
		cassette := filepath.Join(t.TempDir(), "run")
		if _, stderr, code := tooltape("sweep", cassette, "--api", api, "--model", "m", "--upstream", provider.URL+path,
			"--catalog", recorded, "--limit", "2", "--counts", "4", "--descriptions", "clean,terse,bare"); code != 0 {
			t.Fatalf("%s: %s", api, stderr)
		}
		report := func(args ...string) string {
			stdout, stderr, code := tooltape(append([]string{"report", cassette, "--format", "json"}, args...)...)
			if code != 0 {
				t.Fatalf("%s %v: %s", api, args, stderr)
			}
			return stdout
		}
		if out := report(); strings.Contains(out, query) || out != report("--catalog", recorded) {
			t.Errorf("%s: the report shows a query, or changes when given its own catalog", api)
		}
		if !strings.Contains(report("--reveal"), query) {
			t.Errorf("%s: --reveal shows no query", api)
		}
		// One target of the two is in the mended domain, and its literal query is in 9 items.
		if out := report("--catalog", mended); !strings.Contains(out, `"graded": 27`) || !strings.Contains(out, "9 × the query") {
			t.Errorf("%s: the mended catalog gave\n%.900s", api, out)
		}
	}
}
