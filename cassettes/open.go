package cassettes

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tooltape/tooltape/internal/exchange/contentenc"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exchange/seal"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/parallel"
)

// Open reads the manifest of the cassette or folder at path. A path without an
// extension gets ".yaml". The exchanges are read only when the caller ranges over
// them, so damage later in the file is reported then. A sealed cassette needs the
// key in the variable TOOLTAPE_KEY, or the user's key file.
//
// If there is no such cassette, the error wraps [fs.ErrNotExist].
func Open(path string) (*Recording, error) {
	path = location.Resolve(path)
	open := openFile
	if location.IsFolder(path) {
		open = openFolder
	}
	r, err := open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, exitcode.WithHint(missingError(path), "make it with `tooltape record`, `sweep` or `eval`")
	}
	return r, err
}

// A missingError is the path of a cassette that does not exist.
type missingError string

func (path missingError) Error() string { return string(path) + ": no such cassette" }

func (missingError) Unwrap() error { return fs.ErrNotExist }

func openFile(path string) (r *Recording, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	f := &file{path: path, size: info.Size()}
	switch {
	case info.IsDir():
		err = errors.New("it is a folder; end its name with / to read the cassettes in it")
	case !info.Mode().IsRegular():
		err = f.readPipe()
	}
	if err == nil {
		r, err = f.recording()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// A file is a cassette file that can be read from the start any number of times.
type file struct {
	path   string
	size   int64
	piped  []byte // the content of a pipe, which cannot be opened twice
	sealed bool
}

// recording reads the start of the file. If the file is laid out as we write it, the
// exchanges are left to be streamed. Any other file is parsed whole.
func (f *file) recording() (_ *Recording, err error) {
	var head section
	var canStream bool
	f.sealed, err = f.read(func(s *splitter) (err error) {
		head, canStream, err = s.head()
		return err
	})
	if err != nil {
		return nil, err
	}
	if !canStream {
		return f.parseWhole(head)
	}
	_, manifest, err := head.parseDocument(f.sealed)
	exchanges := func(yield func(*Exchange, error) bool) {
		if err := f.stream(&manifest, yield); err != nil {
			yield(nil, fmt.Errorf("%s: %w", f.path, err))
		}
	}
	return &Recording{Name: f.path, Manifest: manifest, Exchanges: exchanges}, err
}

func (f *file) readPipe() error {
	pipe, err := os.Open(f.path)
	if err != nil {
		return errors.Unwrap(err) // The caller adds the path.
	}
	defer pipe.Close()
	f.piped, err = io.ReadAll(io.LimitReader(pipe, maxText+1))
	if len(f.piped) > maxText {
		return errors.New("over the limit of 1 GiB for a pipe; save it to a file")
	}
	return err
}

// stream reads the file again from the start, and yields each of its exchanges.
func (f *file) stream(m *Manifest, yield func(*Exchange, error) bool) error {
	_, err := f.read(func(s *splitter) error {
		if _, _, err := s.head(); err != nil {
			return err
		}
		for e, err := range s.exchanges(m) {
			if err != nil || !yield(e, nil) {
				return err
			}
		}
		return nil
	})
	return err
}

// parseWhole parses another recorder's file, or a cassette of ours whose layout a
// YAML formatter has changed.
func (f *file) parseWhole(whole section) (*Recording, error) {
	hasManifest := hasTopKey(whole.text, "tooltape")
	isOurs := hasManifest || bytes.HasPrefix(whole.text, []byte(banner))
	switch {
	case f.piped != nil && len(f.piped) == 0:
		return nil, errors.New("the pipe is empty; the command that feeds it gave no cassette")
	case len(bytes.TrimSpace(whole.text)) == 0:
		return nil, errors.New("the file is empty; restore it from version control, or delete it and record again")
	case bytes.HasPrefix(whole.text, []byte("version https://git-lfs")):
		return nil, errors.New("it is a Git LFS pointer, not the cassette itself; run `git lfs pull`")
	case isOurs && !hasTopKey(whole.text, "version"):
		return nil, errTruncated
	case hasManifest:
		return f.parseReformatted(whole)
	}
	exchanges, err := readForeign(whole.text)
	if err != nil {
		return nil, err
	}
	manifest := Manifest{Upstreams: scrubAndAssignUpstreams(exchanges)}
	return &Recording{Name: f.path, Manifest: manifest, Foreign: true, Exchanges: parallel.Values(exchanges)}, nil
}

func (f *file) parseReformatted(whole section) (*Recording, error) {
	d, manifest, err := whole.parseDocument(f.sealed)
	if err != nil {
		return nil, err
	}
	var exchanges []*Exchange
	for _, i := range d.Interactions {
		e, err := i.exchange(&manifest)
		if err != nil {
			return nil, err
		}
		exchanges = append(exchanges, e)
	}
	return &Recording{Name: f.path, Manifest: manifest, Exchanges: parallel.Values(exchanges)}, checkVersion(d.Version)
}

// read opens the file and calls use with its text, decrypted and decompressed. It
// reports whether the file was sealed.
func (f *file) read(use func(*splitter) error) (sealed bool, err error) {
	var raw io.Reader = bytes.NewReader(f.piped)
	if f.piped == nil {
		opened, err := os.Open(f.path)
		if err != nil {
			return false, errors.Unwrap(err) // The caller adds the path.
		}
		defer opened.Close()
		raw = opened
	}
	r := bufio.NewReader(raw)
	sealed = startsWith(r, seal.Magic)
	if sealed {
		key, err := seal.Load()
		if err != nil {
			return true, err
		}
		unsealed, err := key.Open(r)
		if err != nil {
			return true, err
		}
		r = bufio.NewReader(unsealed)
	}
	raw = r
	if startsWith(r, contentenc.ZstdMagic) {
		decoder, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return sealed, err
		}
		defer decoder.Close()
		raw = decoder
	}
	text := transform.NewReader(raw, unicode.BOMOverride(transform.Nop))
	err = use(&splitter{r: bufio.NewReaderSize(text, 64<<10), size: f.size, reread: f.read})
	if !sealed && errors.Is(err, io.ErrUnexpectedEOF) {
		err = errTruncated
	}
	return sealed, err
}

func startsWith(r *bufio.Reader, magic string) bool {
	start, _ := r.Peek(len(magic)) // The next read reports any error.
	return string(start) == magic
}
