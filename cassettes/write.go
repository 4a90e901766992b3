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

// Write saves r as a go-vcr cassette. An existing file is replaced only after the
// new content is safely on disk.
//
// A path without an extension gets ".yaml", and a path that ends in ".zst" is
// compressed. A path that ends in a slash is a folder with one file for each case;
// only the files whose content changes are rewritten.
func Write(path string, r *Recording) error {
	path = location.Resolve(path)
	if location.IsFolder(path) {
		return writeFolder(path, r)
	}
	staged, err := stage(path, r.Manifest, r.Exchanges)
	if err != nil {
		return err
	}
	return publish([]stagedFile{staged})
}

// A stagedFile is a complete cassette in the temporary file temp, ready to be
// renamed to path.
type stagedFile struct{ temp, path string }

// stage writes a cassette to a temporary file beside path, with the permissions of
// the file that it will replace. If path is a link, its target is replaced.
func stage(path string, m Manifest, exchanges iter.Seq2[*Exchange, error]) (stagedFile, error) {
	compress := strings.EqualFold(filepath.Ext(path), ".zst")
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// The temporary name is always the same, so each save removes what a killed one left.
	staged := stagedFile{filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".tmp"), path}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return staged, err
	}
	mode := fs.FileMode(0o644)
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode().Perm()
	}
	_ = os.Remove(staged.temp) // If the file exists and cannot be removed, OpenFile fails.
	f, err := os.OpenFile(staged.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return staged, err
	}
	if err := errors.Join(writeLayers(f, compress, m, exchanges), f.Sync(), f.Close()); err != nil {
		discard([]stagedFile{staged})
		return staged, err
	}
	return staged, nil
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

// publish renames each staged file to its final name.
func publish(files []stagedFile) error {
	for i, staged := range files {
		if err := os.Rename(staged.temp, staged.path); err != nil {
			discard(files[i:])
			return fmt.Errorf("replacing the cassette: %w", err)
		}
	}
	if len(files) > 0 {
		// Syncing the folder makes the renames survive a power cut. Windows cannot do
		// it, and the renames are atomic anyway, so a failure is ignored.
		if dir, err := os.Open(filepath.Dir(files[0].path)); err == nil {
			_ = dir.Sync()
			return dir.Close()
		}
	}
	return nil
}

// discard deletes staged files after a failure.
func discard(files []stagedFile) {
	for _, staged := range files {
		_ = os.Remove(staged.temp) // The caller reports the original error instead.
	}
}
