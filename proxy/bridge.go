package proxy

import (
	"net/http"

	"github.com/tooltape/tooltape/internal/plan/bridge"
)

// The command needs these methods, and users do not, so they are not exported.
func init() {
	bridge.Proxy = func(handler http.Handler) bridge.ProxyControls {
		p := handler.(*Proxy)
		return bridge.ProxyControls{HostHandler: p.hostHandler, RelayMCP: p.relayMCP, SetGate: p.setGate, Leftovers: p.leftovers}
	}
}
