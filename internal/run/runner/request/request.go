// Package request builds what the runner sends, on each of its three APIs.
//
// A body is part of the key under which its answer is recorded, so any change
// to one makes everybody pay again. A test pins their hashes.
//
// The OpenAI bodies are made of go-openai's types but are not sent with its
// client, which refuses some models by name, drops a temperature of 0 and takes
// a cut stream for a finished one.
package request

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/wire"
)

// An API is one way of calling a model.
type API struct {
	Dialect wire.Dialect
	providers.SDK
	// Search tells whether tools can be deferred.
	Search bool

	path    string
	history string // the field that holds the conversation
	opening func(plan.Settings, *Conversation) any
	results func([]Result) []any
}

// APIs maps the values of --api to what they stand for.
var APIs = map[string]API{"chat": chat, "responses": responses, "anthropic": anthropic}

// A Conversation is what a model has been told and has said so far.
type Conversation struct {
	System, Prompt string
	Tools          []wire.Tool

	later []any // what followed the prompt
}

// A Result answers a call.
type Result struct{ CallID, Text string }

// Extend adds to c the assistant's turn, as it is in the body of an answer,
// and the results of its calls.
func (a API) Extend(c *Conversation, answer []byte, results []Result) {
	for _, entry := range wire.Echo(a.Dialect, answer) {
		c.later = append(c.later, entry)
	}
	if len(results) > 0 {
		c.later = append(c.later, a.results(results)...)
	}
}

// Body returns the streamed request that asks for c's next turn.
func (a API) Body(s plan.Settings, c *Conversation) ([]byte, error) {
	body, err := json.Marshal(a.opening(s, c))
	if err != nil {
		return nil, err
	}
	for _, entry := range c.later {
		if body, err = sjson.SetBytes(body, a.history+".-1", entry); err != nil {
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
	// A manifest holds the extra body indented.
	if body, err = merge(body, gjson.GetBytes(s.ExtraBody, "@ugly")); err != nil {
		return nil, err
	}
	if !gjson.GetBytes(body, "stream").Bool() {
		return sjson.DeleteBytes(body, "stream_options") // OpenAI refuses these without a stream
	}
	return body, nil
}

// merge applies a JSON merge patch (RFC 7386), keeping the order of keys.
func merge(target []byte, patch gjson.Result) ([]byte, error) {
	if !patch.IsObject() {
		return []byte(patch.Raw), nil
	}
	if !gjson.ParseBytes(target).IsObject() {
		target = []byte("{}")
	}
	for key, value := range patch.ForEach {
		merged, err := merge([]byte(gjson.GetBytes(target, gjson.Escape(key.Str)).Raw), value)
		if err != nil {
			return nil, err
		}
		if value.Type == gjson.Null {
			target, err = sjson.DeleteBytes(target, member(key.Str))
		} else {
			target, err = sjson.SetRawBytes(target, member(key.Str), merged)
		}
		if err != nil {
			return nil, err
		}
	}
	return target, nil
}

// member is the sjson path of an object's key, even one that looks like an index.
func member(key string) string { return ":" + gjson.Escape(key) }

// Post returns the HTTP request that sends body to the API at base. An empty
// key is not sent.
func (a API) Post(ctx context.Context, base *url.URL, key string, body []byte) (*http.Request, error) {
	path := a.path
	if strings.HasSuffix(base.Path, "/v1") {
		path = strings.TrimPrefix(path, "/v1")
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "tooltape")
	header, value := "Authorization", "Bearer "+key
	if a.Dialect == wire.Anthropic {
		req.Header.Set("Anthropic-Version", "2023-06-01")
		header, value = "X-Api-Key", key
	}
	if key != "" {
		req.Header.Set(header, value)
	}
	return req, nil
}
