package tape

import (
	"net/url"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/match"
)

// An Entry is one exchange of a tape, with its headers and bodies compressed.
type Entry struct {
	// Summary is the exchange without its headers and bodies.
	Summary cassettes.Exchange
	Keys
	PackedRequest, PackedResponse []byte
	// Codec can unpack the request and the response.
	Codec *Codec

	// Row is the entry's id in the store, or 0 if it is not stored.
	Row int64
	// Supersedes is the failure that this exchange is a retry of, if any. It is
	// nil in entries read from a cassette, where a retry already follows its failure.
	Supersedes *Entry
}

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

// Pack compresses an exchange into an entry.
func (c *Codec) Pack(e *cassettes.Exchange, keys Keys) *Entry {
	entry := &Entry{
		Summary: *e, Keys: keys, Codec: c,
		PackedRequest:  pack(e.Request.Header, e.Request.Body, c.requestEncoder),
		PackedResponse: pack(e.Response.Header, e.Response.Body, c.responseEncoder),
	}
	entry.Summary.Request.Header, entry.Summary.Request.Body = nil, nil
	entry.Summary.Response.Header, entry.Summary.Response.Body = nil, nil
	return entry
}

// Repack returns a new entry for e's exchange, compressed by c.
func (c *Codec) Repack(e *Entry) (*Entry, error) {
	exchange, err := e.Exchange()
	if err != nil {
		return nil, err
	}
	return c.Pack(exchange, e.Keys), nil
}

// Request unpacks the request. The body uses buffer if that is large enough.
func (e *Entry) Request(buffer []byte) (r cassettes.Request, err error) {
	r = e.Summary.Request
	r.Header, r.Body, err = e.Codec.unpack(e.PackedRequest, buffer)
	return r, err
}

// Response unpacks the response.
func (e *Entry) Response() (r cassettes.Response, err error) {
	r = e.Summary.Response
	r.Header, r.Body, err = e.Codec.unpack(e.PackedResponse, nil)
	return r, err
}

// Exchange unpacks the request and the response.
func (e *Entry) Exchange() (_ *cassettes.Exchange, err error) {
	exchange := e.Summary
	exchange.Request, err = e.Request(nil)
	if err != nil {
		return nil, err
	}
	exchange.Response, err = e.Response()
	return &exchange, err
}
