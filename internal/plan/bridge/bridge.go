// Package bridge lets the command use parts of analyze and proxy that they do not
// export. Whatever a public package exports is promised to users for good, and these
// parts must stay free to change.
//
// Packages analyze and proxy import this one, and set its variables at start-up. It
// cannot import them too, so it uses interfaces in place of their types.
package bridge

import (
	"io"
	"net/http"
	"net/url"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/rpc"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/tape"
)

// These are set by package analyze.
var (
	// Grade and Compare are like analyze.Grade and analyze.Compare, but also take
	// a [plan.Prices]. The caller asserts each one's function type.
	Grade, Compare any
	// Blame prepares an inquiry into two recordings of a suite. It sends nothing.
	Blame func(base, other *cassettes.Recording) (Inquiry, error)
)

// An Inquiry is about the cases that fell between two recordings. Package
// analyze/internal/blame explains its methods, and those of [Findings].
type Inquiry interface {
	Accept(patterns []string) error
	HasSuspects() bool
	Work() plan.Inquiry
	Report(recording *cassettes.Recording, showGate bool) (Findings, error)
}

// Findings are the report of an [Inquiry].
type Findings interface {
	Write(w io.Writer, format string) error
	WriteForecast(w io.Writer) error
	CheckComplete() error
	Gate() error
}

// Proxy returns the controls of p, which must be a *proxy.Proxy. It is set by package proxy.
var Proxy func(p http.Handler) ProxyControls

// ProxyControls are unexported methods of a proxy. Package proxy explains each.
type ProxyControls struct {
	HostHandler func(origin *url.URL) http.Handler
	RelayMCP    func(rpc.Connection)
	SetGate     func(modelcall.Gate)
	Leftovers   func() tape.Leftovers
}
