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

// decompress undoes a body's Content-Encoding and removes the headers that
// describe its transport. Many recorders store a body decoded yet keep the
// header, so the bytes have the last word.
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
		switch decoded, err := io.ReadAll(io.LimitReader(r, int64(limit)+1)); {
		case err == nil:
			body = decoded
		case isGzip(body), bytes.HasPrefix(body, []byte(contentenc.ZstdMagic)), !mayBeBinary(h):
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

// mayBeBinary reports whether a body of this type need not be UTF-8 once decoded.
func mayBeBinary(h http.Header) bool {
	kind := h.Get("Content-Type")
	return !strings.Contains(kind, "json") && !strings.HasPrefix(kind, "text/event-stream")
}
