// Package contentenc decompresses HTTP bodies according to their Content-Encoding.
package contentenc

import (
	"bufio"
	"encoding/binary"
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

// ZstdMagic is the first four bytes of all zstd data.
const ZstdMagic = "\x28\xb5\x2f\xfd"

var errUnsupported = errors.New("unsupported Content-Encoding")

// maxCodings limits the encodings in one header, since each needs memory for a decoder.
const maxCodings = 4

// NewReader returns a reader that decodes r as a Content-Encoding header says: gzip,
// br, zstd, deflate, or several of them. It reads nothing from r before the first
// Read, and returns data as soon as it arrives, so it suits a stream. An empty body
// decodes to an empty body. Close frees the decoders and leaves r open.
func NewReader(contentEncoding string, r io.Reader) (io.ReadCloser, error) {
	names := codings(contentEncoding)
	if !Knows(contentEncoding) || len(names) > maxCodings {
		return nil, fmt.Errorf("%w %q", errUnsupported, contentEncoding)
	}
	decoded := io.NopCloser(r)
	for _, name := range slices.Backward(names) {
		decoded = &lazyDecoder{source: decoded, open: openers[name]}
	}
	return decoded, nil
}

// Knows reports whether there is a decoder for each coding in a Content-Encoding header.
func Knows(contentEncoding string) bool {
	return !slices.ContainsFunc(codings(contentEncoding), func(name string) bool { return openers[name] == nil })
}

func codings(contentEncoding string) (names []string) {
	for name := range strings.SplitSeq(strings.ToLower(contentEncoding), ",") {
		name = strings.TrimSpace(name)
		if name != "" && name != "identity" {
			names = append(names, name)
		}
	}
	return names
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

// openDeflate reads the zlib format, which HTTP prescribes for "deflate", or the
// raw deflate stream that some servers send instead.
func openDeflate(r *bufio.Reader) (io.ReadCloser, error) {
	// A zlib header names compression method 8 and is a multiple of 31 (RFC 1950).
	header, _ := r.Peek(2)
	if len(header) == 2 && header[0]&0x0f == 8 && binary.BigEndian.Uint16(header)%31 == 0 {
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

// A lazyDecoder removes one encoding. It creates its decoder on the first Read,
// because creating a decoder reads from the source and may block.
type lazyDecoder struct {
	source  io.ReadCloser
	open    opener
	decoder io.ReadCloser
	err     error
}

func (l *lazyDecoder) Read(p []byte) (int, error) {
	if l.decoder == nil && l.err == nil {
		source := bufio.NewReader(l.source)
		_, l.err = source.Peek(1) // An empty body ends here, with io.EOF.
		if l.err == nil {
			l.decoder, l.err = l.open(source)
		}
	}
	if l.err != nil {
		return 0, l.err
	}
	return l.decoder.Read(p)
}

func (l *lazyDecoder) Close() error {
	if l.decoder != nil && l.err == nil {
		_ = l.decoder.Close() // Close only repeats an error that Read has returned.
	}
	return l.source.Close()
}
