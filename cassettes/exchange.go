// Package cassettes reads and writes recordings of HTTP traffic.
//
// A recording is a [Manifest] and a sequence of [Exchange] values. [Write]
// saves one as a go-vcr cassette, and [Open] reads that or a go-vcr, vcrpy,
// Ruby VCR or HAR file. Both handle a tooltape cassette a few exchanges at a time,
// so it need not fit in memory.
package cassettes

import (
	"encoding/json"
	"iter"
	"net/http"
	"time"
)

// A test harness sets these headers to say which test case, and which repetition
// of it, a request belongs to. Replay matches on them, and the proxy removes them
// before it forwards the request.
const (
	CaseHeader = "X-Tooltape-Case"
	RepHeader  = "X-Tooltape-Rep"
)

// A Recording is everything that a cassette holds.
type Recording struct {
	// Name is how the user named the recording, for messages and reports.
	Name     string
	Manifest Manifest
	// Foreign is true if another recorder wrote the file. tooltape never records
	// onto such a file.
	Foreign bool
	// Exchanges yields the exchanges in order and stops after an error. It may
	// be ranged over more than once.
	Exchanges iter.Seq2[*Exchange, error]
}

// A Manifest says how a recording was made.
type Manifest struct {
	// Upstreams lists the providers that were recorded. The first is the default.
	Upstreams []Upstream
	// Ignore and Mask name values that change from run to run, and that are left
	// out when requests are matched. Ignore holds JSONPath queries, and Mask holds
	// regular expressions.
	Ignore, Mask []string
	// Redacted is true if text that matched the user's patterns was removed from
	// the exchanges. The patterns are not saved, since they may hold secrets.
	Redacted bool
	// Sealed is true if the recording must be encrypted wherever it is stored.
	Sealed bool
	// Plan describes the sweep or suite that made the recording, if any.
	Plan json.RawMessage
	// Via says how the recorded program reached the proxy: "variables", "proxy" or
	// "both". Empty means "variables".
	Via string
	// Hosts are patterns for further hosts whose HTTPS traffic is intercepted.
	Hosts []string
}

// An Upstream is a provider to which the proxy forwards requests.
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

	// Upstream is the name of one of the manifest's upstreams. For a request that was
	// intercepted on its way elsewhere, it is the provider's name or the host.
	Upstream string
	// Case and Rep are the values of [CaseHeader] and [RepHeader].
	Case, Rep string
	// Run says which recording run added the exchange to the cassette. The first is 1.
	Run int
	// Superseded is true for a failure whose request was later sent again. Replay
	// and grading skip it.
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

	// FirstByte and Duration are how long the response took to begin and to end.
	FirstByte, Duration time.Duration
	// Cut is empty if the response arrived complete.
	Cut Cut
}

// Cut says why an answer is incomplete.
type Cut string

// The reasons for an incomplete answer. If the provider sent nothing at all, the
// recorded response is the proxy's own error, with status 502 or 504.
const (
	CutByProvider Cut = "provider"    // the connection broke in mid-answer
	CutByClient   Cut = "client"      // the client hung up or timed out
	CutUnfinished Cut = "unfinished"  // the stream closed cleanly before its last event
	CutUnreached  Cut = "unreachable" // no connection was made
)
