package proxy

import (
	"bytes"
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

// grace is how long a provider gets to close an answer that seems to be over.
const grace = 250 * time.Millisecond

// A stream is a provider's answer on its way to the client. Bytes go through as
// they arrive, except those after which a client may stop reading: they wait
// until the exchange is committed, so that a crash cannot lose an answer that a
// client has had in full.
type stream struct {
	proxy   *Proxy
	request *request
	earlier attempt
	dialect wire.Dialect
	began   int
	start   time.Time
	cancel  context.CancelFunc

	abandoned atomic.Bool

	mu         sync.Mutex
	unwatch    []func() bool
	connection io.Closer
	source     io.ReadCloser // the connection, decoded
	status     int
	header     http.Header
	length     int64 // as promised, or -1
	firstByte  time.Duration

	body     []byte
	finder   wire.EndFinder
	released int // up to where the client may read
	sent     int
	complete bool  // the last event has arrived
	end      error // set once the exchange is committed
}

func (s *stream) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.sent == s.released && s.end == nil {
		s.fill()
	}
	n := copy(p, s.body[s.sent:s.released])
	if s.sent += n; s.sent < s.released {
		return n, nil
	}
	return n, s.end
}

// Close returns once the exchange is committed.
func (s *stream) Close() error {
	s.abandon()
	return nil
}

// abandon finishes the exchange without the client.
func (s *stream) abandon() {
	s.abandoned.Store(true)
	defer time.AfterFunc(grace, s.cancel).Stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.end == nil {
		s.fill()
	}
}

var errAbandoned = errors.New("the client hung up")

// fill reads once from the provider.
func (s *stream) fill() {
	s.body = slices.Grow(s.body, 4<<10)
	old := len(s.body)
	n, err := s.source.Read(s.body[old:cap(s.body)])
	if s.body = s.body[:old+n]; old == 0 && n > 0 {
		s.firstByte = time.Since(s.start)
	}
	if !s.complete && s.finder.SawLastEvent(s.body) {
		s.complete = true
		if err == nil {
			timer := time.AfterFunc(grace, s.cancel)
			s.unwatch = append(s.unwatch, timer.Stop)
		}
	}
	switch {
	case int64(len(s.body)) > s.proxy.options.MaxResponse:
		s.tooLarge()
	case err != nil:
		s.conclude(err)
	case int64(len(s.body)) == s.length:
		s.conclude(io.EOF)
	case s.complete || s.finder.MayBeWhole(s.body):
	case s.abandoned.Load() && len(bytes.TrimSpace(s.body[old:])) > 0:
		s.conclude(errAbandoned)
	default:
		s.released = len(s.body)
	}
}

// conclude commits the answer, given the error that ended it.
func (s *stream) conclude(err error) {
	scrubber := s.request.scrubber
	response := cassettes.Response{Status: s.status, Header: s.header, Body: scrubber.Answer(s.body), FirstByte: s.firstByte}
	switch {
	case s.complete:
		err = io.EOF
	case err == io.EOF:
		if s.dialect != "" && s.status < 300 && wire.DecodeTurn(s.dialect, s.status, s.body).Unfinished {
			response.Cut = cassettes.CutUnfinished
		}
	case s.abandoned.Load():
		response.Cut = cassettes.CutByClient
		if cause := s.request.Context().Err(); cause != nil {
			err = cause
		}
	default:
		response.Cut = cassettes.CutByProvider
	}
	if s.end = s.finish(response); s.end == nil {
		s.end, s.released = err, len(s.body)
	}
}

// tooLarge records an error in place of the answer, and returns it.
func (s *stream) tooLarge() cassettes.Response {
	reason := fmt.Sprintf("the response is over the limit of %s; --max-response raises it", size(s.proxy.options.MaxResponse))
	s.proxy.count(&s.proxy.summary.Refused)
	s.proxy.options.Warn(reason)
	response := ownError(http.StatusBadGateway, "tooltape_refused", reason)
	response.Cut = cassettes.CutByProvider
	response.Header.Set("X-Should-Retry", "false")
	if s.end = s.finish(response); s.end == nil {
		s.end = errors.New("tooltape: " + reason)
	}
	return response
}

// finish is called exactly once. It lets go of the provider and commits.
func (s *stream) finish(response cassettes.Response) error {
	defer s.proxy.inFlight.Done()
	response.Duration = time.Since(s.start).Round(time.Microsecond)
	response.FirstByte = response.FirstByte.Round(time.Microsecond)
	for _, stop := range s.unwatch {
		stop()
	}
	if s.source != nil {
		_, _ = s.source.Close(), s.connection.Close() // all that could go wrong has been read
	}
	s.cancel()
	return s.proxy.commit(s.request, s.request.exchange(response), s.earlier, s.began, &s.proxy.summary.Recorded)
}
