package intercept

import (
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/providers"
)

// Environment returns the NAME=value pairs that send a command's traffic through
// the interceptor, which listens at address, and make the command trust it. In
// replay they also hold placeholder credentials.
func (in *Interceptor) Environment(address string) ([]string, error) {
	self := &url.URL{Scheme: "http", Host: address}
	if in.password != "" {
		self.User = url.UserPassword("tooltape", in.password)
	}
	var env []string
	setBothCases := func(name, value string) {
		env = append(env, name+"="+value, strings.ToLower(name)+"="+value)
	}
	setBothCases("HTTPS_PROXY", self.String())
	setBothCases("HTTP_PROXY", self.String())
	setBothCases("ALL_PROXY", self.String())
	setBothCases("NO_PROXY", in.directHosts(self.Hostname()))
	env = append(env, "NODE_USE_ENV_PROXY=1")

	trust, err := in.writeBundles()
	if err != nil || in.options.Record {
		return append(env, trust...), err
	}
	credentials, err := in.cloudPlaceholders()
	return slices.Concat(env, trust, providers.PlaceholderKeys(), credentials), err
}

// directHosts returns the value of NO_PROXY. A program's own local servers are
// left alone, unless a recorded one is among them and there is no other way to its traffic.
func (in *Interceptor) directHosts(self string) string {
	onLoopback := func(u cassettes.Upstream) bool {
		base, err := url.Parse(u.URL)
		return err == nil && isLoopback(base.Hostname())
	}
	if in.options.Via == providers.ViaProxy && slices.ContainsFunc(in.proxy.Upstreams(), onLoopback) {
		return ""
	}
	if slices.ContainsFunc(in.options.NamedHosts, namesLoopback) {
		return ""
	}
	direct := []string{"localhost", "127.0.0.1", "::1"}
	if !slices.Contains(direct, self) {
		direct = append(direct, self)
	}
	return strings.Join(direct, ",")
}

// namesLoopback reports whether a --host pattern is this machine, with or without a port.
func namesLoopback(pattern string) bool {
	if host, _, err := net.SplitHostPort(pattern); err == nil {
		return isLoopback(host)
	}
	return isLoopback(pattern)
}
