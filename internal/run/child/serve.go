// Package child serves a proxy on local ports, and runs the user's command as a
// child process.
package child

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/outbound"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/run/intercept"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/proxy"
)

// Options say where and how a proxy is served.
type Options struct {
	// Address is HOST:PORT, or a bare port for 127.0.0.1. Each further upstream gets
	// the next port. Port 0 picks a free port for each.
	Address string
	// Given holds the values of --upstream.
	Given []string
	// Intercept also says by which way the command comes in, and whether it is recorded.
	Intercept intercept.Options
}

// Servers are a proxy's listeners, one for each upstream. The first is also the
// command's HTTPS_PROXY.
type Servers struct {
	// Origins are the listeners' URLs, in the order of the proxy's upstreams.
	Origins []string
	// Environment holds the NAME=value pairs that point a command at the listeners.
	Environment []string

	listeners   []net.Listener
	servers     []*http.Server
	interceptor *intercept.Interceptor // nil with --via variables
}

// Serve starts to serve p.
func Serve(p *proxy.Proxy, o Options) (*Servers, error) {
	s := new(Servers)
	if err := s.start(p, o); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Servers) start(p *proxy.Proxy, o Options) error {
	upstreams := p.Upstreams()
	if err := s.listen(upstreams, o); err != nil {
		return err
	}
	if err := s.checkForLoops(upstreams, o); err != nil {
		return err
	}
	s.Environment = providers.Environment(upstreams, s.Origins, o.Intercept.Via, !o.Intercept.Record)
	if o.Intercept.Via.Intercepts() {
		if err := s.startIntercepting(p, o.Intercept); err != nil {
			return err
		}
	}
	// A test harness adds its case header only to the requests for these hosts.
	served := slices.Concat(lists.Map(s.Origins, hostOf), o.Intercept.Hosts)
	s.Environment = append(s.Environment, "TOOLTAPE_HOSTS="+strings.Join(served, ","))

	for i, listener := range s.listeners {
		handler := p.Handler(i)
		if s.interceptor != nil {
			handler = s.interceptor.Handler(hostOf(s.Origins[i]), upstreams[i], handler)
		}
		// The proxy reports its own failures, so net/http need not log them.
		server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
		s.servers = append(s.servers, server)
		go func() { _ = server.Serve(listener) }() // Serve returns an error when the server is closed
	}
	return nil
}

// listen opens a listener for each upstream.
func (s *Servers) listen(upstreams []cassettes.Upstream, o Options) error {
	address := o.Address
	if !strings.Contains(address, ":") {
		address = "127.0.0.1:" + address
	}
	host, portText, err := net.SplitHostPort(address)
	port, portErr := strconv.Atoi(portText)
	if err != nil || portErr != nil {
		return fmt.Errorf("--listen %s: want HOST:PORT, such as 127.0.0.1:8080", address)
	}
	for i, u := range upstreams {
		// The user has not left room for an upstream that tooltape added to theirs.
		added := i >= len(o.Given) && (len(o.Given) > 0 || u.Name == providers.OllamaName)
		if added && o.Intercept.Record {
			port = 0
		}
		listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
		if err != nil {
			return fmt.Errorf("--listen: %w", err)
		}
		if port != 0 {
			port++
		}
		at := *listener.Addr().(*net.TCPAddr)
		if at.IP.IsUnspecified() {
			at.IP = net.IPv4(127, 0, 0, 1)
		}
		s.listeners, s.Origins = append(s.listeners, listener), append(s.Origins, "http://"+at.String())
	}
	return nil
}

// checkForLoops finds the variables that an earlier run printed, if they are still
// exported. The proxy would forward requests to itself.
func (s *Servers) checkForLoops(upstreams []cassettes.Upstream, o Options) error {
	for _, u := range upstreams {
		if o.Intercept.Record && s.listensAt(u.URL) {
			return fmt.Errorf("the upstream %s is the proxy's own address; unset the base-URL variables that an earlier run printed, or give --upstream", u.URL)
		}
	}
	through, _ := outbound.ProxyFor(&http.Request{URL: &url.URL{Scheme: "https", Host: "any.invalid"}})
	if o.Intercept.Via.Intercepts() && through != nil && s.listensAt("http://"+through.Host) {
		return errors.New("HTTPS_PROXY is the proxy's own address; unset the proxy variables that an earlier run printed")
	}
	return nil
}

func (s *Servers) listensAt(address string) bool {
	address = strings.Replace(address, "//localhost:", "//127.0.0.1:", 1)
	return slices.ContainsFunc(s.Origins, func(origin string) bool { return strings.HasPrefix(address+"/", origin+"/") })
}

func (s *Servers) startIntercepting(p *proxy.Proxy, o intercept.Options) (err error) {
	beyondLoopback := !s.listeners[0].Addr().(*net.TCPAddr).IP.IsLoopback()
	if s.interceptor, err = intercept.New(p, o, beyondLoopback); err != nil {
		return err
	}
	env, err := s.interceptor.Environment(hostOf(s.Origins[0]))
	s.Environment = append(s.Environment, env...)
	return err
}

func hostOf(origin string) string { return strings.TrimPrefix(origin, "http://") }

// Close drops every connection, and reports the traffic that did not reach the recorder.
func (s *Servers) Close() (report intercept.Report) {
	if s.interceptor != nil {
		report = s.interceptor.Close()
	}
	for _, server := range s.servers {
		server.Close()
	}
	for _, listener := range s.listeners {
		listener.Close()
	}
	return report
}
