// Package rpc reads and rewrites the JSON-RPC messages of the Model Context
// Protocol (MCP), for recording and replaying them.
//
// A message is one JSON-RPC 2.0 object. A batch is not a message, and neither is
// JSON that nests more than 10,000 levels. Callers limit the size.
package rpc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// The methods that need their own handling.
const (
	Initialize = "initialize"
	Discover   = "server/discover"
	Ping       = "ping"
	Listen     = "subscriptions/listen"
	ListTools  = "tools/list"
	CallTool   = "tools/call"
	Cancelled  = "notifications/cancelled"
	Progress   = "notifications/progress"
)

// A Message is a request, a notification, or the answer to a request.
type Message struct {
	Raw []byte
	// Method is empty in an answer.
	Method string
	// ID is written as JSON, so 1 and "1" differ. It is empty if it is absent or null.
	ID string
}

// Parse reads a JSON-RPC message. The result shares its bytes with text.
func Parse(text []byte) (m Message, ok bool) {
	// The search is far quicker than parsing, and rules out nearly every model call.
	if !bytes.Contains(text, []byte(`jsonrpc"`)) || !json.Valid(text) {
		return Message{}, false
	}
	m.Raw = bytes.TrimSpace(text)
	m.Method, m.ID = m.get("method").Str, idText(m.get("id"))
	hasOutcome := m.Method == "" && (m.get("result").Exists() || m.get("error").Exists())
	if m.get("jsonrpc").Str != "2.0" || m.Method == "" && !hasOutcome {
		return Message{}, false
	}
	return m, true
}

// ParseMCP is like [Parse], but refuses a method that is not named as MCP names
// its own. Other protocols use JSON-RPC too, and their ids may matter.
func ParseMCP(text []byte) (Message, bool) {
	m, ok := Parse(text)
	isMCP := m.IsAnswer() || m.Method == Initialize || m.Method == Ping || strings.Contains(m.Method, "/")
	if !ok || !isMCP {
		return Message{}, false
	}
	return m, true
}

func (m Message) get(path string) gjson.Result { return gjson.GetBytes(m.Raw, path) }

// idText writes an id or a progress token in the same way, however it was escaped.
func idText(id gjson.Result) string {
	switch id.Type {
	case gjson.String:
		text, _ := json.Marshal(id.Str) // a string always encodes
		return string(text)
	case gjson.Number:
		return id.Raw
	default:
		return ""
	}
}

// IsRequest reports whether m expects an answer.
func (m Message) IsRequest() bool { return m.Method != "" && m.ID != "" }

// IsAnswer reports whether m is a result or an error.
func (m Message) IsAnswer() bool { return m.Raw != nil && m.Method == "" }

// Repeatable reports whether m is a handshake, a list or another request that
// changes nothing on the server. Clients send these as often as they like.
func (m Message) Repeatable() bool {
	switch m.Method {
	case Initialize, Listen, Discover, Ping, "logging/setLevel":
		return true
	default:
		return strings.HasSuffix(m.Method, "/list")
	}
}

// DependsOnTiming reports whether a client may send m in one run and not in the
// next. It pings on a timer, and tries the other handshake if a server is slow to start.
func (m Message) DependsOnTiming() bool {
	return m.Method == Ping || m.Method == Initialize || m.Method == Discover
}

// Case returns the test case that a request names in its _meta, or "".
func (m Message) Case() string { return m.get("params._meta.tooltape/case").String() }

// Target returns the tool, prompt or resource that a request is about, or "".
func (m Message) Target() string { return cmp.Or(m.get("params.name").Str, m.get("params.uri").Str) }

// Title names a message, as in "tools/call create_ticket".
func (m Message) Title() string {
	if m.IsAnswer() {
		return "answer to the server"
	}
	return strings.TrimSpace(m.Method + " " + m.Target())
}

// Result returns the JSON of an answer's result.
func (m Message) Result() []byte { return []byte(m.get("result").Raw) }

// CancelledID returns the id of the request that m cancels, or "".
func (m Message) CancelledID() string {
	if m.Method != Cancelled {
		return ""
	}
	return idText(m.get("params.requestId"))
}

// Essence returns the part of a body that counts when requests are matched. An
// MCP message loses its id, its _meta and the client's description of itself.
// Any other body is returned as it is.
func Essence(body []byte) []byte {
	m, ok := ParseMCP(body)
	if !ok {
		return body
	}
	m = m.without("id").without("params._meta").without("result._meta")
	if m.Method == Initialize {
		m = m.without("params.clientInfo")
	}
	// Some clients write empty params, and others leave them out.
	if params := m.get("params"); params.IsObject() && len(params.Map()) == 0 {
		m = m.without("params")
	}
	return m.Raw
}

func (m Message) without(path string) Message {
	if raw, err := sjson.DeleteBytes(m.Raw, path); err == nil {
		m.Raw = raw
	}
	return m
}

func (m Message) with(path, value string) Message {
	if raw, err := sjson.SetRawBytes(m.Raw, path, []byte(value)); err == nil {
		m.Raw = raw
	}
	return m
}

// WithID returns a copy of m that has another id.
func (m Message) WithID(id string) Message {
	m = m.with("id", id)
	m.ID = id
	return m
}

// Pong returns the answer to the ping with that id.
func Pong(id string) Message {
	return Message{Raw: fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":{}}`, id), ID: id}
}

// internalError is JSON-RPC's code for a failure that is not the caller's mistake.
const internalError = -32603

// Error returns the answer that fails the request with that id.
func Error(id, text string) Message {
	quoted, _ := json.Marshal(text) // a string always encodes
	raw := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, cmp.Or(id, "null"), internalError, quoted)
	return Message{Raw: raw, ID: id}
}
