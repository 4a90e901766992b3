// Package outbound connects to other hosts through the proxy that tooltape's own
// environment names, as in an office. Loopback is always reached directly.
package outbound

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
)

const (
	dialTimeout = 30 * time.Second
	// maxReply limits the head of a proxy's reply to CONNECT.
	maxReply = 64 << 10
)

var proxyFunc = sync.OnceValue(func() func(*url.URL) (*url.URL, error) {
	config := httpproxy.FromEnvironment()
	// Go ignores ALL_PROXY, but the command's own HTTP client would have used it.
	all := cmp.Or(os.Getenv("ALL_PROXY"), os.Getenv("all_proxy"))
	config.HTTPProxy = cmp.Or(config.HTTPProxy, all)
	config.HTTPSProxy = cmp.Or(config.HTTPSProxy, all)
	return config.ProxyFunc()
})

// ProxyFor returns the proxy for a request, or nil if it goes directly. It suits
// the Proxy field of an [http.Transport].
func ProxyFor(r *http.Request) (*url.URL, error) { return proxyFunc()(r.URL) }

// Dial opens a connection to address, which is HOST:PORT.
func Dial(ctx context.Context, address string) (net.Conn, error) {
	through, err := proxyFunc()(&url.URL{Scheme: "https", Host: address})
	if err != nil {
		return nil, err
	}
	return dialThrough(ctx, through, address)
}

func dialThrough(ctx context.Context, through *url.URL, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	if through == nil {
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	}
	if through.Scheme == "http" || through.Scheme == "https" {
		return connect(ctx, through, address)
	}
	socks, err := proxy.FromURL(through, proxy.Direct)
	if err != nil {
		return nil, err
	}
	return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
}

// connect asks an HTTP proxy for a tunnel to address.
func connect(ctx context.Context, through *url.URL, address string) (net.Conn, error) {
	dial, port := new(net.Dialer).DialContext, "80"
	if through.Scheme == "https" {
		dial, port = new(tls.Dialer).DialContext, "443"
	}
	conn, err := dial(ctx, "tcp", net.JoinHostPort(through.Hostname(), cmp.Or(through.Port(), port)))
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	defer stop()

	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if through.User != nil {
		password, _ := through.User.Password()
		pair := through.User.Username() + ":" + password
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(pair)))
	}
	if err := exchange(conn, request); err != nil {
		conn.Close()
		return nil, fmt.Errorf("the proxy %s gave no tunnel: %w", through.Host, err)
	}
	return conn, nil
}

// exchange sends a CONNECT request and checks the reply.
func exchange(conn net.Conn, request *http.Request) error {
	if err := request.Write(conn); err != nil {
		return err
	}
	reply, err := http.ReadResponse(bufio.NewReader(byteByByte{io.LimitReader(conn, maxReply)}), request)
	if err != nil {
		return err
	}
	if reply.StatusCode/100 != 2 {
		return fmt.Errorf("it answered with status %d", reply.StatusCode)
	}
	return nil
}

// byteByByte keeps a buffered reader from taking the tunnel's first bytes together
// with the reply before them.
type byteByByte struct{ io.Reader }

func (r byteByByte) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(len(p), 1)]) }
