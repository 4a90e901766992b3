// Package request builds the requests that the runner sends. Each API has one
// file and one entry in [APIs]. Package wire reads the answers.
//
// Recorded answers are looked up by the request's body. If a body changes by one
// byte, users have to pay for that answer again, so a test pins the bodies' hashes.
//
// The OpenAI bodies are built from go-openai's types, but are not sent with its
// client. That client refuses some models by name, drops a temperature of 0,
// and takes a stream that was cut off for a finished one.
package request

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/history"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/wire"
)

// APIs maps each value of --api to its API.
var APIs = map[string]API{"chat": chat, "responses": responses, "anthropic": anthropic}

// An API describes how to call a model in one dialect.
type API struct {
	Dialect wire.Dialect
	// SDK gives the default base URL, and the variables for the base URL and the key.
	providers.SDK
	// Search reports whether the API has a tool search, which deferred tools need.
	Search bool

	path      string      // added to the base URL
	header    http.Header // sent with every request
	keyHeader string      // the header that carries the API key
	keyPrefix string      // the text before the key in that header

	// firstRequest returns the body of a conversation's first request.
	firstRequest func(plan.Settings, *Conversation) any
	// historyField names the array in that body to which later turns are added.
	historyField string
	// callEntries returns the history entries for an earlier turn that made calls.
	callEntries func(text string, calls []wire.Call) []any
	// resultEntries returns the history entries that carry one turn's tool results.
	resultEntries func([]Result) []any
}

// A Conversation is everything that a model has been told and has said so far.
type Conversation struct {
	System, Prompt string
	Tools          []wire.Tool
	// History holds the messages that come before the prompt.
	History []history.Message

	turns []any // the entries that follow the prompt
}

// A Result is a tool's reply to one call.
type Result struct{ CallID, Text string }

// Extend adds one turn to c: the model's answer, given as the response's body,
// and then the results of its calls.
func (a API) Extend(c *Conversation, answer []byte, results []Result) {
	for _, entry := range wire.Echo(a.Dialect, answer) {
		c.turns = append(c.turns, entry)
	}
	c.addResults(a, results)
}

func (c *Conversation) addResults(a API, results []Result) {
	if len(results) > 0 {
		c.turns = append(c.turns, a.resultEntries(results)...)
	}
}

// Body returns the body of the request for c's next turn. It asks for a stream,
// unless the settings' extra body turns that off.
func (a API) Body(s plan.Settings, c *Conversation) ([]byte, error) {
	body, err := json.Marshal(a.firstRequest(s, c))
	if err != nil {
		return nil, err
	}
	if body, err = a.insertEarlier(body, c.History); err != nil {
		return nil, err
	}
	for _, entry := range c.turns {
		if body, err = sjson.SetBytes(body, a.historyField+".-1", entry); err != nil { // index -1 appends
			return nil, err
		}
	}
	if s.Temperature != nil {
		if body, err = sjson.SetBytes(body, "temperature", *s.Temperature); err != nil {
			return nil, err
		}
	}
	if len(s.ExtraBody) == 0 {
		return body, nil
	}
	// A cassette stores the extra body indented. @ugly removes the white space,
	// so that a resumed run sends the same bytes as the first.
	if body, err = mergePatch(body, gjson.GetBytes(s.ExtraBody, "@ugly")); err != nil {
		return nil, err
	}
	if !gjson.GetBytes(body, "stream").Bool() {
		return sjson.DeleteBytes(body, "stream_options") // OpenAI refuses these without a stream
	}
	return body, nil
}

// mergePatch applies a JSON merge patch (RFC 7386), and keeps the order of keys.
func mergePatch(target []byte, patch gjson.Result) ([]byte, error) {
	if !patch.IsObject() {
		return []byte(patch.Raw), nil
	}
	if !gjson.ParseBytes(target).IsObject() {
		target = []byte("{}")
	}
	for key, value := range patch.ForEach {
		old := gjson.GetBytes(target, gjson.Escape(key.Str))
		merged, err := mergePatch([]byte(old.Raw), value)
		if err != nil {
			return nil, err
		}
		if value.Type == gjson.Null {
			target, err = sjson.DeleteBytes(target, keyPath(key.Str))
		} else {
			target, err = sjson.SetRawBytes(target, keyPath(key.Str), merged)
		}
		if err != nil {
			return nil, err
		}
	}
	return target, nil
}

// keyPath returns the sjson path of an object's key. The colon stops sjson from
// reading a key such as "0" as an array index.
func keyPath(key string) string { return ":" + gjson.Escape(key) }

// Post returns the HTTP request that sends body to the API at base. If key is
// empty, the request has no key header.
func (a API) Post(ctx context.Context, base *url.URL, key string, body []byte) (*http.Request, error) {
	path := a.path
	if strings.HasSuffix(base.Path, "/v1") { // avoid /v1/v1/messages
		path = strings.TrimPrefix(path, "/v1")
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"tooltape"}}
	maps.Copy(req.Header, a.header.Clone())
	if key != "" {
		maps.Copy(req.Header, a.KeyHeader(key))
	}
	return req, nil
}

// KeyHeader returns the header that carries an API key.
func (a API) KeyHeader(key string) http.Header { return http.Header{a.keyHeader: {a.keyPrefix + key}} }

func isDeferred(t wire.Tool) bool { return t.Deferred }
