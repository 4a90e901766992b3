// Package weburl parses the URLs of providers and MCP servers.
package weburl

import (
	"net/url"
	"strings"
)

// Parse parses an http or https URL that has a host, and reports whether it could.
// It returns no error, because an error would quote the URL, which may hold a key.
//
// It rejects a colon with no port after it. That is what http://localhost:$PORT
// becomes when the variable is not set.
func Parse(text string) (*url.URL, bool) {
	u, err := url.Parse(text)
	if err != nil {
		return nil, false
	}
	isHTTP := u.Scheme == "http" || u.Scheme == "https"
	if !isHTTP || u.Host == "" || strings.HasSuffix(u.Host, ":") {
		return nil, false
	}
	return u, true
}
