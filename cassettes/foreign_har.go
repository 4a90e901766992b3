package cassettes

import (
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

// harReader returns the reader for the entries of a HAR log. It gives a nil
// exchange for an entry that is not HTTP, such as a data: URL.
func harReader(log *yaml.Node) func(*yaml.Node) (*Exchange, error) {
	polly := strings.HasPrefix(harText(yamlfile.Get(log, "creator"), "name"), "Polly")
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
		if e.Request.Body, requestErr = harBody(posted, false); len(e.Request.Body) == 0 {
			e.Request.Body = harForm(posted)
		}
		e.Response.Body, responseErr = harBody(content, polly && e.Response.Header.Get("Content-Encoding") != "")
		if kind := harText(content, "mimeType"); kind != "" && e.Response.Header.Get("Content-Type") == "" {
			e.Response.Header.Set("Content-Type", kind)
		}
		var err error
		if e.Response.Status, err = strconv.Atoi(harText(response, "status")); err == nil && e.Response.Status <= 0 {
			e.Response.Status, e.Response.Cut = http.StatusBadGateway, CutUnreached // blocked or cancelled
		}
		return e, errors.Join(requestErr, responseErr)
	}
}

var browserSchemes = map[string]bool{
	"data": true, "blob": true, "about": true, "file": true, "ws": true, "wss": true,
	"chrome": true, "chrome-extension": true, "moz-extension": true,
}

func harText(n *yaml.Node, key string) string { return scalarText(yamlfile.Get(n, key)) }

func harList(n *yaml.Node, key string) []*yaml.Node {
	if list := yamlfile.Get(n, key); list != nil {
		return list.Content
	}
	return nil
}

// milliseconds reads a timing, where -1 stands for none.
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

func harForm(posted *yaml.Node) []byte {
	var fields []string
	for _, field := range harList(posted, "params") {
		fields = append(fields, url.QueryEscape(harText(field, "name"))+"="+url.QueryEscape(harText(field, "value")))
	}
	return []byte(strings.Join(fields, "&"))
}

// harBody decodes a body. Polly.js stores one that is compressed as a JSON array
// of its chunks, in base64 or, before version 6, in hex.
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
	var body []byte
	for _, chunk := range chunks {
		data, err := decode(chunk)
		if err != nil {
			return nil, err
		}
		body = append(body, data...)
	}
	return body, nil
}
