package store

import (
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"

	"github.com/gofrs/flock"
	_ "github.com/mattn/go-sqlite3" // the database/sql driver

	"github.com/tooltape/tooltape/internal/exitcode"
)

//go:embed schema.sql
var schema string

//go:embed schema2.sql
var schema2 string

// migrations[v] takes the schema from version v to v+1.
var migrations = []string{schema, schema2}

// applicationID marks a database as a tooltape store. It is "tape" in ASCII.
const applicationID = 0x74617065

func connect(path, options string) (*sql.DB, error) {
	escaped := (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	db, err := sql.Open("sqlite3", "file:"+escaped+"?_busy_timeout=60000&"+options)
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// openToWrite opens the store. It creates the store or updates its schema if necessary.
func openToWrite(path string) (*sql.DB, error) {
	// SQLite's busy timeout does not cover the switch to a write-ahead log, so
	// processes take turns to open the store.
	turn := flock.New(filepath.Join(path+"-locks", "open"))
	if err := turn.Lock(); err != nil {
		return nil, writeError(path, err)
	}
	defer turn.Close()
	if err := createPrivate(path); err != nil {
		return nil, writeError(path, err)
	}
	db, err := connect(path, "_synchronous=FULL&_txlock=immediate&_foreign_keys=on")
	if err != nil {
		return nil, err
	}
	version, err := schemaVersion(db, path)
	if err == nil {
		makePrivate(path)
		err = writeError(path, migrate(db, version))
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// createPrivate creates an empty store that only its owner can read, if there is none.
// SQLite gives its log files the permissions of the store.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// makePrivate takes other users' permissions from a store that an earlier release made.
func makePrivate(path string) {
	for _, file := range []string{path, path + "-wal", path + "-shm"} {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			_ = os.Chmod(file, info.Mode().Perm()&0o700) // only the owner can, and some file systems cannot
		}
	}
}

// migrate turns on the write-ahead log and updates the schema from version to the latest.
func migrate(db *sql.DB, version int) error {
	// A row is a few kilobytes, so pages of the default size would be half empty.
	// A new store's cache would keep the number of pages that suits the default size.
	if _, err := db.Exec("PRAGMA page_size = 32768; PRAGMA cache_size = 48"); err != nil {
		return err
	}
	var mode string
	if err := db.QueryRow("PRAGMA journal_mode = WAL").Scan(&mode); err != nil {
		return err
	}
	if mode != "wal" {
		return exitcode.WithHint(errors.New("its file system does not support SQLite's write-ahead log"), otherStoreHint)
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

// openToRead opens the store, and leaves every file as it was. All queries see the store
// as it is now, whatever a recorder does meanwhile. It returns nil if there is no store.
func openToRead(path string) (*sql.DB, error) {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return nil, nil
	}
	if _, err := os.Stat(path + "-wal"); err == nil {
		return beginReading(path, "mode=ro")
	}
	// A reader needs log files too, and only one that could write removes them again.
	db, err := beginReading(path, "mode=rw&_query_only=true")
	if err != nil && cannotCreateLog.MatchString(err.Error()) {
		return beginReading(path, "mode=ro&immutable=1") // no recorder can start here either
	}
	return db, err
}

var cannotCreateLog = regexp.MustCompile(`unable to open database file|readonly database`)

// beginReading opens the store in a transaction that lasts until it is closed.
func beginReading(path, options string) (*sql.DB, error) {
	db, err := connect(path, options)
	if err != nil {
		return nil, err
	}
	if _, err := db.Exec("BEGIN"); err != nil {
		return nil, errors.Join(readError(path, err), db.Close())
	}
	if version, err := schemaVersion(db, path); err != nil || version == 0 {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// schemaVersion returns the version of the store's schema, which is 0 for an
// empty database. It refuses a database that this release cannot use.
func schemaVersion(db *sql.DB, path string) (int, error) {
	var version, application, tables int
	err := db.QueryRow("SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id").Scan(&version, &application, &tables)
	switch {
	case err != nil:
		return 0, readError(path, err)
	case tables > 0 && application != applicationID:
		return 0, exitcode.WithHint(fmt.Errorf("%s is some other program's database, not a tooltape store", path), otherStoreHint)
	case version > len(migrations):
		return 0, fmt.Errorf("the store %s has schema %d, newer than the %d that this tooltape knows; upgrade tooltape", path, version, len(migrations))
	}
	return version, nil
}

// transact runs work in a transaction, and commits it if work succeeds.
func transact(db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // this does nothing after a commit
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

const otherStoreHint = "name another store with --store"

// damaged matches SQLite's messages for SQLITE_NOTADB and SQLITE_CORRUPT. The
// driver's error codes are not used because they do not compile without cgo.
var damaged = regexp.MustCompile(`not a database|malformed`)

// corrupt matches the errors that show damage inside a file that is known to be a
// database. A file that is none may be the user's own, and is never replaced.
var corrupt = regexp.MustCompile(`disk image is malformed|malformed database schema|no such (column|table)|has no column|constraint failed|sql: Scan error`)

func isDamage(err error) bool { return err != nil && corrupt.MatchString(err.Error()) }

// A damageError tells the user what to do about a damaged store.
type damageError struct {
	path  string
	cause error
}

func (e damageError) Error() string {
	return fmt.Sprintf("the store %s is damaged (%v); move it aside, and tooltape rebuilds it from the cassettes", e.path, e.cause)
}

func (e damageError) Unwrap() error { return e.cause }

// readError explains why a query failed. Only a damaged store should be moved
// aside. After any other failure, such as a full disk, the store is intact and
// may hold the only copy of exchanges that were paid for.
func readError(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case damaged.MatchString(err.Error()):
		return damageError{path, err}
	}
	return exitcode.Unfinished("the store %s cannot be used: %w", path, err)
}

func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	return exitcode.Unfinished("the store %s cannot be written: %w", path, err)
}
