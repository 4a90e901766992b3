package intercept

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/outbound"
)

// allowOther notes that the command asked for a host that is not recorded, and
// reports whether it may have it. If not, allowOther has answered.
func (in *Interceptor) allowOther(w http.ResponseWriter, origin *url.URL) bool {
	if isLoopback(origin.Hostname()) { // this machine is not another host
		return true
	}
	in.note(origin, func(h *hostLog) { h.other = true })
	if in.options.RefuseOthers {
		refuse(w, http.StatusForbidden, fmt.Sprintf("%s is not a model host, and --strict refuses every other; to record it, give record --host %[1]s", origin.Host))
	}
	return !in.options.RefuseOthers
}

// tunnel copies bytes both ways between the client and address, without reading them.
func (in *Interceptor) tunnel(w http.ResponseWriter, r *http.Request, address string, origin *url.URL) {
	if !in.allowOther(w, origin) {
		return
	}
	// net/http cancels r's context if the client only closes its sending side.
	server, err := outbound.Dial(context.WithoutCancel(r.Context()), address)
	if err != nil {
		refuse(w, http.StatusBadGateway, fmt.Sprintf("no connection to %s: %v", address, err))
		return
	}
	defer server.Close()
	client, err := accept(w)
	if err != nil {
		return
	}
	defer client.Close()
	sent := make(chan struct{})
	go func() {
		copyThenEnd(server, client)
		close(sent)
	}()
	copyThenEnd(client.Conn, server)
	<-sent
}

// copyThenEnd copies until from ends, and then tells to that no more will come.
// The other direction stays open, since its answer may still be on the way.
func copyThenEnd(to net.Conn, from io.Reader) {
	_, err := io.Copy(to, from)
	half, canHalfClose := to.(interface{ CloseWrite() error })
	if err != nil || !canHalfClose || half.CloseWrite() != nil {
		to.Close()
	}
}

// serveOtherHost passes on a readable request to a host that is not recorded.
func (in *Interceptor) serveOtherHost(w http.ResponseWriter, r *http.Request, origin *url.URL) {
	if in.allowOther(w, origin) {
		in.send(w, r, origin)
	}
}

// send passes r on to origin, and its answer back, without recording either.
func (in *Interceptor) send(w http.ResponseWriter, r *http.Request, origin *url.URL) {
	r = r.Clone(r.Context())
	r.URL.Scheme, r.URL.Host, r.Host = origin.Scheme, origin.Host, origin.Host
	r.Header.Del(cassettes.CaseHeader)
	r.Header.Del(cassettes.RepHeader)
	in.passOn.ServeHTTP(w, r)
}

func newPassOn() http.Handler {
	return &httputil.ReverseProxy{
		// ReverseProxy drops the parts of a query that Go cannot parse.
		Rewrite:       func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport:     &http.Transport{Proxy: outbound.ProxyFor, DisableCompression: true, IdleConnTimeout: time.Minute},
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0),
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			refuse(w, http.StatusBadGateway, fmt.Sprintf("no answer from %s: %v", r.URL.Host, err))
		},
	}
}
