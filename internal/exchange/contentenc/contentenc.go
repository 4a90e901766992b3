// Package contentenc undoes HTTP content codings.
package contentenc

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// ZstdMagic is how zstd data begins.
const ZstdMagic = "\x28\xb5\x2f\xfd"

// errUnsupported is wrapped by the error for a coding that cannot be undone.
var errUnsupported = errors.New("unsupported Content-Encoding")

// maxCodings bounds the memory that one header can claim for decoders.
const maxCodings = 4

// NewReader returns r decoded as a Content-Encoding header says: gzip, br, zstd,
// deflate, or several of them. It reads nothing before the first Read, and gives
// each piece as soon as it arrives. An empty body is empty in every coding.
// Close frees the decoders and leaves r open.
func NewReader(contentEncoding string, r io.Reader) (io.ReadCloser, error) {
	var names []string
	for name := range strings.SplitSeq(strings.ToLower(contentEncoding), ",") {
		if name = strings.TrimSpace(name); name == "" || name == "identity" {
			continue
		}
		if names = append(names, name); openers[name] == nil || len(names) > maxCodings {
			return nil, fmt.Errorf("%w %q", errUnsupported, contentEncoding)
		}
	}
	decoded := io.NopCloser(r)
	for _, name := range slices.Backward(names) {
		decoded = &layer{source: decoded, open: openers[name]}
	}
	return decoded, nil
}

type opener func(*bufio.Reader) (io.ReadCloser, error)

var openers = map[string]opener{
	"gzip":    openGzip,
	"x-gzip":  openGzip,
	"deflate": openDeflate,
	"br":      func(r *bufio.Reader) (io.ReadCloser, error) { return io.NopCloser(brotli.NewReader(r)), nil },
	"zstd":    openZstd,
}

func openGzip(r *bufio.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }

// openDeflate takes zlib, as the standard says, or the bare stream that some servers send.
func openDeflate(r *bufio.Reader) (io.ReadCloser, error) {
	if h, _ := r.Peek(2); len(h) == 2 && h[0]&0x0f == 8 && (int(h[0])<<8|int(h[1]))%31 == 0 {
		return zlib.NewReader(r)
	}
	return flate.NewReader(r), nil
}

func openZstd(r *bufio.Reader) (io.ReadCloser, error) {
	d, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
	if err != nil {
		return nil, err
	}
	return d.IOReadCloser(), nil
}

// A layer undoes one coding. Its decoder is made late, since making one reads.
type layer struct {
	source  io.ReadCloser
	open    opener
	decoder io.ReadCloser
	err     error
}

func (l *layer) Read(p []byte) (int, error) {
	if l.decoder == nil && l.err == nil {
		source := bufio.NewReader(l.source)
		if _, l.err = source.Peek(1); l.err == nil {
			l.decoder, l.err = l.open(source)
		}
	}
	if l.err != nil {
		return 0, l.err
	}
	return l.decoder.Read(p)
}

func (l *layer) Close() error {
	if l.decoder != nil && l.err == nil {
		_ = l.decoder.Close() // it only repeats what Read has said
	}
	return l.source.Close()
}
