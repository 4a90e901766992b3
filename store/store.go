// Package store keeps recordings in SQLite. It is the journal that survives a
// crash, a faster copy of each cassette, and the history of earlier takes.
//
// The cassette always wins: a take is used only while its hash is the file's.
// [Store.Begin] starts a recording run. [Store.Open] and [Store.Load] are for
// offline work, and never write.
package store

import (
	"crypto/sha256"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	_ "github.com/mattn/go-sqlite3" // the database/sql driver

	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exitcode"
)

// A Store names a database. It holds nothing open, and the zero value is ready for use.
type Store struct {
	// Path is the SQLite file. The default is .tooltape/store.db beside each cassette.
	Path string
	// Warn, if set, hears of exchanges that were recorded but are not in their cassette.
	Warn func(message string)
}

func (s Store) warn(message string) {
	if s.Warn != nil && message != "" {
		s.Warn(message)
	}
}

//go:embed schema.sql
var schema string

// migrations[v] takes the schema from version v to v+1.
var migrations = []string{schema}

// applicationID is "tape", and tells a store from any other database.
const applicationID = 0x74617065

// A place is a cassette and the store that keeps its takes.
type place struct {
	cassette string // resolved
	store    string
	// name is the cassette's path from the store's folder, so both can move.
	name string
}

func (s Store) locate(cassette string) (place, error) {
	l := place{cassette: location.Resolve(cassette), store: s.Path}
	if cassette == "" {
		return l, errors.New("the cassette's name is empty")
	}
	file, err := filepath.Abs(l.cassette)
	if err != nil {
		return l, err
	}
	if l.store == "" {
		l.store = defaultPath(filepath.Join(l.cassette, ".."))
	}
	dir, err := filepath.Abs(filepath.Dir(l.store))
	if err != nil {
		return l, err
	}
	if l.name, err = filepath.Rel(dir, file); err != nil {
		l.name = file // on another drive
	}
	if l.name = filepath.ToSlash(l.name); location.IsFolder(l.cassette) {
		l.name += "/"
	}
	return l, nil
}

const defaultFolder = ".tooltape"

func defaultPath(dir string) string { return filepath.Join(dir, defaultFolder, "store.db") }

// lock claims the cassette. The system lets go of the claim if the process dies.
func (l place) lock() (*flock.Flock, error) {
	dir := filepath.Dir(l.store)
	if err := os.MkdirAll(l.store+"-locks", 0o755); err != nil {
		return nil, exitcode.Unfinished("making the store: %w; --store names another place for it", err)
	}
	ignore := filepath.Join(dir, ".gitignore")
	if _, err := os.Stat(ignore); filepath.Base(dir) == defaultFolder && errors.Is(err, fs.ErrNotExist) {
		if err := os.WriteFile(ignore, []byte("*\n"), 0o644); err != nil {
			return nil, exitcode.Unfinished("making the store: %w", err)
		}
	}
	lock := flock.New(filepath.Join(l.store+"-locks", fmt.Sprintf("%.8x", sha256.Sum256([]byte(l.name)))))
	held, err := lock.TryLock()
	if err != nil {
		return nil, exitcode.Unfinished("locking %s: %w", l.cassette, err)
	}
	if !held {
		return nil, fmt.Errorf("%s is being recorded by another process; wait for it, or record to another cassette", l.cassette)
	}
	return lock, nil
}

func connect(path, options string) (*sql.DB, error) {
	db, err := sql.Open("sqlite3", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?_busy_timeout=60000&"+options)
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// openToWrite creates the store, or brings its schema up to date.
func openToWrite(path string) (*sql.DB, error) {
	// SQLite's busy timeout does not cover the switch to WAL, so take turns.
	turn := flock.New(filepath.Join(path+"-locks", "open"))
	if err := turn.Lock(); err != nil {
		return nil, writeError(path, err)
	}
	defer turn.Close()
	db, err := connect(path, "_synchronous=FULL&_txlock=immediate&_foreign_keys=on")
	if err != nil {
		return nil, err
	}
	version, err := versionOf(db, path)
	if err == nil {
		err = writeError(path, prepare(db, version))
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func prepare(db *sql.DB, version int) error {
	// A row is a few kilobytes, which would leave much of a small page empty.
	if _, err := db.Exec("PRAGMA page_size = 32768"); err != nil {
		return err
	}
	var mode string
	if err := db.QueryRow("PRAGMA journal_mode = WAL").Scan(&mode); err != nil {
		return err
	}
	if mode != "wal" {
		return errors.New("its file system does not support SQLite's write-ahead log; --store names another place for it")
	}
	if version == len(migrations) {
		return nil
	}
	return transact(db, func(tx *sql.Tx) error {
		for _, step := range migrations[version:] {
			if _, err := tx.Exec(step); err != nil {
				return err
			}
		}
		_, err := tx.Exec(fmt.Sprintf("PRAGMA user_version = %d; PRAGMA application_id = %d", len(migrations), applicationID))
		return err
	})
}

// openToRead returns nil if there is no store.
func openToRead(path string) (*sql.DB, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, nil
	}
	// Even a reader would leave WAL files behind. With none there, nobody is writing.
	options := "mode=ro"
	if _, err := os.Stat(path + "-wal"); err != nil {
		options += "&immutable=1"
	}
	db, err := connect(path, options)
	if err != nil {
		return nil, err
	}
	if version, err := versionOf(db, path); err != nil || version == 0 {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func versionOf(db *sql.DB, path string) (int, error) {
	var version, application, tables int
	err := db.QueryRow("SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id").Scan(&version, &application, &tables)
	switch {
	case err != nil:
		return 0, fmt.Errorf("the store %s cannot be read (%w); move it aside, and it is rebuilt from the cassettes", path, err)
	case tables > 0 && application != applicationID:
		return 0, fmt.Errorf("%s is some other program's database, not a tooltape store; name another with --store", path)
	case version > len(migrations):
		return 0, fmt.Errorf("the store %s has schema %d, newer than the %d that this tooltape knows; upgrade tooltape", path, version, len(migrations))
	}
	return version, nil
}

func transact(db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // nothing to undo after a commit
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	return exitcode.Unfinished("the store %s cannot be written: %w", path, err)
}
