// Package child serves a proxy on local ports, and runs the user's command as a
// child process.
package child

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tooltape/tooltape/proxy"
)

// Servers are a proxy's listeners, one for each upstream.
type Servers struct {
	// Origins are the listeners' URLs, in the order of the proxy's upstreams.
	Origins []string
	servers []*http.Server
}

// Serve listens at address, which is HOST:PORT, or a bare port for 127.0.0.1. Each
// further upstream gets the next port. Port 0 picks a free port for each.
func Serve(p *proxy.Proxy, address string, recording bool) (*Servers, error) {
	if !strings.Contains(address, ":") {
		address = "127.0.0.1:" + address
	}
	host, portText, err := net.SplitHostPort(address)
	port, portErr := strconv.Atoi(portText)
	if err != nil || portErr != nil {
		return nil, fmt.Errorf("--listen %s: want HOST:PORT, such as 127.0.0.1:8080", address)
	}
	s := new(Servers)
	for i := range p.Upstreams() {
		listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
		if err != nil {
			s.Close()
			return nil, fmt.Errorf("--listen: %w", err)
		}
		if port != 0 {
			port++
		}
		at := *listener.Addr().(*net.TCPAddr)
		if at.IP.IsUnspecified() {
			at.IP = net.IPv4(127, 0, 0, 1)
		}
		// The proxy reports its own failures, so net/http need not log them.
		server := &http.Server{Handler: p.Handler(i), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
		s.servers, s.Origins = append(s.servers, server), append(s.Origins, "http://"+at.String())
		go func() { _ = server.Serve(listener) }() // Serve returns an error when the server is closed
	}
	// If the base-URL variables that an earlier run printed are still exported,
	// the proxy would forward requests to itself.
	for _, u := range p.Upstreams() {
		upstream := strings.Replace(u.URL, "//localhost:", "//127.0.0.1:", 1)
		for _, origin := range s.Origins {
			if recording && strings.HasPrefix(upstream+"/", origin+"/") {
				s.Close()
				return nil, fmt.Errorf("the upstream %s is the proxy's own address; unset the base-URL variables that an earlier run printed, or give --upstream", u.URL)
			}
		}
	}
	return s, nil
}

// Close drops every connection.
func (s *Servers) Close() {
	for _, server := range s.servers {
		server.Close()
	}
}
