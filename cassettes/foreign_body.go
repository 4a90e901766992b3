package cassettes

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tooltape/tooltape/internal/exchange/contentenc"
)

// The limits on bodies in another recorder's file, once decompressed.
const (
	maxForeignRequest  = 64 << 20
	maxForeignResponse = 256 << 20
	maxForeignBodies   = 1 << 30
)

// decompress decodes a body, and removes the headers that describe how it was sent.
// Many recorders save a decoded body but keep its Content-Encoding header, so a body
// that is already plain text is left alone. Errors are worded to follow "the body".
func decompress(h http.Header, body []byte, limit int) ([]byte, error) {
	coding := strings.Join(h.Values("Content-Encoding"), ",")
	for _, name := range []string{"Content-Encoding", "Content-Length", "Transfer-Encoding"} {
		h.Del(name)
	}
	if coding != "" && !isPlainText(body) {
		r, err := contentenc.NewReader(coding, bytes.NewReader(body))
		if err != nil {
			return nil, fmt.Errorf("has an %w", err)
		}
		defer r.Close()
		decoded, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
		// A body that fails to decode may be a binary file that was saved already decoded.
		mustBeEncoded := isGzip(body) || bytes.HasPrefix(body, []byte(contentenc.ZstdMagic)) || !mayBeBinary(h)
		if err == nil {
			body = decoded
		} else if mustBeEncoded {
			return nil, fmt.Errorf("is damaged: it cannot be decoded as %s: %w", coding, err)
		}
	}
	if len(body) > limit {
		return nil, fmt.Errorf("is over the limit of %d MiB once decoded", limit>>20)
	}
	return body, nil
}

func isGzip(body []byte) bool { return bytes.HasPrefix(body, []byte("\x1f\x8b")) }

func isPlainText(body []byte) bool {
	return utf8.Valid(body) && !slices.ContainsFunc(body, func(b byte) bool {
		return b < ' ' && b != '\t' && b != '\n' && b != '\r'
	})
}

// mayBeBinary reports whether the Content-Type allows binary data. JSON and event
// streams are always text.
func mayBeBinary(h http.Header) bool {
	kind := h.Get("Content-Type")
	return !strings.Contains(kind, "json") && !strings.HasPrefix(kind, "text/event-stream")
}

// joinChunks rebuilds a body that was saved in chunks, each encoded separately.
func joinChunks[Chunk any](chunks []Chunk, decode func(Chunk) ([]byte, error)) ([]byte, error) {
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
