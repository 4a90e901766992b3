package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/paths"
	"github.com/tooltape/tooltape/internal/plain"
	"github.com/tooltape/tooltape/internal/tape"
)

// Read opens a cassette, or an earlier take named CASSETTE@N. It gives what
// [cassettes.Open] would, from the store when that has the same content. It
// tells warn of exchanges that were recorded but are not in the file.
func Read(name, store string, warn func(string)) (*cassettes.Recording, error) {
	t, err := Reader{Store: store, Warn: warn}.find(name)
	if err != nil {
		return nil, err
	}
	if t == nil {
		return cassettes.Open(name)
	}
	return t.Recording(), nil
}

// A Reader loads recordings for the proxy without writing anything.
type Reader struct {
	Store string
	Warn  func(string)
	// Resume gives what a run with Intent would start from: a missing cassette
	// is empty, and unsaved exchanges count.
	Resume bool
	Intent Intent
}

// Tape is [Read] for a recording that will be played.
func (r Reader) Tape(name string) (*tape.Tape, error) {
	t, err := r.find(name)
	if t != nil || err != nil {
		return t, err
	}
	return r.fromFile(paths.Resolve(name))
}

func (r Reader) fromFile(path string) (*tape.Tape, error) {
	t, err := tape.Open(path)
	if r.Resume && errors.Is(err, fs.ErrNotExist) {
		return tape.New(path), nil
	}
	return t, err
}

// find returns nil if the file itself is to be read.
func (r Reader) find(name string) (*tape.Tape, error) {
	cassette, number := paths.SplitTake(name)
	if _, err := paths.Files(paths.Resolve(name)); err == nil {
		cassette, number = name, 0 // the @ is part of a file's name
	}
	l, err := locate(cassette, r.Store)
	if err != nil {
		return nil, err
	}
	db, err := openToRead(l.store)
	if db != nil {
		defer db.Close()
	}
	if number > 0 {
		if err != nil {
			return nil, err
		}
		return l.earlier(db, number)
	}
	var t *tape.Tape
	if db != nil {
		t, err = r.current(db, l)
	}
	if err != nil && !r.Resume {
		r.Warn(fmt.Sprintf("reading %s itself, since its store is of no use: %v", l.cassette, err))
		return nil, nil
	}
	return t, err
}

func (l location) earlier(db *sql.DB, number int) (*tape.Tape, error) {
	row, err := l.numberedTake(db, number)
	if err != nil {
		return nil, err
	}
	t, err := row.load(db, l.takeName(row), true)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.takeName(row), err)
	}
	t.DropIdleUpstreams()
	return t, nil
}

func (l location) numberedTake(db *sql.DB, number int) (row takeRow, err error) {
	if db != nil {
		row, err = findTake(db, "cassette = ? AND number = ?", l.name, number)
	}
	if err == nil && row.id == 0 {
		err = fmt.Errorf("%s has no take %d in the store %s; `tooltape ls %s` lists its takes", l.cassette, number, l.store, plain.Quote(l.cassette))
	}
	return row, err
}

func (r Reader) current(db *sql.DB, l location) (*tape.Tape, error) {
	hash, err := paths.Hash(l.cassette)
	if err != nil {
		return nil, nil // opening the file will say why
	}
	rows := map[Intent]takeRow{}
	for _, intent := range []Intent{Extend, Fresh, Approve} {
		if rows[intent], err = l.currentTake(db, hash, intent); err != nil {
			return nil, err
		}
		if row := rows[intent]; row.unsaved > 0 && !r.Resume {
			r.Warn(l.unsavedWarning(row, intent))
		}
	}
	row := rows[Extend]
	if !r.Resume {
		if warning := l.strandedWarning(db); row.id == 0 && warning != "" {
			r.Warn(warning)
		}
		// A sealed file is quicker to open than its rows.
		if hash == "" || row.id == 0 || isSealed(row.manifest) {
			return nil, nil
		}
		return row.load(db, l.cassette, false)
	}
	var t *tape.Tape
	if row.id != 0 {
		t, err = row.load(db, l.cassette, true)
	} else {
		t, err = r.fromFile(l.cassette)
	}
	if err != nil || r.Intent == Extend {
		return t, err
	}
	return t, resume(db, t, rows[r.Intent])
}

// strandedWarning speaks of a killed run whose file has changed since. It is for
// a file that is new to the store, and is empty if there was no such run.
func (l location) strandedWarning(db *sql.DB) string {
	row, err := findTake(db, "cassette = ? AND intent = ''", l.name)
	if err != nil || row.unsaved == 0 {
		return ""
	}
	return fmt.Sprintf("%s has changed since a run that did not finish, which left %s in %s; add them with `tooltape export %s %s %[4]s`",
		l.cassette, plain.Count(int(row.unsaved), "unsaved exchange"), l.takeName(row), plain.Quote(l.cassette), plain.Quote(l.takeName(row)))
}

func (l location) unsavedWarning(row takeRow, intent Intent) string {
	count, cassette := plain.Count(int(row.unsaved), "unsaved exchange"), plain.Quote(l.cassette)
	if intent == Extend {
		return fmt.Sprintf("the store has %s for %s, from a run that did not finish; repeat that command, or save with `tooltape export %s %[3]s`", count, l.cassette, cassette)
	}
	return fmt.Sprintf("the store has %s for %s, from a run with --%s that did not finish; repeat that command, or forget it with `tooltape rm %s`",
		count, l.cassette, intent, plain.Quote(l.takeName(row)))
}
