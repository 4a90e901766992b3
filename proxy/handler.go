package proxy

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"runtime/debug"
	"strconv"
	"sync"
	"time"
)

// ServeHTTP answers requests that are meant for the first upstream.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) { p.serve(p.routes[0], w, r) }

// Handler returns a handler that answers requests meant for the upstream at
// index i of [Proxy.Upstreams].
func (p *Proxy) Handler(i int) http.Handler {
	route := p.routes[i]
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.serve(route, w, r) })
}

func (p *Proxy) serve(route route, w http.ResponseWriter, r *http.Request) {
	defer p.reportPanic()
	response, err := p.answerUnlessRemote(route, r)
	if err != nil {
		response = respond(r, "refused", errorResponse(http.StatusInsufficientStorage, "tooltape_stopped", err.Error()))
	}
	defer response.Body.Close()

	// A client that follows a redirect has to come back through the proxy.
	self := &url.URL{Scheme: "http", Host: r.Host}
	if r.TLS != nil {
		self.Scheme = "https"
	}
	moveLinks(response.Header, &url.URL{Scheme: route.base.Scheme, Host: route.base.Host, Path: r.URL.Path}, self)
	header := w.Header()
	header["Content-Type"] = nil // keeps net/http from guessing a type if the provider sent none
	maps.Copy(header, response.Header)
	if response.ContentLength >= 0 {
		header["Content-Length"] = []string{strconv.FormatInt(response.ContentLength, 10)}
	}
	w.WriteHeader(response.StatusCode)

	if whole, ok := response.Body.(io.WriterTo); ok {
		_, _ = whole.WriteTo(w) // this fails only if the client has gone
		return
	}
	if relay(w, response.Body) != io.EOF {
		panic(http.ErrAbortHandler) // break the connection, so the client cannot take a cut answer for a whole one
	}
}

// reportPanic makes a panic in a handler fail the run. Left alone, net/http would
// drop that one connection and carry on.
func (p *Proxy) reportPanic() {
	cause := recover()
	if cause == nil {
		return
	}
	if cause != http.ErrAbortHandler {
		p.refuseAfterFailure(fmt.Sprintf("panic: %v\n%s", cause, debug.Stack()))
	}
	panic(http.ErrAbortHandler)
}

// headerWait is how long the headers wait for the start of the body, so that
// both can go to the client in one packet.
const headerWait = 2 * time.Millisecond

var relayBuffers = sync.Pool{New: func() any { return new([16 << 10]byte) }}

// relay sends each piece of body to the client as soon as it arrives. It returns
// the error that ended the body, which is io.EOF if the body was complete.
func relay(w http.ResponseWriter, body io.Reader) error {
	control := http.NewResponseController(w)
	flush := func() { _ = control.Flush() } // if the client has gone, the next write says so
	buffer := relayBuffers.Get().(*[16 << 10]byte)
	defer relayBuffers.Put(buffer)

	flushHeader := sync.OnceFunc(flush)
	timer := time.AfterFunc(headerWait, flushHeader)
	n, err := body.Read(buffer[:])
	if !timer.Stop() {
		flushHeader() // waits for the timer's flush, which must not overlap a write
	}
	for ; ; n, err = body.Read(buffer[:]) {
		if _, err := w.Write(buffer[:n]); n > 0 && err != nil {
			return err
		}
		if err != io.EOF { // net/http sends the last piece together with the end of the body
			flush()
		}
		if err != nil {
			return err
		}
	}
}
