package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/dev/fakenet"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
)

const ticketsURL = "https://tickets.test/mcp"

// newMCPNetSandbox has an MCP server at every host. It numbers its answers, and
// repeats the caller's key in them. It streams them unless the tool is "plain".
func newMCPNetSandbox(t *testing.T) netSandbox {
	var answers atomic.Int64
	net := fakenet.New(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		key := r.Header.Get("Authorization") + r.Header.Get("X-Tickets-Token")
		answer := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"ticket":%d,"for":%q}}`, gjson.GetBytes(body, "id").Int(), answers.Add(1), key)
		w.Header().Set("Mcp-Session-Id", "session-"+canary)
		if gjson.GetBytes(body, "params.name").Str == "plain" {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, answer)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "event: message\ndata: "+answer+"\n\n")
	}))
	return netSandbox{newSandbox(t).with(net.Environment()...).with("TMPDIR=" + t.TempDir()), net}
}

func toolCall(id int, tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q}}`, id, tool)
}

func ticket(id, number int) string { return fmt.Sprintf(`"id":%d,"result":{"ticket":%d,`, id, number) }

func TestMCPThroughHostKeepsNoKeyAndSurvivesAKill(t *testing.T) {
	t.Parallel()
	s := newMCPNetSandbox(t)
	const calls = 20 // enough for the store to make a dictionary
	tools := []string{"plain", "streamed"}
	headers := [][]string{{"Authorization", "Bearer " + canaryKey}, {"X-Tickets-Token", canaryKey}, {"Authorization", canaryKey}}
	p := s.start("tooltape", "record", "run", "--host", "tickets.test")
	for n := range calls {
		s.mentions(p.post(ticketsURL, toolCall(n, tools[n%2]), headers[n%3]...), ticket(n, n+1), canaryKey)
	}
	s.must(p.cmd.Process.Kill())
	s.noCanary("the killed record", p.wait())
	s.noCanaryInFiles()

	s.exits(0, "export", "run", "run")
	s.asked("tickets.test:443")
	p = s.start("tooltape", "replay", "run", "--strict")
	for n := range calls {
		s.mentions(p.post(ticketsURL, toolCall(100+n, tools[n%2])), ticket(100+n, n+1), scrub.Placeholder)
	}
	s.mentions(p.exits(0), "20 replayed")
	s.asked()
	s.noCanaryInFiles()
}

func TestMCPThroughHostHasCasesAndMisses(t *testing.T) {
	t.Parallel()
	s := newMCPNetSandbox(t)
	inMeta := strings.Replace(toolCall(1, "open"), `"name"`, `"_meta":{"tooltape/case":"red"},"name"`, 1)
	p := s.start("tooltape", "record", "run/", "--host", "tickets.test")
	s.mentions(p.post(ticketsURL, inMeta), ticket(1, 1))
	s.mentions(p.post(ticketsURL, toolCall(2, "open"), "X-Tooltape-Case", "blue"), ticket(2, 2))
	p.exits(0)
	s.asked("tickets.test:443")

	p = s.start("tooltape", "replay", "run/", "--strict")
	s.mentions(p.post(ticketsURL, toolCall(7, "open"), "X-Tooltape-Case", "red"), ticket(7, 1))
	p.exits(0)

	p = s.start("tooltape", "replay", "run/")
	s.mentions(p.post(ticketsURL, toolCall(7, "close"), "X-Tooltape-Case", "blue"), `200 {"jsonrpc":"2.0","id":7,"error"`)
	s.mentions(p.exits(1), "tools/call close on the MCP server tickets.test/mcp (case blue)", "record it:\n  tooltape record run/ -- ")
	s.asked()
}

func TestStrictReplayRefusesAnotherHost(t *testing.T) {
	t.Parallel()
	s := newMCPNetSandbox(t)
	p := s.start("tooltape", "record", "run", "--host", "tickets.test")
	s.mentions(p.post(ticketsURL, toolCall(1, "open")), ticket(1, 1))
	p.exits(0)
	s.asked("tickets.test:443")

	p = s.start("tooltape", "replay", "run", "--strict")
	s.mentions(p.post(ticketsURL, toolCall(1, "open")), ticket(1, 1))
	s.mentions(p.post("https://mail.test/mcp", toolCall(2, "send")), "Forbidden")
	s.mentions(p.post("http://chat.test/mcp", toolCall(3, "send")), "403")
	s.mentions(p.exits(1), "mail.test", "chat.test")
	s.asked()
}

func TestTheSampleOfAnInterceptedMCPCallReplays(t *testing.T) {
	t.Parallel()
	s := newMCPNetSandbox(t)
	s.must(os.CopyFS(s.dir, os.DirFS(filepath.Join(testenv.Root(t), "testdata/formats/v1-mcp"))))
	p := s.start("tooltape", "replay", "traffic")
	s.mentions(p.post(ticketsURL, toolCall(9, "open")), ticket(9, 1))
	s.mentions(p.exits(1), "1 replayed", "notes never connected") // the stdio server has a script of its own
	s.asked()
}

func TestHostOnLoopbackIsRecordedBesideTheBaseURLs(t *testing.T) {
	t.Parallel()
	var requests atomic.Int64
	answer := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":1,"result":{"ticket":%d,"open":true}}`, requests.Add(1))
	})
	tickets, model := httptest.NewServer(answer), httptest.NewServer(answer)
	defer tickets.Close()
	defer model.Close()
	s := newMCPNetSandbox(t)
	for _, args := range [][]string{{"record", "run", "--host", "127.0.0.1", "--upstream", model.URL}, {"replay", "run", "--strict"}} {
		p := s.start(append([]string{"tooltape"}, args...)...)
		s.mentions(p.post(tickets.URL, toolCall(1, "open")), ticket(1, 1))
		s.mentions(p.post(p.env["OPENAI_BASE_URL"]+"/embeddings", "{}", "X-Tooltape-Case", "red"), ticket(1, 2))
		s.mentions(p.exits(0), "2 "+args[0]+"ed")
	}
	s.mentions(s.files("run.yaml")["run.yaml"], model.URL+"/embeddings", "red")
}
