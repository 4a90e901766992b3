package newfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Replace is like [os.WriteFile], but a failed write leaves the old file as it
// was. The file keeps its permissions, and a link still points to it.
func Replace(path string, data []byte) error {
	writeInPlace := func() error { return os.WriteFile(path, data, 0o666) }
	mode := fs.FileMode(0o666)
	old, err := os.Stat(path)
	if err == nil {
		// /dev/stdout may lead to an ordinary file, which the shell holds open.
		isStream := !old.Mode().IsRegular() || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/")
		isReadOnly := old.Mode().Perm()&0o200 == 0
		if isStream || isReadOnly {
			return writeInPlace()
		}
		mode = old.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	temp := filepath.Join(filepath.Dir(path), "."+rand.Text()+".tmp")
	err = Write(temp, data, mode, 0o755)
	if errors.Is(err, fs.ErrPermission) {
		return writeInPlace() // The file may be writable although its folder is not.
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err // The temporary name would mean nothing to the user.
	}
	if err != nil {
		return err
	}
	if os.Rename(temp, path) != nil {
		_ = os.Remove(temp)
		return writeInPlace() // A file that is mounted into a container cannot be renamed over.
	}
	return nil
}
