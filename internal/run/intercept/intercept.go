// Package intercept is the proxy that a command's HTTPS_PROXY names. It opens
// TLS for model hosts and hands their requests to the recorder. It passes
// everything else on unread, and notes where it went.
//
// Call [New], wrap each listener's handler with [Interceptor.Handler], give the
// command [Interceptor.Environment], and call [Interceptor.Close] at the end.
package intercept

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan/bridge"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/proxy"
)

// Options say how an interceptor behaves.
type Options struct {
	// Via is [providers.ViaBoth] or [providers.ViaProxy].
	Via providers.Via
	// Record is false in replay.
	Record bool
	// Hosts are the hosts whose traffic is recorded or replayed.
	Hosts providers.Hosts
	// NamedHosts are the patterns among them that came from --host.
	NamedHosts []string
	// RecordedURLs has one URL for each host that the cassette has requests to.
	RecordedURLs []*url.URL
	// RefuseOthers refuses every other host, instead of passing its traffic on.
	RefuseOthers bool
	// Warn may be called from many goroutines at once.
	Warn func(message string)
}

// An Interceptor serves one run. It is safe for concurrent use.
type Interceptor struct {
	options   Options
	proxy     *proxy.Proxy
	controls  bridge.ProxyControls
	password  string // empty if only this machine can connect
	authority *authority
	folder    string // holds the files that the command's variables name
	clouds    []cloud

	opened *connQueue   // the connections whose requests are read
	server *http.Server // reads them
	passOn http.Handler
	// listeners leads from each of the run's own addresses to its http.Handler.
	listeners sync.Map
	// handshakes is held for reading while a connection is being opened.
	handshakes sync.RWMutex

	mu    sync.Mutex
	hosts map[string]*hostLog
}

// New returns an interceptor for p. If other machines can reach it, it asks
// clients for a password, which is part of the command's proxy variables.
func New(p *proxy.Proxy, o Options, beyondLoopback bool) (_ *Interceptor, err error) {
	in := &Interceptor{options: o, proxy: p, controls: bridge.Proxy(p), opened: newConnQueue(), passOn: newPassOn(), hosts: map[string]*hostLog{}}
	if beyondLoopback {
		in.password = rand.Text()
	}
	if !o.Record {
		in.clouds = cloudsWithoutCredentials()
	}
	if in.authority, err = newAuthority(); err != nil {
		return nil, err
	}
	if in.folder, err = os.MkdirTemp("", "tooltape-run-"); err != nil {
		return nil, fmt.Errorf("the run's certificate cannot be written; set TMPDIR to a writable folder, or use --via variables: %w", err)
	}
	in.server = &http.Server{
		Handler: http.HandlerFunc(in.serveOpened), ConnContext: withOrigin,
		ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
	}
	go func() { _ = in.server.Serve(in.opened) }() // Serve returns an error when the server is closed
	return in, nil
}

// Close drops the opened connections, deletes the run's files, and reports the
// traffic that did not reach the recorder.
func (in *Interceptor) Close() Report {
	in.awaitHandshakes()
	report := in.report()
	in.server.Close()
	_ = os.RemoveAll(in.folder) // what stays behind holds no secret
	return report
}

// Handler returns the handler for an upstream's listener, which is at address. It serves
// the requests that are meant for a proxy, and gives those for the upstream to recorder.
func (in *Interceptor) Handler(address string, upstream cassettes.Upstream, recorder http.Handler) http.Handler {
	base, _ := url.Parse(upstream.URL) // the proxy has parsed it already
	origin := originOf(base)
	direct := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { in.serveModelHost(w, r, origin, recorder) })
	in.listeners.Store(address, direct)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		forProxy := r.Method == http.MethodConnect || r.URL.IsAbs()
		switch {
		case !forProxy:
			direct.ServeHTTP(w, r)
		case !in.admits(r):
			w.Header().Set("Proxy-Authenticate", `Basic realm="tooltape"`)
			refuse(w, http.StatusProxyAuthRequired, "the proxy listens beyond loopback, so it needs the password in the command's HTTPS_PROXY")
		case r.Method == http.MethodConnect:
			in.serveConnect(w, r)
		default:
			in.serveRequest(w, r, originOf(r.URL))
		}
	})
}

// admits reports whether r has the run's password, if there is one.
func (in *Interceptor) admits(r *http.Request) bool {
	if in.password == "" {
		return true
	}
	credentials := &http.Request{Header: http.Header{"Authorization": r.Header["Proxy-Authorization"]}}
	_, password, _ := credentials.BasicAuth()
	return subtle.ConstantTimeCompare([]byte(password), []byte(in.password)) == 1
}

// serveRequest answers a readable request that the client meant for origin.
func (in *Interceptor) serveRequest(w http.ResponseWriter, r *http.Request, origin *url.URL) {
	listener, isOwn := in.listeners.Load(origin.Host)
	switch {
	case isOwn: // when loopback is not exempt, requests to the base URLs come this way too
		listener.(http.Handler).ServeHTTP(w, r)
	case providers.IssuesTokens(origin.Hostname()):
		in.serveCloudToken(w, r, origin)
	case in.options.Hosts.Match(origin):
		in.serveModelHost(w, r, origin, in.controls.HostHandler(origin))
	default:
		in.serveOtherHost(w, r, origin)
	}
}

// serveModelHost gives r to recorder, unless it is one of the two kinds of
// request that are never recorded.
func (in *Interceptor) serveModelHost(w http.ResponseWriter, r *http.Request, origin *url.URL, recorder http.Handler) {
	switch {
	case strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		in.note(origin, func(h *hostLog) { h.wantsWebSocket = true })
		refuse(w, http.StatusUpgradeRequired, "a WebSocket cannot be recorded; use the provider's HTTP API")
	case isOwnTokenExchange(r):
		in.serveOwnToken(w, r, origin)
	default:
		in.note(origin, func(h *hostLog) { h.requested, h.wantsWebSocket = true, false })
		recorder.ServeHTTP(w, r)
	}
}

// refuse answers with an error of the interceptor's own.
func refuse(w http.ResponseWriter, status int, why string) {
	w.Header().Set("X-Tooltape", "refused")
	http.Error(w, "tooltape: "+why, status)
}
