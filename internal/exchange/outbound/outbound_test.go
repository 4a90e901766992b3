package outbound

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestDialThroughAProxy(t *testing.T) {
	office := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic bWU6c2VjcmV0" { // me:secret
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		// A server that speaks first can get its greeting into the reply's packet.
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\nhello from "+r.Host)
	}))
	defer office.Close()
	through := &url.URL{Scheme: "http", Host: office.Listener.Addr().String(), User: url.UserPassword("me", "secret")}

	conn, err := dialThrough(t.Context(), through, "mail.test:25")
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if got, err := io.ReadAll(conn); string(got) != "hello from mail.test:25" {
		t.Errorf("got %q, %v", got, err)
	}

	through.User = url.UserPassword("me", "mistyped")
	_, err = dialThrough(t.Context(), through, "mail.test:25")
	if err == nil || !strings.Contains(err.Error(), "407") || strings.Contains(err.Error(), "mistyped") {
		t.Errorf("got %v", err)
	}
}
