// Package store keeps recordings in SQLite. A store is three things: a journal
// that survives a crash, a copy of each cassette that loads faster than the file,
// and the history of each cassette. A saved version of a cassette is a take.
//
// The cassette's file is always the authority: the store uses a take only while
// the file has the hash that the take remembers.
//
// [Store.Begin] starts a recording run. [Store.Open] and [Store.Load] are for
// offline work, and never write.
package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exitcode"
)

// A Store names a database. It holds nothing open, and the zero value is ready for use.
type Store struct {
	// Path is the SQLite file. The default is .tooltape/store.db beside each cassette.
	Path string
	// Warn, if set, is told about exchanges that were recorded but are missing
	// from their cassette, about a store that cannot be read, and once about a
	// saved cassette that is worth compressing.
	Warn func(message string)
}

func (s Store) warn(format string, args ...any) {
	if s.Warn != nil {
		s.Warn(fmt.Sprintf(format, args...))
	}
}

// paths says where a cassette and its store are.
type paths struct {
	cassette string
	store    string
	// name is what the store calls the cassette: its path from the store's
	// folder, so that a project can be moved with its store.
	name string
}

func (s Store) locate(cassette string) (paths, error) {
	p := paths{cassette: location.Resolve(cassette), store: s.Path}
	if cassette == "" {
		return p, errors.New("the cassette's name is empty")
	}
	if p.store == "" {
		p.store = defaultPath(filepath.Join(p.cassette, ".."))
	}
	file, fileErr := filepath.Abs(p.cassette)
	dir, dirErr := filepath.Abs(filepath.Dir(p.store))
	name, err := filepath.Rel(dir, file)
	if err != nil {
		name = file // the cassette is on another drive
	}
	p.name = filepath.ToSlash(name)
	if location.IsFolder(p.cassette) {
		p.name += "/"
	}
	return p, errors.Join(fileErr, dirErr)
}

const defaultFolder = ".tooltape"

func defaultPath(dir string) string { return filepath.Join(dir, defaultFolder, "store.db") }

// takeName returns the name by which users refer to a take, such as run.yaml@2.
func (p paths) takeName(row takeRow) string { return fmt.Sprintf("%s@%d", p.cassette, row.number) }

// lock keeps other processes from recording the cassette. The operating system
// releases the lock if this process dies.
func (p paths) lock() (*flock.Flock, error) {
	if err := p.makeFolders(); err != nil {
		return nil, exitcode.WithHint(writeError(p.store, err), otherStoreHint)
	}
	file := fmt.Sprintf("%.8x", sha256.Sum256([]byte(p.name)))
	lock := flock.New(filepath.Join(p.store+"-locks", file))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		return nil, fmt.Errorf("%s is being recorded by another process; wait for it, or record to another cassette", p.cassette)
	}
	return lock, writeError(p.store, err)
}

// makeFolders creates the store's folders, and has git ignore the default one.
func (p paths) makeFolders() error {
	if err := os.MkdirAll(p.store+"-locks", 0o755); err != nil {
		return err
	}
	dir := filepath.Dir(p.store)
	gitignore := filepath.Join(dir, ".gitignore")
	if _, err := os.Stat(gitignore); filepath.Base(dir) == defaultFolder && errors.Is(err, fs.ErrNotExist) {
		return os.WriteFile(gitignore, []byte("*\n"), 0o644)
	}
	return nil
}
