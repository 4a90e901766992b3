package session

import "github.com/tooltape/tooltape/proxy"

// ReadOnlyProxy returns a proxy for looking up the cassette's own answers before
// Start. It sends nothing, does not affect what the run keeps, and needs no Close.
func (s *Session) ReadOnlyProxy() (*proxy.Proxy, error) {
	return proxy.New(s.source, proxy.Options{})
}
