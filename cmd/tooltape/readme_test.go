package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// TestReadmeAgainstStrictProvider runs the README's commands that run a sweep or
// a suite, with real MCP servers, against a provider that refuses what real ones do.
// On Chat they run as written. The other APIs need only --api.
func TestReadmeAgainstStrictProvider(t *testing.T) {
	modules := testenv.NodeModules(t)
	var sweeps, suites []string
	for _, b := range manualBlocks(t, "sh") {
		switch {
		case b.page != "README.md":
		case strings.Contains(b.text, "tooltape sweep"):
			sweeps = append(sweeps, commandLines(b.text)...)
		case strings.Contains(b.text, "tooltape init"):
			suites = append(suites, commandLines(b.text)...)
		}
	}
	if len(sweeps) == 0 || len(suites) == 0 {
		t.Fatal("the README has no sweep or no suite")
	}
	for _, api := range apis {
		t.Run(api+"/sweep", func(t *testing.T) {
			newFirstRun(t, fakeprovider.Account{}, callFirstTool).runReadme(sweeps, api)
		})
		for name, argument := range map[string]string{
			"@modelcontextprotocol/server-filesystem": ".",
			"@modelcontextprotocol/server-everything": "stdio",
			"@mapbox/mcp-server":                      "",
		} {
			t.Run(api+"/"+filepath.Base(name), func(t *testing.T) {
				r := newFirstRun(t, fakeprovider.Account{}, callFirstTool)
				r.serveAsOwn(plain.Quote(filepath.Join(modules, name, "dist", "index.js"))+" "+argument).runReadme(suites, api)
			})
		}
	}
}

// serveAsOwn returns a project, with a branch beside it, in which
// `node dist/server.js` starts the given server.
func (r firstRun) serveAsOwn(server string) firstRun {
	node, err := exec.LookPath("node")
	r.must(err)
	script := "#!/bin/sh\nOTEL_SDK_DISABLED=true exec " + plain.Quote(node) + " " + server + "\n"
	files := []txtar.File{{Name: "bin/node", Data: []byte(script)}, {Name: "project/README"}, {Name: "branch/README"}}
	r.must(txtar.Write(&txtar.Archive{Files: files}, r.dir))
	r.must(os.Chmod(r.path("bin/node"), 0o755))
	r = r.with("PATH=" + r.path("bin") + ":" + os.Getenv("PATH"))
	r.dir = r.path("project")
	return r
}

func (r firstRun) runReadme(lines []string, api string) {
	for _, line := range lines {
		line, _, _ = strings.Cut(line, " # ")
		if api != "chat" && slices.Contains(strings.Fields(line), "--model") {
			line += " --api " + api
		}
		if output, err := r.command("sh", "-c", line).CombinedOutput(); err != nil {
			r.t.Fatalf("%s: %v\n%s", line, err, output)
		}
	}
	if r.provider.Requests() == 0 {
		r.t.Error("no request was sent")
	}
}
