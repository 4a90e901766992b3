package contentenc

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"testing"
	"testing/iotest"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

type encoder interface {
	io.WriteCloser
	Flush() error
}

var encoders = []struct {
	coding string
	open   func(io.Writer) encoder
}{
	{"gzip", func(w io.Writer) encoder { return gzip.NewWriter(w) }},
	{"br", func(w io.Writer) encoder { return brotli.NewWriter(w) }},
	{"zstd", func(w io.Writer) encoder { e, _ := zstd.NewWriter(w); return e }},
	{"deflate", func(w io.Writer) encoder { return zlib.NewWriter(w) }},
	{"Deflate", func(w io.Writer) encoder { e, _ := flate.NewWriter(w, 5); return e }},
}

func encode(open func(io.Writer) encoder, data []byte) []byte {
	var b bytes.Buffer
	e := open(&b)
	_, _ = e.Write(data)
	_ = e.Close()
	return b.Bytes()
}

func decode(coding string, r io.Reader) (string, error) {
	decoder, err := NewReader(coding, r)
	if err != nil {
		return "", err
	}
	defer decoder.Close()
	data, err := io.ReadAll(decoder)
	return string(data), err
}

const text = "data: high tide\n\n"

func TestCodings(t *testing.T) {
	for _, e := range encoders {
		once := encode(e.open, []byte(text))
		if got, err := decode(e.coding, bytes.NewReader(once)); got != text || err != nil {
			t.Errorf("%s: %q, %v", e.coding, got, err)
		}
		if got, err := decode(e.coding+", identity,GZIP", bytes.NewReader(encode(encoders[0].open, once))); got != text || err != nil {
			t.Errorf("%s under gzip: %q, %v", e.coding, got, err)
		}
		if got, err := decode(e.coding, bytes.NewReader(nil)); got != "" || err != nil {
			t.Errorf("%s, empty: %q, %v", e.coding, got, err)
		}
		for end := 1; end < len(once); end++ {
			if _, err := decode(e.coding, bytes.NewReader(once[:end])); err == nil {
				t.Errorf("%s: %d of %d bytes pass for the whole", e.coding, end, len(once))
			}
		}
	}
}

// stalled fails the test if a decoder asks for more before it gives what it has.
type stalled struct{ t *testing.T }

func (s stalled) Read([]byte) (int, error) {
	s.t.Error("the decoder waits for more input")
	return 0, io.ErrUnexpectedEOF
}

func TestAFlushedPieceArrivesAtOnce(t *testing.T) {
	for _, e := range encoders {
		t.Run(e.coding, func(t *testing.T) {
			var sent bytes.Buffer
			w := e.open(&sent)
			_, _ = io.WriteString(w, text)
			_ = w.Flush()
			r, _ := NewReader(e.coding, io.MultiReader(&sent, stalled{t}))
			defer r.Close()
			got := make([]byte, 1024)
			if n, err := r.Read(got); string(got[:n]) != text {
				t.Errorf("%q, %v", got[:n], err)
			}
		})
	}
}

func TestErrors(t *testing.T) {
	for _, coding := range []string{"compress", "gzip,gzip,gzip,gzip,gzip"} {
		if _, err := decode(coding, nil); !errors.Is(err, errUnsupported) {
			t.Errorf("%s: %v", coding, err)
		}
	}
	if _, err := decode("gzip", iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("the source's error became %v", err)
	}
}
