package workload

import (
	"bytes"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"
	"github.com/zeebo/xxh3"

	"github.com/tooltape/tooltape/catalog"
)

// EventStream is the content type of every answer.
const EventStream = "text/event-stream; charset=utf-8"

// A Provider streams answers with no delay, flushing each event.
type Provider struct {
	// Requests counts the requests that the provider has received.
	Requests atomic.Int64
	answer   func(request []byte, hash uint64) []byte
}

// NewProvider returns a provider that knows the exchanges, and answers 400 to a
// request that was changed on its way.
func NewProvider(exchanges []Exchange) *Provider {
	answers := make(map[uint64][]byte, len(exchanges))
	for _, e := range exchanges {
		answers[xxh3.Hash(e.Request)] = e.Answer
	}
	return &Provider{answer: func(_ []byte, hash uint64) []byte { return answers[hash] }}
}

// NewSweepProvider returns a provider for sweeps of the built-in catalog. One
// time in five it picks any offered tool, so that a report has failures to list.
func NewSweepProvider() *Provider {
	m := builtin()
	byName, byQuery := map[string]catalog.Variant{}, map[string]catalog.Variant{}
	for _, v := range m.variants {
		byName[v.Name], byQuery[v.Query], byQuery[v.QueryImplied] = v, v, v
	}
	return &Provider{answer: func(request []byte, hash uint64) []byte {
		r := rand.New(rand.NewPCG(4, hash))
		v, known := byQuery[gjson.GetBytes(request, "messages.0.content").Str]
		if known && r.IntN(5) == 0 {
			v, known = byName[gjson.GetBytes(request, "tools."+strconv.Itoa(r.IntN(Tools))+".function.name").Str]
		}
		if !known {
			return nil
		}
		return m.answer(r, v)
	}}
}

func (p *Provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.Requests.Add(1)
	var hash uint64
	var answer []byte
	WithBody(r, func(body []byte) {
		hash = xxh3.Hash(body)
		answer = p.answer(body, hash)
	})
	if answer == nil || r.Header.Get("Authorization") != "Bearer "+Key {
		http.Error(w, "the benchmark's provider does not know this request or its key", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", EventStream)
	w.Header().Set("X-Request-Id", "req_"+strconv.FormatUint(hash, 16))
	control := http.NewResponseController(w)
	for event := range bytes.SplitAfterSeq(answer, []byte("\n\n")) {
		if _, err := w.Write(event); err != nil || control.Flush() != nil {
			return
		}
	}
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// WithBody reads r's body and calls use, which must not keep the bytes. If the body
// cannot be read, use is not called.
func WithBody(r *http.Request, use func(body []byte)) {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	if _, err := buffer.ReadFrom(r.Body); err == nil {
		use(buffer.Bytes())
	}
}
