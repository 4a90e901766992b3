package proxy

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// answerUnlessRemote refuses a request from a web page on another machine. A page cannot
// reach the proxy over TLS, so there the Origin is one that a program chose to send.
func (p *Proxy) answerUnlessRemote(route route, r *http.Request) (*http.Response, error) {
	origin := r.Header.Get("Origin")
	if r.TLS != nil || !isRemotePage(origin) {
		return p.answer(route, r)
	}
	reason := fmt.Sprintf("its Origin, %q, is not a page on this machine", origin)
	p.refuse("refused a request: " + reason)
	return respond(r, "refused", errorResponse(http.StatusForbidden, "tooltape_refused", reason)), nil
}

// isRemotePage reports whether an Origin header names a web page on another machine.
// Any page that the user has open can send requests to a local port, and so could
// add to a recording or use up its answers.
func isRemotePage(origin string) bool {
	if origin == "" {
		return false
	}
	page, err := url.Parse(origin)
	if err != nil || page.Scheme == "" { // Any page can hide its origin as "null".
		return true
	}
	isWeb := page.Scheme == "http" || page.Scheme == "https" // and not an app or an extension
	return isWeb && !isThisMachine(strings.ToLower(page.Hostname()))
}

// isThisMachine looks no name up, because another machine's name can be pointed at this one.
func isThisMachine(host string) bool {
	ip := net.ParseIP(host)
	if ip == nil {
		return host == "localhost" || strings.HasSuffix(host, ".localhost")
	}
	if ip.IsLoopback() || ip.IsUnspecified() {
		return true
	}
	addresses, _ := net.InterfaceAddrs() // Without them, only loopback counts.
	return slices.ContainsFunc(addresses, func(address net.Addr) bool {
		network, ok := address.(*net.IPNet)
		return ok && network.IP.Equal(ip)
	})
}
