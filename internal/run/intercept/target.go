package intercept

import (
	"errors"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// hostName matches a name of at most 253 characters, which is the limit of DNS.
var hostName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,252}$`)

var errBadTarget = errors.New("CONNECT needs HOST:PORT, with a host of at most 253 ASCII characters and a port from 1 to 65535")

// parseTarget reads the HOST:PORT of a CONNECT request. It returns them in one
// spelling, so that "API.Example.:0443" cannot pass for another host.
func parseTarget(text string) (address string, err error) {
	host, portText, err := net.SplitHostPort(text)
	if err != nil {
		return "", errBadTarget
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || port == 0 {
		return "", errBadTarget
	}
	ip, err := netip.ParseAddr(host)
	isAddress := err == nil && ip.Zone() == ""
	if !isAddress && !hostName.MatchString(host) {
		return "", errBadTarget
	}
	return net.JoinHostPort(plainHost(host), strconv.FormatUint(port, 10)), nil
}

func plainHost(host string) string { return strings.TrimRight(strings.ToLower(host), ".") }

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// originOf returns u's scheme and host, in lower case and without a default port.
func originOf(u *url.URL) *url.URL {
	host := net.JoinHostPort(plainHost(u.Hostname()), u.Port())
	host = strings.TrimSuffix(host, ":"+defaultPorts[u.Scheme])
	return &url.URL{Scheme: u.Scheme, Host: strings.TrimSuffix(host, ":")}
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
