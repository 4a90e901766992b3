package proxy

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
)

func (p *Proxy) replay(r *request, recordedURL string, recorded cassettes.Response) (*http.Response, error) {
	p.count(&p.summary.Replayed)
	return p.play(r, recordedURL, recorded)
}

// play gives a recorded response as the provider gave it, breaks included.
func (p *Proxy) play(r *request, recordedURL string, recorded cassettes.Response) (*http.Response, error) {
	if slices.ContainsFunc(scrub.URLHeaders, func(name string) bool { return recorded.Header[name] != nil }) {
		if was, err := url.Parse(recordedURL); err == nil {
			moveLinks(recorded.Header, was, r.address)
		}
	}
	response := respond(r.Request, "replayed", recorded)
	broke := (recorded.Cut == cassettes.CutByProvider || recorded.Cut == cassettes.CutByClient) && recorded.Status < 500
	if !broke && p.options.Speed <= 0 {
		return response, nil
	}
	body := &pacedBody{ctx: r.Context(), rest: recorded.Body, end: io.EOF, due: time.Now()}
	if broke {
		body.end = fmt.Errorf("tooltape: the recorded answer was cut short by the %s: %w", recorded.Cut, io.ErrUnexpectedEOF)
	}
	if speed := p.options.Speed; speed > 0 {
		// Only the first and last bytes were timed, so the events are spread evenly between.
		body.due = body.due.Add(time.Duration(float64(recorded.FirstByte) / speed))
		gaps := -1
		for rest := recorded.Body; len(rest) > 0; rest = rest[eventLength(rest):] {
			gaps++
		}
		span := time.Duration(float64(recorded.Duration-recorded.FirstByte) / speed)
		if body.gap = span / time.Duration(max(gaps, 1)); gaps < 1 {
			body.due = body.due.Add(span)
		}
	}
	response.Body, response.ContentLength = io.NopCloser(body), -1
	return response, nil
}

// moveLinks points at to's origin the headers that point at from's.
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
		if n += len(line); len(bytes.TrimRight(line, "\r\n")) == 0 {
			break
		}
	}
	return n
}

// A pacedBody gives out one event at a time, each when it is due.
type pacedBody struct {
	ctx         context.Context
	event, rest []byte
	due         time.Time
	gap         time.Duration
	end         error
}

func (b *pacedBody) Read(p []byte) (int, error) {
	if len(b.event) == 0 {
		if len(b.rest) == 0 {
			return 0, b.end
		}
		select {
		case <-time.After(time.Until(b.due)):
		case <-b.ctx.Done():
			return 0, b.ctx.Err()
		}
		n := eventLength(b.rest)
		b.event, b.rest, b.due = b.rest[:n], b.rest[n:], b.due.Add(b.gap)
	}
	n := copy(p, b.event)
	b.event = b.event[n:]
	return n, nil
}
