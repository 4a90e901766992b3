package cassettes

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exchange/seal"
)

// Write saves r as a go-vcr cassette, replacing what is at path only once the
// new content is safely on disk. A path without an extension gets ".yaml", one
// that ends in ".zst" is compressed, and one that ends in a slash is a folder
// with a file for each case, of which only those that change are touched.
func Write(path string, r *Recording) error {
	path = location.Resolve(path)
	if location.IsFolder(path) {
		return writeFolder(path, r)
	}
	d, err := stage(path, r.Manifest, r.Exchanges)
	if err != nil {
		return err
	}
	return publish([]draft{d})
}

// A draft is a finished cassette, waiting beside the file that it will replace.
type draft struct{ temp, path string }

func stage(path string, m Manifest, exchanges iter.Seq2[*Exchange, error]) (draft, error) {
	compress := strings.EqualFold(filepath.Ext(path), ".zst")
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// The name is fixed, so that the next save clears away what a killed one left.
	d := draft{filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".tmp"), path}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return d, err
	}
	mode := fs.FileMode(0o644)
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode().Perm()
	}
	_ = os.Remove(d.temp) // there is rarely one; if it stays, the next step says so
	f, err := os.OpenFile(d.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return d, err
	}
	if err = writeLayers(f, compress, m, exchanges); err == nil {
		err = f.Sync()
	}
	if err := errors.Join(err, f.Close()); err != nil {
		discard([]draft{d})
		return d, err
	}
	return d, nil
}

func writeLayers(w io.Writer, compress bool, m Manifest, exchanges iter.Seq2[*Exchange, error]) error {
	var layers []io.Closer
	if m.Sealed {
		key, err := seal.Load()
		if err != nil {
			return err
		}
		sealed, err := key.Seal(w)
		if err != nil {
			return err
		}
		w, layers = sealed, append(layers, sealed)
	}
	// Git cannot compress what is sealed, so that is done first.
	if compress || m.Sealed {
		compressed, err := zstd.NewWriter(w)
		if err != nil {
			return err
		}
		w, layers = compressed, append([]io.Closer{compressed}, layers...)
	}
	buffered := bufio.NewWriterSize(w, 256<<10)
	if err := encode(buffered, m, exchanges); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	for _, layer := range layers {
		if err := layer.Close(); err != nil {
			return err
		}
	}
	return nil
}

func publish(drafts []draft) error {
	for i, d := range drafts {
		if err := os.Rename(d.temp, d.path); err != nil {
			discard(drafts[i:])
			return fmt.Errorf("replacing the cassette: %w", err)
		}
	}
	if len(drafts) > 0 {
		if dir, err := os.Open(filepath.Dir(drafts[0].path)); err == nil {
			_ = dir.Sync() // Windows cannot, and the rename is atomic without it
			return dir.Close()
		}
	}
	return nil
}

func discard(drafts []draft) {
	for _, d := range drafts {
		_ = os.Remove(d.temp) // the error that led here is the one to report
	}
}
