package mcplink

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"github.com/tooltape/tooltape/internal/exchange/rpc"
	"github.com/tooltape/tooltape/internal/plan/bridge"
	"github.com/tooltape/tooltape/proxy"
)

// A Link accepts the connections of `tooltape mcp` for one run.
type Link struct {
	proxy     *proxy.Proxy
	recording bool
	listener  *net.TCPListener
	token     string
	waiting   sync.Map // from a client's number to the channel that receives its server's connection
}

// Listen serves p on a loopback port until the link is closed.
func Listen(p *proxy.Proxy, recording bool) (*Link, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, fmt.Errorf("cannot listen for `tooltape mcp`: %w", err)
	}
	l := &Link{proxy: p, recording: recording, listener: listener, token: rand.Text()}
	go func() {
		for number := 1; ; number++ {
			conn, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			go l.serve(conn, number)
		}
	}()
	return l, nil
}

// Close stops accepting connections. Those that are open end with the process.
func (l *Link) Close() { l.listener.Close() }

func (l *Link) address() string {
	return fmt.Sprintf("%d-%s", l.listener.Addr().(*net.TCPAddr).Port, l.token)
}

// Variable returns the NAME=value pair that leads `tooltape mcp` to the link.
func (l *Link) Variable() string { return addressVariable + "=" + l.address() }

// Path returns the pair for a PATH that leads there too.
func (l *Link) Path() string {
	path := os.Getenv("PATH")
	if path == "" { // the command searches its own default folders, which a PATH would replace
		return "PATH=/usr/local/bin:/usr/bin:/bin:" + pathPrefix + l.address()
	}
	return "PATH=" + path + string(os.PathListSeparator) + pathPrefix + l.address()
}

func (l *Link) serve(conn *net.TCPConn, number int) {
	var hello greeting
	err := receive(conn, &hello)
	if err != nil || subtle.ConstantTimeCompare([]byte(hello.Token), []byte(l.token)) == 0 {
		conn.Close()
		return
	}
	if client, ok := l.waiting.LoadAndDelete(hello.ServerFor); ok {
		client.(chan *net.TCPConn) <- conn
		return
	}
	defer conn.Close()
	if hello.ServerFor == 0 {
		l.serveClient(conn, number, hello)
	}
}

func (l *Link) serveClient(conn *net.TCPConn, number int, hello greeting) {
	arrival := make(chan *net.TCPConn, 1)
	l.waiting.Store(number, arrival)
	defer l.waiting.Delete(number)
	if send(conn, welcome{number, l.recording}) != nil {
		return
	}
	c := rpc.Connection{Name: hello.Name, Case: hello.Case, Secrets: hello.Secrets, Client: conn}
	if l.recording {
		select {
		case server := <-arrival:
			defer server.Close()
			c.Server = server
		case <-time.After(greetingWait):
			return
		}
	}
	bridge.Proxy(l.proxy).RelayMCP(c)
}
