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
	"github.com/tooltape/tooltape/internal/parallel"
)

// Open reads the manifest of the cassette or folder at path; a path without an
// extension gets ".yaml". The exchanges are read as they are ranged over, so
// damage further into the file is reported then. A sealed cassette needs the
// key in TOOLTAPE_KEY or the user's key file.
//
// The error for a missing cassette is [fs.ErrNotExist].
func Open(path string) (*Recording, error) {
	path = location.Resolve(path)
	open := openFile
	if location.IsFolder(path) {
		open = openFolder
	}
	r, err := open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, missingError(path)
	}
	return r, err
}

type missingError string

func (path missingError) Error() string {
	return fmt.Sprintf("%s: no such cassette; make it with `tooltape record`, `sweep` or `eval`", string(path))
}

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
		err = f.drainPipe()
	}
	if err == nil {
		r, err = f.recording()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// A file is a cassette that can be read from the top as often as is needed.
type file struct {
	path   string
	size   int64
	piped  []byte // the content of a pipe, which cannot be opened twice
	sealed bool
}

func (f *file) recording() (_ *Recording, err error) {
	r := &Recording{Name: f.path}
	var head section
	var streamed bool
	if f.sealed, err = f.read(func(s *splitter) (err error) {
		head, streamed, err = s.head()
		return err
	}); err != nil {
		return nil, err
	}
	if !streamed {
		return r, f.readWhole(r, head)
	}
	var d document
	if err := head.parse(&d); err != nil {
		return nil, err
	}
	if d.Tooltape == nil {
		return nil, errors.New("its manifest is empty")
	}
	if r.Manifest, err = d.Tooltape.manifest(f.sealed); err != nil {
		return nil, err
	}
	manifest := r.Manifest
	r.Exchanges = func(yield func(*Exchange, error) bool) {
		if err := f.stream(&manifest, yield); err != nil {
			yield(nil, fmt.Errorf("%s: %w", f.path, err))
		}
	}
	return r, nil
}

func (f *file) drainPipe() error {
	pipe, err := os.Open(f.path)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer pipe.Close()
	if f.piped, err = io.ReadAll(io.LimitReader(pipe, maxText+1)); len(f.piped) > maxText {
		return errors.New("over the limit of 1 GiB for a pipe; save it to a file")
	}
	return err
}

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

// readWhole reads another recorder's file, or one of ours that a formatter has
// laid out anew.
func (f *file) readWhole(r *Recording, whole section) error {
	var exchanges []*Exchange
	var err error
	switch {
	case f.piped != nil && len(f.piped) == 0:
		return errors.New("the pipe is empty; the command that feeds it gave no cassette")
	case len(bytes.TrimSpace(whole.text)) == 0:
		return errors.New("the file is empty; restore it from version control, or delete it and record again")
	case bytes.HasPrefix(whole.text, []byte("version https://git-lfs")):
		return errors.New("it is a Git LFS pointer, not the cassette itself; run `git lfs pull`")
	case hasTopKey(whole.text, "tooltape"):
		exchanges, err = f.readReformatted(r, whole)
	case bytes.HasPrefix(whole.text, []byte(banner)) && !hasTopKey(whole.text, "version"):
		return errTorn
	default:
		if exchanges, err = readForeign(whole.text); err == nil {
			r.Foreign = true
			r.Manifest.Upstreams = adopt(exchanges)
		}
	}
	r.Exchanges = parallel.Values(exchanges)
	return err
}

func (f *file) readReformatted(r *Recording, whole section) (exchanges []*Exchange, err error) {
	if !hasTopKey(whole.text, "version") {
		return nil, errTorn
	}
	var d document
	if err := whole.parse(&d); err != nil {
		return nil, err
	}
	if d.Tooltape == nil {
		return nil, errors.New("its manifest is empty")
	}
	if r.Manifest, err = d.Tooltape.manifest(f.sealed); err != nil {
		return nil, err
	}
	for _, i := range d.Interactions {
		e, err := i.exchange(&r.Manifest)
		if err != nil {
			return nil, err
		}
		exchanges = append(exchanges, e)
	}
	return exchanges, checkVersion(d.Version)
}

// read calls use with the file's text, unsealed and decompressed.
func (f *file) read(use func(*splitter) error) (sealed bool, err error) {
	var raw io.Reader = bytes.NewReader(f.piped)
	if f.piped == nil {
		opened, err := os.Open(f.path)
		if err != nil {
			return false, errors.Unwrap(err)
		}
		defer opened.Close()
		raw = opened
	}
	r := bufio.NewReader(raw)
	if sealed = begins(r, seal.Magic); sealed {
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
	if begins(r, contentenc.ZstdMagic) {
		decoder, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return sealed, err
		}
		defer decoder.Close()
		raw = decoder
	}
	text := transform.NewReader(raw, unicode.BOMOverride(transform.Nop))
	err = use(&splitter{r: bufio.NewReaderSize(text, 64<<10), size: f.size})
	if !sealed && errors.Is(err, io.ErrUnexpectedEOF) {
		err = errTorn
	}
	return sealed, err
}

func begins(r *bufio.Reader, magic string) bool {
	start, _ := r.Peek(len(magic)) // a failure comes up again in the read that follows
	return string(start) == magic
}
