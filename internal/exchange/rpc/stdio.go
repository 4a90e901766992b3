package rpc

import (
	"io"
	"net/url"
	"strings"
)

// StdioScheme begins the URL of an exchange with a stdio server, as in stdio:///tickets.
const StdioScheme = "stdio"

// StdioName returns the name of the stdio server that a recorded URL stands for.
func StdioName(address string) (name string, ok bool) {
	return strings.CutPrefix(address, StdioScheme+":///")
}

// ServerName names the server at a recorded URL, for people.
func ServerName(address string) string {
	if name, ok := StdioName(address); ok {
		return name
	}
	if u, err := url.Parse(address); err == nil {
		return u.Host + u.Path
	}
	return address
}

// A Pipe carries lines both ways, and each way can end by itself.
type Pipe interface {
	io.ReadWriter
	CloseWrite() error
}

// A Connection is one client's use of a stdio server.
type Connection struct {
	Name string // of the server
	Case string // of the requests that name none
	// Secrets are the server's credentials, which must not be recorded if it repeats them.
	Secrets []string
	Client  Pipe
	Server  Pipe // nil in a replay
}
