package proxy

import (
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"
)

// ServeHTTP stands in for the first upstream.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) { p.serve(p.routes[0], w, r) }

// Handler returns the handler that stands in for the ith of [Proxy.Upstreams].
func (p *Proxy) Handler(i int) http.Handler {
	route := p.routes[i]
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.serve(route, w, r) })
}

func (p *Proxy) serve(route route, w http.ResponseWriter, r *http.Request) {
	response, err := p.answer(route, r)
	if err != nil {
		response = respond(r, "refused", ownError(http.StatusInsufficientStorage, "tooltape_stopped", err.Error()))
	}
	defer response.Body.Close()

	self := &url.URL{Scheme: "http", Host: r.Host}
	if r.TLS != nil {
		self.Scheme = "https"
	}
	moveLinks(response.Header, &url.URL{Scheme: route.base.Scheme, Host: route.base.Host, Path: r.URL.Path}, self)
	header := w.Header()
	header["Content-Type"] = nil // or net/http would guess one where the provider sent none
	maps.Copy(header, response.Header)
	if response.ContentLength >= 0 {
		header["Content-Length"] = []string{strconv.FormatInt(response.ContentLength, 10)}
	}
	w.WriteHeader(response.StatusCode)

	if whole, ok := response.Body.(io.WriterTo); ok {
		_, _ = whole.WriteTo(w) // a client that has gone needs no more
		return
	}
	if relay(w, response.Body) != io.EOF {
		panic(http.ErrAbortHandler) // break the connection, so that a cut answer cannot pass for a whole one
	}
}

// headerWait is how long a header may wait to share a packet with the start of its body.
const headerWait = 2 * time.Millisecond

var relayBuffers = sync.Pool{New: func() any { return new([16 << 10]byte) }}

// relay sends each piece of body at once, and returns the error that ended it.
func relay(w http.ResponseWriter, body io.Reader) error {
	control := http.NewResponseController(w)
	flush := func() { _ = control.Flush() } // if the client has gone, the next write says so
	buffer := relayBuffers.Get().(*[16 << 10]byte)
	defer relayBuffers.Put(buffer)

	flushHeader := sync.OnceFunc(flush)
	timer := time.AfterFunc(headerWait, flushHeader)
	n, err := body.Read(buffer[:])
	if !timer.Stop() {
		flushHeader() // returns once the timer's call has
	}
	for ; ; n, err = body.Read(buffer[:]) {
		if _, err := w.Write(buffer[:n]); n > 0 && err != nil {
			return err
		}
		if err != io.EOF { // the server flushes the last piece, with the mark that ends the body
			flush()
		}
		if err != nil {
			return err
		}
	}
}
