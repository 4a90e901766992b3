package cassettes

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// harReader returns a function that reads one entry of a HAR log. It returns a nil
// exchange for an entry that is not HTTP, such as a data: URL.
func harReader(log *yaml.Node) func(*yaml.Node) (*Exchange, error) {
	byPollyJS := strings.HasPrefix(harText(yamlfile.Get(log, "creator"), "name"), "Polly")
	return func(entry *yaml.Node) (*Exchange, error) {
		request, response := yamlfile.Get(entry, "request"), yamlfile.Get(entry, "response")
		e := &Exchange{
			Request:  Request{Method: harText(request, "method"), URL: harText(request, "url"), Header: harHeader(request)},
			Response: Response{Header: harHeader(response), Duration: milliseconds(entry, "time")},
		}
		if scheme, _, _ := strings.Cut(e.Request.URL, ":"); browserSchemes[scheme] {
			return nil, nil
		}
		if timings := yamlfile.Get(entry, "timings"); yamlfile.Get(timings, "wait") != nil {
			e.Response.FirstByte = max(e.Response.Duration-milliseconds(timings, "receive"), 0)
		}
		posted, content := yamlfile.Get(request, "postData"), yamlfile.Get(response, "content")
		var requestErr, responseErr error
		e.Request.Body, requestErr = harBody(posted, false)
		if len(e.Request.Body) == 0 {
			e.Request.Body = harForm(posted)
		}
		e.Response.Body, responseErr = harBody(content, byPollyJS && e.Response.Header.Get("Content-Encoding") != "")
		if kind := harText(content, "mimeType"); kind != "" && e.Response.Header.Get("Content-Type") == "" {
			e.Response.Header.Set("Content-Type", kind)
		}
		status, err := strconv.Atoi(harText(response, "status"))
		e.Response.Status = status
		// Browsers give a blocked or cancelled request the status 0 or -1.
		if err == nil && status <= 0 {
			e.Response.Status, e.Response.Cut = http.StatusBadGateway, CutUnreached
		}
		return e, errors.Join(requestErr, responseErr)
	}
}

// browserSchemes are the URL schemes in a HAR file that are not HTTP requests.
var browserSchemes = map[string]bool{
	"data": true, "blob": true, "about": true, "file": true, "ws": true, "wss": true,
	"chrome": true, "chrome-extension": true, "moz-extension": true,
}

func harText(n *yaml.Node, key string) string { return scalarText(yamlfile.Get(n, key)) }

// harList returns the items of the list under key, or none if the key is missing.
func harList(n *yaml.Node, key string) []*yaml.Node {
	return cmp.Or(yamlfile.Get(n, key), &yaml.Node{}).Content
}

// milliseconds reads a timing. HAR writes -1 for an unknown one, which becomes 0.
func milliseconds(n *yaml.Node, key string) time.Duration {
	d, _ := time.ParseDuration(harText(n, key) + "ms")
	return max(d, 0)
}

func harHeader(message *yaml.Node) http.Header {
	h := http.Header{}
	for _, field := range harList(message, "headers") {
		addForeignHeader(h, harText(field, "name"), harText(field, "value"))
	}
	return h
}

// harForm rebuilds a form body that the file holds only as a list of fields.
func harForm(posted *yaml.Node) []byte {
	var fields []string
	for _, field := range harList(posted, "params") {
		fields = append(fields, url.QueryEscape(harText(field, "name"))+"="+url.QueryEscape(harText(field, "value")))
	}
	return []byte(strings.Join(fields, "&"))
}

// harBody decodes a body. Polly.js saves a compressed body as a JSON array of chunks.
// The chunks are in base64, or in hex before version 6 of Polly.js.
func harBody(content *yaml.Node, pollyCompressed bool) ([]byte, error) {
	text, decode := harText(content, "text"), decodeBase64
	var chunks []string
	chunked := strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &chunks) == nil
	switch {
	case harText(content, "encoding") == "base64":
	case harText(content, "_isBinary") == "true", pollyCompressed && chunked:
		decode = hex.DecodeString
	default:
		return []byte(text), nil
	}
	if !chunked {
		return decode(text)
	}
	return joinChunks(chunks, decode)
}
