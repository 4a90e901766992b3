// Package fakeprovider is a stand-in provider for tests. It speaks every dialect,
// streamed or not, and says whatever its script tells it to.
package fakeprovider

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tooltape/tooltape/internal/wire"
)

// A Script chooses the reply to a request. It may read the request's body, and it is
// called concurrently.
type Script func(wire.Prompt, *http.Request) Reply

// A Reply is what the provider does. The zero value is an empty answer.
type Reply struct {
	Text      string      `yaml:"text"`
	Reasoning string      `yaml:"reasoning"` // signed or encrypted where the dialect does that
	Calls     []wire.Call `yaml:"calls"`     // IDs and empty arguments are filled in
	// Search adds a tool search with this query, which finds the tools in Calls. Only the
	// Responses and Anthropic dialects support it.
	Search string    `yaml:"search"`
	Finds  []string  `yaml:"finds"` // if set, what the search finds instead
	Stop   wire.Stop `yaml:"stop"`  // by default, what the content implies
	Model  string    `yaml:"model"` // by default, the one asked for

	// Input, Cached and Output are token counts, and Input includes Cached. By default
	// Input is a quarter of the request's bytes, and Output is 10.
	Input  int `yaml:"input"`
	Cached int `yaml:"cached"`
	Output int `yaml:"output"`
	// Written is the part of Input that is written to the cache.
	Written int `yaml:"written"`
	// Cost, if set, is reported in the usage of a Chat answer, as OpenRouter does.
	Cost float64 `yaml:"cost"`

	Status int               `yaml:"status"` // at 400 or above, the body is an error
	Header map[string]string `yaml:"header"`
	// Error is an error message. If Status is not set, it is sent in a 200 response.
	Error string `yaml:"error"`
	Code  string `yaml:"code"` // the error's code
	Body  string `yaml:"body"` // if set, sent unchanged as the whole body

	Cut        bool          `yaml:"cut"`        // break the connection half way
	Unfinished bool          `yaml:"unfinished"` // end a stream cleanly half way
	Delay      time.Duration `yaml:"delay"`      // before the first byte
	Gap        time.Duration `yaml:"gap"`        // between events

	id string
}

// A Provider is an [http.Handler] that follows a [Script].
type Provider struct {
	script   Script
	requests atomic.Int64
}

// New returns a provider that follows script.
func New(script Script) *Provider { return &Provider{script: script} }

// Requests returns the number of requests that have arrived.
func (p *Provider) Requests() int { return int(p.requests.Load()) }

// Call is a reply that calls one tool.
func Call(name, arguments string) Reply {
	return Reply{Calls: []wire.Call{{Name: name, Arguments: arguments}}}
}

// InTurn is a script that gives the replies one after another, and then the
// last one for ever.
func InTurn(replies ...Reply) Script {
	var mu sync.Mutex
	return func(wire.Prompt, *http.Request) Reply {
		mu.Lock()
		defer mu.Unlock()
		next := replies[0]
		if len(replies) > 1 {
			replies = replies[1:]
		}
		return next
	}
}

type object = map[string]any

// A dialect renders replies.
type dialect struct {
	whole   func(Reply) object
	events  func(Reply) []string
	failure func(Reply) object
	// failureEvent is an error that interrupts a stream.
	failureEvent func(Reply) string
}

var dialects = map[wire.Dialect]dialect{
	wire.Chat:      {chatWhole, chatEvents, openAIFailure, func(r Reply) string { return data(openAIFailure(r)) }},
	wire.Responses: {responsesWhole, responsesEvents, openAIFailure, responsesFailureEvent},
	wire.Anthropic: {anthropicWhole, anthropicEvents, anthropicFailure, func(r Reply) string { return event(anthropicFailure(r)) }},
	wire.Gemini:    {geminiWhole, geminiEvents, geminiFailure, func(r Reply) string { return data(geminiFailure(r)) }},
}

// ServeHTTP answers in the request's dialect, or as Chat if it has none.
func (p *Provider) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return
	}
	p.requests.Add(1)
	req.Body = io.NopCloser(bytes.NewReader(body))
	name := cmp.Or(wire.Detect(req.Method, req.URL.String(), body), wire.Chat)
	prompt := wire.DecodePrompt(name, req.URL.String(), body)
	reply := p.script(prompt, req).withDefaults(prompt, body)

	contentType, pieces := dialects[name].render(reply, prompt.Stream)
	w.Header().Set("Content-Type", contentType)
	for key, value := range reply.Header {
		w.Header().Set(key, value)
	}
	for i, piece := range pieces {
		pause := reply.Gap
		if i == 0 {
			pause = reply.Delay
		}
		select {
		case <-time.After(pause):
		case <-req.Context().Done():
			return
		}
		if i == 0 {
			w.WriteHeader(reply.Status)
		}
		_, _ = io.WriteString(w, piece)
		if len(pieces) > 1 || reply.Cut {
			_ = http.NewResponseController(w).Flush()
		}
	}
	if reply.Cut {
		panic(http.ErrAbortHandler)
	}
}

// withDefaults fills in r's unset fields. The defaults depend only on the request, so
// the order of concurrent requests does not affect the replies.
func (r Reply) withDefaults(p wire.Prompt, body []byte) Reply {
	r.id = fmt.Sprintf("%.6x", sha256.Sum256(body))
	r.Model = cmp.Or(r.Model, p.Model)
	r.Input, r.Output = cmp.Or(r.Input, len(body)/4), cmp.Or(r.Output, 10)
	if r.Status = cmp.Or(r.Status, http.StatusOK); r.Status >= 400 {
		r.Error = cmp.Or(r.Error, http.StatusText(r.Status))
	}
	r.Calls = slices.Clone(r.Calls)
	for i, c := range r.Calls {
		r.Calls[i].ID = cmp.Or(c.ID, fmt.Sprintf("call_%s_%d", r.id, i))
		r.Calls[i].Arguments = cmp.Or(c.Arguments, "{}")
		r.Stop = cmp.Or(r.Stop, wire.StopCalls)
	}
	r.Stop = cmp.Or(r.Stop, wire.StopEnd)
	return r
}

func (d dialect) render(r Reply, stream bool) (contentType string, pieces []string) {
	if stream && r.Status < 400 && r.Body == "" {
		events := d.events(r)
		switch {
		case r.Error != "":
			events = []string{events[0], d.failureEvent(r)}
		case r.Cut || r.Unfinished:
			events = events[:max(1, (len(events)-1)/2)]
		}
		return "text/event-stream", events
	}
	body := cmp.Or(r.Body, encode(d.whole(r)))
	if r.Error != "" && r.Body == "" {
		body = encode(d.failure(r))
	}
	if r.Cut {
		body = body[:len(body)/2]
	}
	return "application/json", []string{body}
}

func encode(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func data(o object) string { return "data: " + encode(o) + "\n\n" }

// event formats o as a server-sent event whose name is o["type"].
func event(o object) string { return fmt.Sprintf("event: %s\n%s", o["type"], data(o)) }

// halves splits s in two, as a stream's deltas would.
func halves(s string) []string {
	if s == "" {
		return nil
	}
	runes := []rune(s)
	return slices.DeleteFunc([]string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])},
		func(half string) bool { return half == "" })
}

// input returns a call's arguments, for dialects that send them as JSON and not as a
// string.
func input(c wire.Call) json.RawMessage {
	if !json.Valid([]byte(c.Arguments)) {
		return json.RawMessage("{}")
	}
	return json.RawMessage(c.Arguments)
}

// found returns the tools that the reply's search finds.
func (r Reply) found() []string {
	if r.Finds != nil {
		return r.Finds
	}
	return wire.CallNames(r.Calls)
}
