package proxy

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
)

// replay counts a request as replayed, and plays its recorded response.
func (p *Proxy) replay(r *request, recordedURL string, recorded cassettes.Response) (*http.Response, error) {
	p.count(&p.summary.Replayed)
	return p.play(r, recordedURL, recorded), nil
}

// play gives a recorded response as the provider gave it. If the connection broke
// during recording, reading the body fails at the same point.
func (p *Proxy) play(r *request, recordedURL string, recorded cassettes.Response) *http.Response {
	hasLinks := slices.ContainsFunc(scrub.URLHeaders, func(name string) bool { return recorded.Header[name] != nil })
	if hasLinks {
		if from, err := url.Parse(recordedURL); err == nil {
			moveLinks(recorded.Header, from, r.address)
		}
	}
	response := respond(r.Request, "replayed", recorded)
	// With a 5xx status, the body is the proxy's own complete account of the cut.
	broken := (recorded.Cut == cassettes.CutByProvider || recorded.Cut == cassettes.CutByClient) && recorded.Status < 500
	if recorded.Status >= 500 {
		p.stallIfTimedOut(r, recorded)
	}
	if !broken && p.options.Speed <= 0 {
		return response
	}
	body := &pacedBody{ctx: r.Context(), rest: recorded.Body, end: func() error { return io.EOF }}
	if broken {
		body.end = sync.OnceValue(func() error { return p.breakOff(r, recorded) })
	}
	if p.options.Speed > 0 {
		body.due, body.gap = schedule(recorded, p.options.Speed)
	}
	response.Body, response.ContentLength = io.NopCloser(body), -1
	return response
}

// schedule returns when to send a response's first event, and how long to wait
// between events. A recording has the times of only the first and last bytes, so
// the events are spread evenly between those.
func schedule(recorded cassettes.Response, speed float64) (first time.Time, gap time.Duration) {
	scaled := func(d time.Duration) time.Duration { return time.Duration(float64(d) / speed) }
	events := 0
	for rest := recorded.Body; len(rest) > 0; rest = rest[eventLength(rest):] {
		events++
	}
	if events <= 1 {
		return time.Now().Add(scaled(recorded.Duration)), 0
	}
	return time.Now().Add(scaled(recorded.FirstByte)), scaled(recorded.Duration-recorded.FirstByte) / time.Duration(events-1)
}

// moveLinks rewrites the headers, such as Location, that link to from's scheme
// and host, so that they link to to's.
func moveLinks(header http.Header, from, to *url.URL) {
	for _, name := range scrub.URLHeaders {
		if link := header.Get(name); link != "" {
			if u, err := from.Parse(link); err == nil && sameOrigin(u, from) {
				u.Scheme, u.Host = to.Scheme, to.Host
				header.Set(name, u.String())
			}
		}
	}
}

// eventLength returns the length of the first server-sent event in a body.
func eventLength(body []byte) (n int) {
	for line := range bytes.Lines(body) {
		n += len(line)
		if len(bytes.TrimRight(line, "\r\n")) == 0 {
			break
		}
	}
	return n
}

// A pacedBody gives out one event at a time, each when it is due.
type pacedBody struct {
	ctx         context.Context
	event, rest []byte    // what is left of the current event, and the events after it
	due         time.Time // when the next event may be read
	gap         time.Duration
	end         func() error // gives what Read returns after the last event
}

func (b *pacedBody) Read(p []byte) (int, error) {
	if len(b.event) == 0 {
		if len(b.rest) == 0 {
			return 0, b.end()
		}
		select {
		case <-time.After(time.Until(b.due)):
		case <-b.ctx.Done():
			return 0, b.ctx.Err()
		}
		n := eventLength(b.rest)
		b.event, b.rest = b.rest[:n], b.rest[n:]
		b.due = b.due.Add(b.gap)
	}
	n := copy(p, b.event)
	b.event = b.event[n:]
	return n, nil
}
