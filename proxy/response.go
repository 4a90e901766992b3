package proxy

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strconv"

	"github.com/tooltape/tooltape/cassettes"
)

const (
	// sourceHeader is on every response. It is recorded, replayed, miss or refused.
	sourceHeader = "X-Tooltape"
	// cutHeader is on a response that was cut short. It holds a [cassettes.Cut].
	cutHeader = "X-Tooltape-Cut"
)

// errorResponse builds an error that comes from the proxy and not from a provider.
// The OpenAI, Anthropic and Google SDKs all display the message of this shape.
func errorResponse(status int, kind, message string) cassettes.Response {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]any{"type": "error", "error": map[string]any{ // strings and numbers always encode
		"type": kind, "code": status, "message": "tooltape: " + message,
	}})
	header := http.Header{"Content-Type": {"application/json"}}
	// A retry can help only if the provider was unreachable or slow.
	if status != http.StatusBadGateway && status != http.StatusGatewayTimeout {
		header.Set("X-Should-Retry", "false")
	}
	return cassettes.Response{Status: status, Header: header, Body: body.Bytes()}
}

// respond turns a response that is complete in memory into one for the client.
func respond(r *http.Request, source string, response cassettes.Response) *http.Response {
	header := response.Header
	header[sourceHeader] = []string{source}
	if response.Cut != "" {
		header.Set(cutHeader, string(response.Cut))
	}
	return &http.Response{
		Status: strconv.Itoa(response.Status) + " " + http.StatusText(response.Status), StatusCode: response.Status,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Request: r,
		Header: header, Body: io.NopCloser(bytes.NewReader(response.Body)), ContentLength: int64(len(response.Body)),
	}
}
