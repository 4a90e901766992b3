package tape

import (
	"net/url"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/match"
)

// An Entry is one exchange of a tape. Its headers and bodies are not in memory.
type Entry struct {
	Summary Summary
	Keys
	// Codec holds the request and the response, packed.
	Codec             *Codec
	request, response extent
	// Base is the earlier turn against which the request is packed, if any.
	Base *Entry

	// Row is the entry's id in the store, or 0 if it is not stored.
	Row int64
	// Supersedes is the failure that this exchange is a retry of, if any. It is
	// nil in entries read from a cassette, where a retry already follows its failure.
	Supersedes *Entry
}

// A Summary is a [cassettes.Exchange] without its headers and bodies.
type Summary struct {
	Request  struct{ Method, URL string }
	Response struct {
		Status              int
		FirstByte, Duration time.Duration
		Cut                 cassettes.Cut
	}
	Upstream, Case, Rep string
	Run                 int
	Superseded          bool
}

func summaryOf(e *cassettes.Exchange) Summary {
	s := Summary{Upstream: e.Upstream, Case: e.Case, Rep: e.Rep, Run: e.Run, Superseded: e.Superseded}
	s.Request.Method, s.Request.URL = e.Request.Method, e.Request.URL
	s.Response.Status, s.Response.Cut = e.Response.Status, e.Response.Cut
	s.Response.FirstByte, s.Response.Duration = e.Response.FirstByte, e.Response.Duration
	return s
}

// Packed is a request and a response as the store keeps them.
type Packed struct{ Request, Response []byte }

// Keys are the hashes by which the proxy looks up a request.
type Keys struct {
	// Key is the same for all requests that match. RawKey is the same only for
	// identical bytes, and is much quicker to compute.
	Key, RawKey match.Key
	// Size is roughly how many bytes of the body went into Key.
	Size int
}

// A RequestID is the same for all requests that may get each other's answers.
type RequestID struct {
	Upstream, Case, Rep string
	Key                 match.Key
}

// ID identifies the request that the entry answers.
func (e *Entry) ID() RequestID {
	return RequestID{e.Summary.Upstream, e.Summary.Case, e.Summary.Rep, e.Key}
}

// ForMatching returns the parts of a recorded request that matching looks at.
func ForMatching(r cassettes.Request) match.Request {
	u, err := url.Parse(r.URL)
	if err != nil {
		u = &url.URL{Path: r.URL}
	}
	return match.Recorded(match.Request{Method: r.Method, URL: u, ContentType: r.Header.Get("Content-Type"), Body: r.Body})
}

func keysOf(recorded cassettes.Request, rules match.Rules) Keys {
	request := ForMatching(recorded)
	key, size := rules.Key(request)
	return Keys{Key: key, RawKey: match.RawKey(request), Size: size}
}

// Pack makes an entry of an exchange. It is quick, and keeps none of e's bodies in memory.
func (c *Codec) Pack(e *cassettes.Exchange, keys Keys) *Entry {
	return &Entry{
		Summary: c.share(summaryOf(e)), Keys: keys, Codec: c,
		request:  c.pack(e.Request.Header, e.Request.Body),
		response: c.pack(e.Response.Header, e.Response.Body),
	}
}

// Restore makes an entry of what the store has kept. The caller sets its Base.
func (c *Codec) Restore(s Summary, keys Keys, p Packed) *Entry {
	return &Entry{Summary: c.share(s), Keys: keys, Codec: c, request: c.spool.put(p.Request), response: c.spool.put(p.Response)}
}

// share lets a summary use the texts of the one before it, where they are equal. A
// recording has few URLs, so this saves a copy of one for nearly every entry.
func (c *Codec) share(s Summary) Summary {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.Request == c.previous.Request && s.Upstream == c.previous.Upstream {
		s.Request, s.Upstream = c.previous.Request, c.previous.Upstream
	}
	c.previous = s
	return s
}

// Packed returns the bytes to store for an entry that [Codec.Pack] made. The result
// reuses buffer's memory if that is large enough.
func (e *Entry) Packed(buffer Packed) (Packed, error) {
	return e.Codec.spool.getBoth(e.request, e.response, buffer)
}

func (s *spool) getBoth(request, response extent, buffer Packed) (p Packed, err error) {
	if p.Request, err = s.get(request, buffer.Request); err != nil {
		return p, err
	}
	p.Response, err = s.get(response, buffer.Response)
	return p, err
}

func (e *Entry) requestMessage(buffer []byte) ([]byte, error) {
	return e.Codec.message(e.request, e.Base, buffer)
}

func (e *Entry) responseMessage(buffer []byte) ([]byte, error) {
	return e.Codec.message(e.response, nil, buffer)
}

// Request unpacks the request. The body uses buffer if that is large enough.
func (e *Entry) Request(buffer []byte) (r cassettes.Request, err error) {
	r = cassettes.Request{Method: e.Summary.Request.Method, URL: e.Summary.Request.URL}
	r.Header, r.Body, err = e.Codec.unpack(e.request, e.Base, buffer)
	return r, err
}

// Response unpacks the response.
func (e *Entry) Response() (r cassettes.Response, err error) {
	s := e.Summary.Response
	r = cassettes.Response{Status: s.Status, FirstByte: s.FirstByte, Duration: s.Duration, Cut: s.Cut}
	r.Header, r.Body, err = e.Codec.unpack(e.response, nil, nil)
	return r, err
}

// Exchange unpacks the request and the response.
func (e *Entry) Exchange() (_ *cassettes.Exchange, err error) {
	s := &e.Summary
	exchange := cassettes.Exchange{Upstream: s.Upstream, Case: s.Case, Rep: s.Rep, Run: s.Run, Superseded: s.Superseded}
	exchange.Request, err = e.Request(nil)
	if err != nil {
		return nil, err
	}
	exchange.Response, err = e.Response()
	return &exchange, err
}

// Weight is roughly how many bytes the entry takes once it is unpacked.
func (e *Entry) Weight() int { return max(e.Size, int(e.request.size)) + int(e.response.size) }
