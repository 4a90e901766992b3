// Package cassettes reads and writes recordings of HTTP traffic.
//
// A recording is a [Manifest] and a sequence of [Exchange] values. [Write]
// saves one as a go-vcr cassette, and [Open] reads that or a go-vcr, vcrpy,
// Ruby VCR or HAR file. Both stream, so a recording need not fit in memory.
package cassettes

import (
	"encoding/json"
	"iter"
	"net/http"
	"time"
)

// Headers with which a harness tags its requests. They are part of the match
// key and never reach the provider.
const (
	CaseHeader = "X-Tooltape-Case"
	RepHeader  = "X-Tooltape-Rep"
)

// A Recording is everything that a cassette holds.
type Recording struct {
	// Name is how the user named the recording, for messages and reports.
	Name     string
	Manifest Manifest
	// Foreign marks a file of another recorder's, which tooltape does not write to.
	Foreign bool
	// Exchanges yields the exchanges in order and stops after an error. It may
	// be ranged over more than once.
	Exchanges iter.Seq2[*Exchange, error]
}

// A Manifest says how a recording was made.
type Manifest struct {
	Upstreams []Upstream
	// Ignore and Mask take volatile values out of the match key: JSONPath
	// queries and regular expressions.
	Ignore, Mask []string
	// Redacted notes that patterns of the user's, which are never saved, were
	// scrubbed from the exchanges.
	Redacted bool
	// Sealed recordings are encrypted wherever they are stored.
	Sealed bool
	// Plan describes the sweep or suite that made the recording, if any.
	Plan json.RawMessage
}

// An Upstream is a provider that the proxy stands in for.
type Upstream struct {
	// Name identifies the upstream even when its address changes.
	Name string `json:"name" yaml:"name"`
	// URL is the base URL that a client would be given.
	URL string `json:"url" yaml:"url"`
}

// An Exchange is one request and what came back, without credentials.
type Exchange struct {
	Request  Request
	Response Response

	// Upstream is the name of one of the manifest's upstreams.
	Upstream string
	// Case and Rep are the values of [CaseHeader] and [RepHeader].
	Case, Rep string
	// Run counts from 1 the recording runs that added to the cassette.
	Run int
	// Superseded marks a failure that was tried again. Replay and grading skip it.
	Superseded bool
}

// A Request is what the client sent. Its body is not compressed.
type Request struct {
	Method string
	URL    string
	Header http.Header
	Body   []byte
}

// A Response is what the provider sent. Its body is not compressed.
type Response struct {
	Status int
	Header http.Header
	Body   []byte

	FirstByte, Duration time.Duration
	// Cut is empty for an answer that arrived whole.
	Cut Cut
}

// Cut says why an answer is incomplete.
type Cut string

// The ways in which an answer falls short. Where none began, the response is
// the proxy's own error, with status 502 or 504.
const (
	CutByProvider Cut = "provider"    // the connection broke in mid-answer
	CutByClient   Cut = "client"      // the client hung up or timed out
	CutUnfinished Cut = "unfinished"  // the stream closed cleanly before its last event
	CutUnreached  Cut = "unreachable" // no connection was made
)
