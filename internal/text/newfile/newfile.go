// Package newfile creates or replaces a file without ever leaving part of one.
package newfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write creates the file at path, and its folder if that is missing. It fails if
// the file exists. If the data cannot be written, it leaves no partial file behind.
func Write(path string, data []byte, fileMode, folderMode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
