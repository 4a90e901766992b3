package main

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/testenv"
)

// The protocol's eras, by their last revisions: with a handshake and sessions, and without.
const (
	handshakeEra = "2025-11-25"
	statelessEra = "2026-07-28"
)

func TestMCPWithPythonSDK(t *testing.T) {
	testMCPAgent(t, "agent.py", "server.py", map[string]int{handshakeEra: 6, statelessEra: 4})
}

func TestMCPWithTypeScriptSDK(t *testing.T) {
	testMCPAgent(t, "agent.mjs", "server.mjs", map[string]int{handshakeEra: 4, statelessEra: 4})
}

func TestMCPWithOlderTypeScriptClientAndPythonServer(t *testing.T) {
	testMCPAgent(t, "agent_v1.mjs", "server.py", map[string]int{handshakeEra: 4})
}

// interpreterOf returns the program that runs a script, and installs what the script imports.
func (s *sandbox) interpreterOf(script string) string {
	if filepath.Ext(script) == ".py" {
		return testenv.Python(s.t)
	}
	if err := os.Symlink(testenv.NodeModules(s.t), s.path("node_modules")); !os.IsExist(err) {
		s.must(err)
	}
	return "node"
}

// testMCPAgent records an agent that opens tickets on a stdio and an HTTP server,
// and replays it with both servers gone. It expects a number of tickets in each era.
func testMCPAgent(t *testing.T, agent, serverScript string, tickets map[string]int) {
	t.Parallel()
	const canary = "canary-0123456789abcdef"
	s := newSandbox(t)
	interpreter := s.interpreterOf(agent)
	s = s.with("INTERPRETER="+s.interpreterOf(serverScript), "SERVER="+serverScript, "BEARER=Bearer "+canary)
	s.must(os.CopyFS(s.dir, os.DirFS(filepath.Join(testenv.Root(s.t), "testdata/sdk/mcp"))))
	server := s.command(s.interpreterOf(serverScript), serverScript, "http")
	output, err := server.StdoutPipe()
	s.must(err)
	s.must(server.Start())
	address, err := bufio.NewReader(output).ReadString('\n')
	s.must(err)

	recorded, _ := s.exits(0, "record", "run", "--upstream", "TICKETS_URL="+strings.TrimSpace(address), "--", interpreter, agent, "1")
	s.must(server.Process.Kill())
	_ = server.Wait() // it reports the kill
	s.must(os.Remove(s.path(serverScript)))
	opened := s.files("opened")["opened"]
	replayed, _ := s.exits(0, "replay", "run", "--strict", "--", interpreter, agent, "3")

	// Concurrent calls print in any order.
	if !slices.Equal(slices.Sorted(strings.Lines(recorded)), slices.Sorted(strings.Lines(replayed))) {
		s.t.Errorf("recorded:\n%sreplayed:\n%s", recorded, replayed)
	}
	total := 0
	for era, want := range tickets {
		total += want
		if strings.Count(replayed, era) != want {
			t.Errorf("want %d tickets under %s in:\n%s", want, era, replayed)
		}
	}
	if now := s.files("opened")["opened"]; now != opened || strings.Count(now, "\n") != total {
		t.Errorf("the servers wrote %q, and it is %q after the replay; want %d lines in both", opened, now, total)
	}
	files := s.files("run.yaml")
	maps.Copy(files, s.files(".tooltape/*"))
	for name, text := range files {
		if strings.Contains(text, canary) {
			s.t.Errorf("%s holds the key", name)
		}
	}
}

// The first release's cassette and store hold requests with their ids, and notifications too.
func TestFirstReleaseMCPReplays(t *testing.T) {
	const (
		call         = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"open"}}`
		notification = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	)
	s := newSandbox(t)
	server := s.listen(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"jsonrpc":"2.0","id":1,"result":{}}`)
	}))
	converse := func(p *liveProxy, id int) {
		_, _, err := p.send("POST", p.url+"/mcp", nil, notification)
		s.must(err)
		_, answer, err := p.send("POST", p.url+"/mcp", nil, fmt.Sprintf(call, id))
		s.must(err)
		s.mentions(answer, fmt.Sprintf(`"id":%d,"result"`, id))
		p.exits(0)
	}
	converse(s.start(testenv.FirstRelease(t), "record", "run", "--upstream", server.URL), 1)
	server.Close()
	converse(s.start("tooltape", "replay", "run", "--strict"), 1)
	converse(s.start("tooltape", "replay", "run", "--strict"), 7)
}

func TestKillKeepsFinishedMCPCall(t *testing.T) {
	s := newSandbox(t)
	s.write("server.sh", `read -r call; echo '{"jsonrpc":"2.0","id":1,"result":{}}'; cat`)
	// The client kills its parent, the recorder, as soon as it has the answer.
	s.write("client.sh", `echo '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"open"}}' |
		tooltape mcp tickets -- sh server.sh | { read -r answer; kill -9 $PPID; }`)
	s.exits(-1, "record", "run", "--", "sh", "client.sh")
	s.exits(0, "export", "run", "run")
	list, _ := s.exits(0, "show", "run")
	s.mentions(list, "200     tickets: tools/call open")
}
