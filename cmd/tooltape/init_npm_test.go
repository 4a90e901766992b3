package main

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// TestInitThenEval runs the starter suite, unedited, on servers that others wrote.
func TestInitThenEval(t *testing.T) {
	modules := testenv.NodeModules(t)
	for name, server := range map[string]struct{ argument, api, tool string }{
		"@modelcontextprotocol/server-filesystem": {".", "chat", "read_text_file"},
		"@modelcontextprotocol/server-everything": {"stdio", "responses", "echo"},
		"@mapbox/mcp-server":                      {"", "anthropic", "DirectionsTool"},
	} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			path := filepath.Join(dir, "suite.yaml")
			// The pinned versions have no telemetry. The variable is for any that adds it.
			command := "env -u MAPBOX_ACCESS_TOKEN OTEL_SDK_DISABLED=true node " + plain.Quote(filepath.Join(modules, name, "dist", "index.js")) + " " + server.argument
			succeed := func(args ...string) string {
				stdout, stderr, code := tooltape(args...)
				if code != 0 {
					t.Fatalf("%s exited with %d:\n%s%s", args[0], code, stdout, stderr)
				}
				return stdout
			}
			succeed("init", "--mcp", command, "--timeout", "2m", path)
			succeed("lint", path)

			f, err := suite.Load(path)
			if err != nil {
				t.Fatal(err)
			}
			if f.Suite.ByID()[server.tool] == nil {
				t.Errorf("no case is for %s", server.tool)
			}
			cases := len(f.Suite.Cases)
			provider := fakeprovider.New(func(prompt wire.Prompt, _ *http.Request) fakeprovider.Reply {
				if len(prompt.Tools) != cases-1 {
					t.Errorf("%d tools were offered, want %d", len(prompt.Tools), cases-1)
				}
				for _, c := range f.Suite.Cases {
					if len(prompt.Messages) == 1 && prompt.Messages[0].Text == c.Prompt && len(c.Expect.First) > 0 {
						return fakeprovider.Call(c.Expect.First[0], "{}")
					}
				}
				return fakeprovider.Reply{Text: "Done."}
			})
			upstream := httptest.NewServer(provider)
			defer upstream.Close()

			eval := []string{"eval", filepath.Join(dir, "routing"), "--suite", path, "--format", "json"}
			report := succeed(append(eval, "--model", "scripted", "--api", server.api, "--upstream", upstream.URL+"/v1", "--reps", "1")...)
			if pass := gjson.Get(report, "metrics.pass"); int(pass.Get("k").Int()) != cases || int(pass.Get("n").Int()) != cases {
				t.Errorf("pass is %s, want all %d", pass, cases)
			}
			if again := succeed(append(eval, "--offline")...); again != report || provider.Requests() != 2*cases-1 {
				t.Errorf("after %d requests, the offline report is:\n%s", provider.Requests(), again)
			}
		})
	}
}
