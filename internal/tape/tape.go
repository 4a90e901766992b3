// Package tape holds a recording in memory, compressed and keyed for matching.
// The proxy plays from a tape, and the store keeps tapes' entries as its rows.
package tape

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/parallel"
)

// A Tape is a recording at a few kilobytes an exchange.
type Tape struct {
	Name     string
	Manifest cassettes.Manifest
	Foreign  bool
	Entries  []*Entry
	// Codec packs the entries that are added.
	Codec *Codec
}

// An Entry is a packed exchange.
type Entry struct {
	// Summary is the exchange without its headers and bodies.
	Summary cassettes.Exchange
	Keys
	PackedRequest, PackedResponse []byte
	Codec                         *Codec

	// Row is the entry's id in the store, if it is there.
	Row int64
	// Unsaved entries are not in the cassette yet.
	Unsaved bool
	// Fresh entries were recorded to replace the cassette's own.
	Fresh bool
	// Supersedes is the failure whose place an unsaved entry takes.
	Supersedes *Entry
}

// Keys are what a request is looked up by.
type Keys struct {
	Key, RawKey match.Key
	// Size is about how much of the body went into Key.
	Size int
}

// New returns an empty tape.
func New(name string) *Tape { return &Tape{Name: name, Codec: new(Codec)} }

// Load reads all of a recording.
func Load(r *cassettes.Recording) (*Tape, error) {
	t := New(r.Name)
	t.Manifest, t.Foreign = r.Manifest, r.Foreign
	rules, err := match.NewRules(r.Manifest.Ignore, r.Manifest.Mask)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Name, err)
	}
	t.Entries, err = parallel.Collect(parallel.Map(r.Exchanges, func(e *cassettes.Exchange) (*Entry, error) {
		return t.Codec.Pack(e, KeysOf(e.Request, rules)), nil
	}))
	return t, err
}

// Matched returns the part of a recorded request that is matched.
func Matched(r cassettes.Request) match.Request {
	u, err := url.Parse(r.URL)
	if err != nil {
		u = &url.URL{Path: r.URL}
	}
	return match.Request{Method: r.Method, URL: u, ContentType: r.Header.Get("Content-Type"), Body: r.Body}
}

// KeysOf returns the keys of a recorded request.
func KeysOf(r cassettes.Request, rules match.Rules) Keys {
	matched := Matched(r)
	key, size := rules.Key(matched)
	return Keys{key, match.RawKey(matched), size}
}

// Pack returns the entry for an exchange.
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

// Request unpacks the request, into buffer if it fits.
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

// Exchange unpacks all of the entry.
func (e *Entry) Exchange() (_ *cassettes.Exchange, err error) {
	exchange := e.Summary
	if exchange.Request, err = e.Request(nil); err != nil {
		return nil, err
	}
	exchange.Response, err = e.Response()
	return &exchange, err
}

// Rekey computes every entry's keys under other rules.
func (t *Tape) Rekey(rules match.Rules) error {
	_, err := parallel.Collect(parallel.Map(parallel.Values(t.Entries), func(e *Entry) (*Entry, error) {
		request, err := e.Request(nil)
		e.Keys = KeysOf(request, rules)
		return e, err
	}))
	return err
}

// SameRules reports whether keys made under one manifest hold under the other.
func SameRules(a, b cassettes.Manifest) bool {
	return slices.Equal(a.Ignore, b.Ignore) && slices.Equal(a.Mask, b.Mask)
}

// Recording returns the tape as a stream of exchanges.
func (t *Tape) Recording() *cassettes.Recording {
	return &cassettes.Recording{
		Name: t.Name, Manifest: t.Manifest, Foreign: t.Foreign,
		Exchanges: parallel.Map(parallel.Values(t.Entries), (*Entry).Exchange),
	}
}

// Settle moves each entry that supersedes a failure to just after it, so that
// identical requests keep their order of answers.
func (t *Tape) Settle() {
	successors := map[*Entry][]*Entry{}
	for _, e := range t.Entries {
		if e.Supersedes != nil {
			successors[e.Supersedes] = append(successors[e.Supersedes], e)
		}
	}
	settled := make([]*Entry, 0, len(t.Entries))
	var place func(*Entry)
	place = func(e *Entry) {
		settled = append(settled, e)
		for _, next := range successors[e] {
			e.Summary.Superseded = true
			place(next)
		}
	}
	for _, e := range t.Entries {
		if e.Supersedes == nil {
			place(e)
		}
	}
	t.Entries = settled
}

// DropIdleUpstreams takes out of the manifest the upstreams that no entry used.
func (t *Tape) DropIdleUpstreams() {
	used := map[string]bool{}
	for _, e := range t.Entries {
		used[e.Summary.Upstream] = true
	}
	t.Manifest.Upstreams = slices.DeleteFunc(slices.Clone(t.Manifest.Upstreams), func(u cassettes.Upstream) bool { return !used[u.Name] })
}

// Repack returns a saved copy of e, packed by c.
func (c *Codec) Repack(e *Entry) (*Entry, error) {
	exchange, err := e.Exchange()
	if err != nil {
		return nil, err
	}
	return c.Pack(exchange, e.Keys), nil
}
