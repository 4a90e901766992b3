package proxy

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/wire"
)

// gracePeriod is how long a provider gets to close its response after the last
// event, or after the client leaves.
const gracePeriod = 250 * time.Millisecond

// A stream is a provider's response body on its way to the client.
//
// Bytes are passed on as they arrive, except for the end of the answer. That is
// held back until the exchange is in the journal, so a crash cannot lose an
// answer that a client has read in full.
type stream struct {
	proxy   *Proxy
	request *request
	earlier attempt // the recorded failure that this exchange retries, if any
	ended   func(*cassettes.Exchange)
	dialect wire.Dialect
	began   int // the tick at which the exchange began
	start   time.Time
	cancel  context.CancelFunc // cancels the request to the provider

	abandoned atomic.Bool // the client has left, or the proxy is closing

	mu         sync.Mutex    // guards the fields below
	callbacks  []func() bool // each stops a timer or an AfterFunc
	connection io.Closer
	source     io.ReadCloser // the connection, decompressed
	status     int
	header     http.Header
	length     int64 // the Content-Length, or -1
	firstByte  time.Duration

	body     []byte
	finder   endFinder
	released int   // how much of body the client may read
	sent     int   // how much of body the client has read
	complete bool  // the last event has arrived
	end      error // what Read returns after the body; nil until the exchange is committed
}

// An endFinder finds the point in a response at which a client may stop reading.
type endFinder interface {
	SawLastEvent(body []byte) bool
	MayBeWhole(body []byte) bool
}

func (s *stream) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.sent == s.released && s.end == nil {
		s.readProvider()
	}
	n := copy(p, s.body[s.sent:s.released])
	s.sent += n
	if s.sent < s.released {
		return n, nil
	}
	return n, s.end
}

// Close returns once the exchange is committed.
func (s *stream) Close() error {
	s.abandon()
	return nil
}

// abandon commits the exchange without the client. It reads on for the grace
// period, to learn whether the client had the whole answer when it left.
func (s *stream) abandon() {
	s.abandoned.Store(true)
	defer time.AfterFunc(gracePeriod, s.cancel).Stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.end == nil {
		s.readProvider()
	}
}

var errAbandoned = errors.New("the client hung up")

// readProvider reads once from the provider. It then releases the new bytes to the
// client, or holds them back, or ends the exchange.
func (s *stream) readProvider() {
	s.body = slices.Grow(s.body, 4<<10)
	before := len(s.body)
	n, err := s.source.Read(s.body[before:cap(s.body)])
	s.body = s.body[:before+n]
	if before == 0 && n > 0 {
		s.firstByte = time.Since(s.start)
	}
	if !s.complete && s.finder.SawLastEvent(s.body) {
		s.complete = true
		if err == nil {
			s.callbacks = append(s.callbacks, time.AfterFunc(gracePeriod, s.cancel).Stop)
		}
	}
	switch {
	case int64(len(s.body)) > s.proxy.options.MaxResponse:
		s.commitTooLarge()
	case err != nil:
		s.commitBody(err)
	case int64(len(s.body)) == s.length:
		s.commitBody(io.EOF)
	case s.complete || s.finder.MayBeWhole(s.body):
		// The client might stop reading after these bytes, so hold them back.
	case s.abandoned.Load() && len(bytes.TrimSpace(s.body[before:])) > 0:
		s.commitBody(errAbandoned) // the answer goes on, so the client left before its end
	default:
		s.released = len(s.body)
	}
}

// commitBody records the body as it was read, and releases the rest of it. The
// error is the one that ended the body, and tells whether the body was cut short.
func (s *stream) commitBody(err error) {
	response := cassettes.Response{Status: s.status, Header: s.header, Body: s.request.scrubber.Answer(s.body), FirstByte: s.firstByte}
	switch {
	case s.complete:
		err = io.EOF
	case err == io.EOF:
		if s.dialect != "" && s.status < 300 && wire.DecodeTurn(s.dialect, s.status, s.body).Unfinished {
			response.Cut = cassettes.CutUnfinished
		}
	case s.abandoned.Load():
		response.Cut = cassettes.CutByClient
		err = cmp.Or(s.request.Context().Err(), err)
	default:
		response.Cut = cassettes.CutByProvider
	}
	if s.commit(response, err) {
		s.released = len(s.body)
	}
}

// commitTooLarge records an error response in place of the provider's, and returns it.
func (s *stream) commitTooLarge() cassettes.Response {
	reason := fmt.Sprintf("the response is over the limit of %s; --max-response raises it", size(s.proxy.options.MaxResponse))
	s.proxy.refuse(reason + " (Options.MaxResponse in Go)")
	response := errorResponse(http.StatusBadGateway, "tooltape_refused", reason)
	response.Cut = cassettes.CutByProvider
	response.Header.Set("X-Should-Retry", "false")
	s.commit(response, errors.New("tooltape: "+reason))
	return response
}

// commit closes the provider's connection, records the response, and reports
// whether that worked. Read then ends with end, or else with the journal's error.
// It is called exactly once for each stream.
func (s *stream) commit(response cassettes.Response, end error) bool {
	defer s.proxy.inFlight.Done()
	response.Duration = time.Since(s.start).Round(time.Microsecond)
	response.FirstByte = response.FirstByte.Round(time.Microsecond)
	for _, stop := range s.callbacks {
		stop()
	}
	if s.source != nil {
		_, _ = s.source.Close(), s.connection.Close() // reading has reported any error that matters
	}
	s.cancel()
	if s.request.mcp != nil {
		response = s.proxy.finishMCP(s.request, response)
	}
	exchange := s.request.exchange(response)
	s.ended(exchange)
	err := s.proxy.commit(s.request, exchange, s.earlier, s.began, &s.proxy.summary.Recorded)
	s.end = cmp.Or(err, end)
	return err == nil
}
