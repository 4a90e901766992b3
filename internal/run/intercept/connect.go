package intercept

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/tooltape/tooltape/internal/providers"
)

const (
	// handshakeTimeout is how long a client may take to begin and finish TLS.
	handshakeTimeout = time.Minute
	// tlsHandshake is the first byte that a TLS client sends.
	tlsHandshake = 0x16
)

// serveConnect opens or tunnels the connection that a CONNECT request asks for.
func (in *Interceptor) serveConnect(w http.ResponseWriter, r *http.Request) {
	address, err := parseTarget(r.RequestURI)
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	origin := originOf(&url.URL{Scheme: "https", Host: address})
	if !in.opens(origin) {
		in.tunnel(w, r, address, origin)
		return
	}
	in.handshakes.RLock()
	defer in.handshakes.RUnlock()
	client, err := accept(w)
	if err != nil {
		return
	}
	if conn := in.open(client, address); conn != nil {
		in.opened.add(conn)
	} else {
		client.Close()
	}
}

// awaitHandshakes waits briefly for the handshakes that are under way. A command
// may refuse the certificate and exit before its refusal has been read.
func (in *Interceptor) awaitHandshakes() {
	done := make(chan struct{})
	go func() {
		in.handshakes.Lock()
		defer in.handshakes.Unlock()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(time.Second): // the client has outlived the command
	}
}

// opens reports whether the interceptor reads the requests to origin.
func (in *Interceptor) opens(origin *url.URL) bool {
	var refused bool
	in.note(origin, func(h *hostLog) { refused = h.refusedCertificate })
	if providers.IssuesTokens(origin.Hostname()) {
		return in.makesTokensFor(origin.Hostname()) && !refused
	}
	// Replay never tunnels a model host, since the request would be paid for.
	givenUp := refused && in.options.Record
	return in.options.Hosts.Match(origin) && !givenUp
}

// open returns the connection from which the client's requests can be read, or
// nil if there will be none.
func (in *Interceptor) open(client *clientConn, address string) net.Conn {
	_ = client.SetDeadline(time.Now().Add(handshakeTimeout)) // if this fails, so does the next read
	defer func() { _ = client.SetDeadline(time.Time{}) }()
	first, err := client.reader.Peek(1)
	if err != nil {
		return nil
	}
	if first[0] != tlsHandshake { // Node's fetch asks for a tunnel even for plain HTTP
		client.origin = originOf(&url.URL{Scheme: "http", Host: address})
		return client
	}
	client.origin = originOf(&url.URL{Scheme: "https", Host: address})
	conn := tls.Server(client, in.authority.configFor(client.origin.Hostname()))
	if err := conn.Handshake(); err != nil {
		in.handshakeFailed(client.origin, hungUp(err))
		return nil
	}
	in.note(client.origin, func(h *hostLog) { h.connected = true })
	return conn
}

// hungUp reports whether a handshake ended without the client saying why.
func hungUp(err error) bool {
	for _, cause := range []error{io.EOF, io.ErrUnexpectedEOF, syscall.ECONNRESET, syscall.EPIPE, os.ErrDeadlineExceeded} {
		if errors.Is(err, cause) {
			return true
		}
	}
	return false
}

// accept agrees to a CONNECT request, and takes its connection over from net/http.
func accept(w http.ResponseWriter) (*clientConn, error) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return nil, err
	}
	// A client may have sent more without waiting for the reply.
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	if _, err := io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		conn.Close()
		return nil, err
	}
	return &clientConn{Conn: conn, reader: bufio.NewReader(io.MultiReader(bytes.NewReader(early), conn))}, nil
}

// A clientConn is a client's connection after its CONNECT request.
type clientConn struct {
	net.Conn
	reader *bufio.Reader
	origin *url.URL // where the client believes that it is connected
}

func (c *clientConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

type originKey struct{}

// withOrigin lets the handler of an opened connection know its origin.
func withOrigin(ctx context.Context, conn net.Conn) context.Context {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	return context.WithValue(ctx, originKey{}, conn.(*clientConn).origin)
}

// serveOpened goes by the host of the CONNECT request and not by the Host header,
// so that a request cannot reach a host other than the one that was checked.
func (in *Interceptor) serveOpened(w http.ResponseWriter, r *http.Request) {
	in.serveRequest(w, r, r.Context().Value(originKey{}).(*url.URL))
}

// A connQueue is a listener for connections that are already established.
type connQueue struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func newConnQueue() *connQueue {
	return &connQueue{conns: make(chan net.Conn), closed: make(chan struct{})}
}

func (q *connQueue) add(conn net.Conn) {
	select {
	case q.conns <- conn:
	case <-q.closed:
		conn.Close()
	}
}

func (q *connQueue) Accept() (net.Conn, error) {
	select {
	case conn := <-q.conns:
		return conn, nil
	case <-q.closed:
		return nil, net.ErrClosed
	}
}

func (q *connQueue) Close() error {
	q.once.Do(func() { close(q.closed) })
	return nil
}

func (q *connQueue) Addr() net.Addr { return new(net.TCPAddr) }
