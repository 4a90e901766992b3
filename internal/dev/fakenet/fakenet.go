// Package fakenet stands in for the internet in tests. It is a proxy on loopback
// that serves every host name itself, over TLS with a root of its own, so nothing
// that is sent through it leaves the machine.
package fakenet

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// A Net serves every host with one handler.
type Net struct {
	// URL is the proxy's address, and RootFile holds the certificate to trust.
	URL, RootFile string

	root *x509.Certificate
	key  *ecdsa.PrivateKey

	mu    sync.Mutex
	asked []string
}

// New starts a net that lasts until the test ends.
func New(t testing.TB, handler http.Handler) *Net {
	t.Helper()
	n := &Net{RootFile: filepath.Join(t.TempDir(), "root.pem")}
	if err := n.makeRoot(); err != nil {
		t.Fatal(err)
	}
	hosts := httptest.NewUnstartedServer(handler)
	hosts.TLS, hosts.Config.ErrorLog = &tls.Config{GetCertificate: n.certificate}, log.New(io.Discard, "", 0)
	hosts.StartTLS()
	t.Cleanup(hosts.Close)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n.mu.Lock()
		n.asked = append(n.asked, r.Host)
		n.mu.Unlock()
		if r.Method == http.MethodConnect {
			tunnel(w, hosts.Listener.Addr().String())
		} else {
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	n.URL = proxy.URL
	return n
}

// Environment returns the variables that send a program's traffic to the net.
func (n *Net) Environment() []string {
	return []string{
		"HTTPS_PROXY=" + n.URL, "HTTP_PROXY=" + n.URL,
		"SSL_CERT_FILE=" + n.RootFile, "REQUESTS_CA_BUNDLE=" + n.RootFile, "NODE_EXTRA_CA_CERTS=" + n.RootFile,
	}
}

// Asked returns the hosts that were asked for since the last call: one for each
// tunnel, and one for each plain request.
func (n *Net) Asked() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	asked := n.asked
	n.asked = nil
	return asked
}

func tunnel(w http.ResponseWriter, address string) {
	server, err := net.Dial("tcp", address)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(server, client)
		server.Close()
	}()
	_, _ = io.Copy(client, server)
}

func (n *Net) makeRoot() (err error) {
	if n.key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader); err != nil {
		return err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "fakenet"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, n.key.Public(), n.key)
	if err != nil {
		return err
	}
	if n.root, err = x509.ParseCertificate(der); err != nil {
		return err
	}
	return os.WriteFile(n.RootFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o644)
}

func (n *Net) certificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "a host"}, DNSNames: []string{hello.ServerName},
		NotBefore: n.root.NotBefore, NotAfter: n.root.NotAfter,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, n.root, n.key.Public(), n.key)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: n.key}, err
}
