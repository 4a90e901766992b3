package cassettes

import (
	"bufio"
	"errors"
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

// Write saves r as a go-vcr cassette. An existing file is replaced only after the
// new content is safely on disk.
//
// A path without an extension gets ".yaml", and a path that ends in ".zst" is
// compressed. A path that ends in a slash is a folder with one file for each case;
// only the files whose content changes are rewritten, and the files of cases that r
// lacks are deleted. A folder that holds any other cassette is refused.
func Write(path string, r *Recording) error {
	path = location.Resolve(path)
	if location.IsFolder(path) {
		return writeFolder(path, r)
	}
	if err := stage(path, r.Manifest, r.Exchanges); err != nil {
		return err
	}
	return location.Publish(path, []string{path}, nil)
}

// stage writes a cassette to a temporary file, ready for [location.Publish]. It has
// the permissions of the file that it will replace.
func stage(path string, m Manifest, exchanges iter.Seq2[*Exchange, error]) error {
	compress := strings.EqualFold(filepath.Ext(path), ".zst")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode().Perm()
	}
	location.Discard(path) // If an old temporary file cannot be removed, OpenFile fails.
	f, err := os.OpenFile(location.Staged(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err := errors.Join(writeLayers(f, compress, m, exchanges), f.Sync(), f.Close()); err != nil {
		location.Discard(path)
		return err
	}
	return nil
}

// writeLayers encodes a cassette to w, through compression and encryption if it needs them.
func writeLayers(w io.Writer, compress bool, m Manifest, exchanges iter.Seq2[*Exchange, error]) error {
	var layers []io.Closer // in the order in which they must be closed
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
	// Git cannot compress encrypted data, so a sealed cassette is always compressed first.
	if compress || m.Sealed {
		// A conversation's history is stored again about once in each window. With the
		// default window and level, a long one takes twice the room.
		compressed, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithWindowSize(16<<20))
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
