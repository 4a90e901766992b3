package mcp

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/plan/suite"
)

// The test binary is also the servers: its first argument picks a behaviour.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && strings.HasPrefix(os.Args[1], "serve-") {
		serve(strings.TrimPrefix(os.Args[1], "serve-"))
		return
	}
	os.Exit(m.Run())
}

func server(t *testing.T, behaviour string) *suite.Server {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return &suite.Server{Command: []string{self, "serve-" + behaviour}, Env: map[string]string{"GORACE": "atexit_sleep_ms=0"}}
}

// exactSchema changes if it passes through a map or a float64.
const exactSchema = `{"type":"object","properties":{"z":{"maximum":9007199254740993,"default":1.0},"a":{"description":"<é>"}}}`

func serve(behaviour string) {
	behaviour, family := strings.CutSuffix(behaviour, "-with-child")
	if family {
		// Neither this process nor its child goes when asked to.
		signal.Ignore(syscall.SIGTERM)
		child := exec.Command(os.Args[0], "serve-hang")
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		_ = child.Start()
		_ = os.WriteFile("pids.new", fmt.Appendln(nil, os.Getpid(), child.Process.Pid), 0o644)
		_ = os.Rename("pids.new", "pids")
	}
	fmt.Fprintln(os.Stderr, "starting with", os.Getenv("KEY"))
	switch behaviour {
	case "print":
		fmt.Print("printed\r\n")
		return
	case "crash":
		os.Exit(7)
	case "noisy":
		fmt.Fprint(os.Stderr, strings.Repeat("noise\n", 100_000), "last words")
		os.Exit(1)
	case "logs-to-stdout":
		fmt.Println("Listening with", os.Getenv("KEY"))
	case "hang":
		time.Sleep(2 * time.Minute)
	}
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		if request := gjson.Parse(requests.Text()); request.Get("id").Exists() {
			fmt.Printf("{\"jsonrpc\":\"2.0\",\"id\":%s,%s}\r\n", request.Get("id").Raw, respond(behaviour, request))
		}
	}
}

// respond returns the result or the error for a request.
func respond(behaviour string, request gjson.Result) string {
	cursor := request.Get("params.cursor").String()
	switch method := request.Get("method").String(); {
	case behaviour == "modern" && method == "server/discover":
		return `"result":{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}},"instructions":"Be kind."}`
	case behaviour == "modern" && method == "initialize", behaviour == "unwilling", behaviour == "toolless" && method == "tools/list":
		return `"error":{"code":-32601,"message":"no such method"}`
	case method == "initialize":
		return fmt.Sprintf(`"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"fake"},"instructions":"Be kind.%s"}`, os.Getenv("KEY"))
	case method != "tools/list":
		return `"unexpected":` + method // which is not JSON, and so fails the test
	case behaviour == "late-crash":
		os.Exit(8)
	case behaviour == "empty-cursor" && request.Get("params.cursor").Exists():
		return `"result":{"tools":[{"name":"b"}]}`
	case behaviour == "refuses-empty" && request.Get("params.cursor").Exists():
		return `"error":{"code":-32602,"message":"invalid cursor"}`
	case behaviour == "empty-cursor", behaviour == "refuses-empty", behaviour == "ends-empty":
		return `"result":{"tools":[{"name":"a"}],"nextCursor":""}`
	}
	if page, ok := map[string]string{
		"app":      appTools,
		"loop":     `{"tools":[],"nextCursor":"again"}`,
		"endless":  `{"tools":[],"nextCursor":"x` + cursor + `"}`,
		"empty":    `{"tools":[]}`,
		"nameless": `{"tools":[null]}`,
		"twice":    `{"tools":[{"name":"a"},{"name":"a"}]}`,
		"mistyped": `{"tools":[{"name":7}]}`,
		"echo":     `{"tools":[{"name":"a","inputSchema":{"default":"key=` + os.Getenv("KEY") + `"}}]}`,
	}[behaviour]; ok {
		return `"result":` + page
	}
	if cursor == "" {
		return `"result":{"tools":[{"name":"zebra","description":"Last.","inputSchema": ` + exactSchema + `}],"nextCursor":"2"}`
	}
	return `"result":{"tools":[{"name":"ant","inputSchema":{ "type" : "object" }}]}`
}
