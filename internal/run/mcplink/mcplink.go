// Package mcplink connects `tooltape mcp`, which an MCP client starts in place of
// its server, to the proxy of the record or replay that it runs under.
//
// The run calls [Listen], and gives its command the link's address. `tooltape mcp`
// calls [Join]. The server stays a child of `tooltape mcp`, so it has the folder
// and the variables that the client meant it to have.
package mcplink

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// addressVariable holds the link's address, which is PORT-TOKEN.
const addressVariable = "TOOLTAPE_MCP"

// MCP's SDKs remove nearly every variable before they start a server, but they
// keep PATH. So the address is also there, as a folder that does not exist.
const pathPrefix = "/nonexistent/tooltape-mcp-"

// Find returns the address of the run that this process is under, or "". If runs
// are nested, it is the innermost.
func Find() string {
	if address := os.Getenv(addressVariable); address != "" {
		return address
	}
	for _, folder := range slices.Backward(filepath.SplitList(os.Getenv("PATH"))) {
		if address, ok := strings.CutPrefix(folder, pathPrefix); ok {
			return address
		}
	}
	return ""
}

// A greeting begins each connection to the link. `tooltape mcp` makes one for its
// client and, when recording, a second for its server.
type greeting struct {
	Token   string
	Name    string
	Case    string
	Secrets []string
	// ServerFor is 0 for a client. For a server, it is the number in its client's welcome.
	ServerFor int
}

// A welcome answers a client's greeting.
type welcome struct {
	Number int
	Record bool
}

// These limit a greeting or a welcome.
const (
	greetingLimit = 1 << 20
	greetingWait  = time.Minute
)

// send writes a value as JSON after its length, so that the other side can read
// exactly that much.
func send(conn net.Conn, value any) error {
	text, err := json.Marshal(value)
	if err == nil {
		_, err = fmt.Fprintf(conn, "%d\n%s", len(text), text)
	}
	return err
}

func receive(conn net.Conn, value any) error {
	_ = conn.SetReadDeadline(time.Now().Add(greetingWait)) // if conn is closed, reading says so
	defer func() { _ = conn.SetReadDeadline(time.Time{}) }()
	limited := io.LimitReader(conn, greetingLimit)
	var length int64
	if _, err := fmt.Fscanln(limited, &length); err != nil {
		return err
	}
	text, err := io.ReadAll(io.LimitReader(limited, length))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, value)
}
