// Package weburl reads the addresses of providers and MCP servers.
package weburl

import (
	"net/url"
	"strings"
)

// Parse reports whether text is an http or https URL with a host. It refuses a
// colon with no port, which is what an unset $PORT leaves. It gives no error,
// since that would quote the text, and a key may be in it.
func Parse(text string) (*url.URL, bool) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.HasSuffix(u.Host, ":") {
		return nil, false
	}
	return u, true
}
