package cassettes

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// readVCR reads an interaction of go-vcr, vcrpy or Ruby VCR. The three formats
// differ only in a few key names and in how they wrap a body.
func readVCR(n *yaml.Node) (*Exchange, error) {
	request, response := yamlfile.Get(n, "request"), yamlfile.Get(n, "response")
	status := yamlfile.Get(response, "code", "status_code", "status")
	if code := yamlfile.Get(status, "code"); code != nil {
		status = code
	}
	code, _, _ := strings.Cut(scalarText(status), " ")
	e := &Exchange{
		Request: Request{
			Method: strings.TrimPrefix(scalarText(yamlfile.Get(request, "method")), ":"), // Ruby writes the symbol :post.
			URL:    scalarText(yamlfile.Get(request, "url", "uri")),
			Header: vcrHeader(request),
		},
		Response: Response{Header: vcrHeader(response), Duration: vcrDuration(response)},
	}
	e.Response.Status, _ = strconv.Atoi(code) // A bad code gives 0, which normalizeForeign refuses.
	var requestErr, responseErr error
	e.Request.Body, requestErr = vcrBody(request)
	e.Response.Body, responseErr = vcrBody(response)
	return e, errors.Join(requestErr, responseErr)
}

// vcrDuration reads a duration that is a number of nanoseconds, or text such as "1.5s".
func vcrDuration(response *yaml.Node) time.Duration {
	text := scalarText(yamlfile.Get(response, "duration"))
	if nanoseconds, err := strconv.ParseInt(text, 10, 64); err == nil {
		return max(time.Duration(nanoseconds), 0)
	}
	d, _ := time.ParseDuration(text) // It is often empty, which gives 0.
	return max(d, 0)
}

// vcrHeader reads headers whose values are each one string or a list.
func vcrHeader(message *yaml.Node) http.Header {
	h, n := http.Header{}, yamlfile.Get(message, "headers")
	for i := 0; n != nil && n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		name, values := scalarText(n.Content[i]), n.Content[i+1].Content
		if n.Content[i+1].Kind == yaml.ScalarNode {
			values = n.Content[i+1 : i+2]
		}
		for _, value := range values {
			addForeignHeader(h, name, scalarText(value))
		}
	}
	return h
}

// vcrBody reads a body in any of the forms that the three recorders write: text,
// base64, parsed JSON or a list of chunks.
func vcrBody(message *yaml.Node) ([]byte, error) {
	if parsed := yamlfile.Get(message, "parsed_body"); parsed != nil {
		return yamlfile.JSON(parsed)
	}
	body := yamlfile.Get(message, "body", "content")
	if encoded := yamlfile.Get(body, "base64_string"); encoded != nil {
		return decodeBase64(encoded.Value)
	}
	if wrapped := yamlfile.Get(body, "string"); wrapped != nil {
		body = wrapped
	}
	switch {
	case yamlfile.IsNull(body):
		return nil, nil
	case body.Kind == yaml.ScalarNode:
		return scalarBytes(body)
	case yamlfile.Get(body, "encoding") != nil && len(body.Content) == 2: // Ruby VCR's wrapper, with its string filtered out.
		return nil, nil
	case body.Kind == yaml.MappingNode: // vcrpy saves aiohttp's JSON body as an object.
		return yamlfile.JSON(body)
	}
	return joinChunks(body.Content, scalarBytes)
}

// scalarBytes returns a scalar's bytes. It decodes base64 under the standard tag
// !!binary, and under !binary, which Ruby writes.
func scalarBytes(n *yaml.Node) ([]byte, error) {
	if n.Tag == "!binary" || n.ShortTag() == "!!binary" {
		return decodeBase64(n.Value)
	}
	return []byte(n.Value), nil
}

// scalarText returns a scalar's text, or "" if it is missing, null or damaged.
func scalarText(n *yaml.Node) string {
	if yamlfile.IsNull(n) {
		return ""
	}
	text, _ := scalarBytes(n)
	return string(text)
}

func decodeBase64(text string) ([]byte, error) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(text), ""), "="))
	if err != nil {
		return nil, fmt.Errorf("a body is damaged: %w", err)
	}
	return data, nil
}
