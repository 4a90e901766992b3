package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// Open opens a cassette, or an earlier take named CASSETTE@N. It gives what
// [cassettes.Open] would, from the store when that has the same content.
func (s Store) Open(name string) (*cassettes.Recording, error) {
	t, err := reader{Store: s}.find(name)
	if err != nil {
		return nil, err
	}
	if t == nil {
		return cassettes.Open(name)
	}
	return t.Recording(), nil
}

// A Snapshot is a recording that is ready for proxy.New to replay.
type Snapshot struct{ tape *tape.Tape }

// Tape is for the proxy.
func (s Snapshot) Tape() *tape.Tape { return s.tape }

// Load is [Store.Open] for a recording that will be replayed.
func (s Store) Load(name string) (Snapshot, error) { return reader{Store: s}.load(name) }

// Peek loads what [Store.Begin] would, without locking or writing: a missing
// cassette is empty, and unsaved exchanges count.
func (s Store) Peek(name string, intent Intent) (Snapshot, error) {
	return reader{Store: s, resume: true, intent: intent}.load(name)
}

type reader struct {
	Store
	resume bool
	intent Intent
}

func (r reader) load(name string) (Snapshot, error) {
	t, err := r.find(name)
	if t == nil && err == nil {
		t, err = r.fromFile(location.Resolve(name))
	}
	return Snapshot{t}, err
}

func (r reader) fromFile(path string) (*tape.Tape, error) {
	t, err := tape.Open(path)
	if r.resume && errors.Is(err, fs.ErrNotExist) {
		return tape.New(path), nil
	}
	return t, err
}

// find returns nil if the file itself is to be read.
func (r reader) find(name string) (*tape.Tape, error) {
	cassette, number := location.SplitTake(name)
	if _, err := location.Files(location.Resolve(name)); err == nil {
		cassette, number = name, 0 // the @ is part of a file's name
	}
	l, err := r.locate(cassette)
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
	if err != nil && !r.resume {
		r.warn(fmt.Sprintf("reading %s itself, since its store is of no use: %v", l.cassette, err))
		return nil, nil
	}
	return t, err
}

func (l place) earlier(db *sql.DB, number int) (*tape.Tape, error) {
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

func (l place) numberedTake(db *sql.DB, number int) (row takeRow, err error) {
	if db != nil {
		row, err = findTake(db, "cassette = ? AND number = ?", l.name, number)
	}
	if err == nil && row.id == 0 {
		err = fmt.Errorf("%s has no take %d in the store %s; `tooltape ls %s` lists its takes", l.cassette, number, l.store, plain.Quote(l.cassette))
	}
	return row, err
}

func (r reader) current(db *sql.DB, l place) (*tape.Tape, error) {
	hash, err := location.Hash(l.cassette)
	if err != nil {
		return nil, nil // opening the file will say why
	}
	rows := map[Intent]takeRow{}
	for _, intent := range []Intent{Extend, Fresh, Approve} {
		if rows[intent], err = l.currentTake(db, hash, intent); err != nil {
			return nil, err
		}
		if row := rows[intent]; row.unsaved > 0 && !r.resume {
			r.warn(l.unsavedWarning(row, intent))
		}
	}
	row := rows[Extend]
	if !r.resume {
		if row.id == 0 {
			r.warn(l.strandedWarning(db))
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
	if err != nil || r.intent == Extend {
		return t, err
	}
	return t, resume(db, t, rows[r.intent])
}

// strandedWarning speaks of a killed run whose file has changed since. It is for
// a file that is new to the store, and is empty if there was no such run.
func (l place) strandedWarning(db *sql.DB) string {
	row, err := findTake(db, "cassette = ? AND intent = ''", l.name)
	if err != nil || row.unsaved == 0 {
		return ""
	}
	return fmt.Sprintf("%s has changed since a run that did not finish, which left %s in %s; add them with `tooltape export %s %s %[4]s`",
		l.cassette, plain.Count(int(row.unsaved), "unsaved exchange"), l.takeName(row), plain.Quote(l.cassette), plain.Quote(l.takeName(row)))
}

func (l place) unsavedWarning(row takeRow, intent Intent) string {
	count, cassette := plain.Count(int(row.unsaved), "unsaved exchange"), plain.Quote(l.cassette)
	if intent == Extend {
		return fmt.Sprintf("the store has %s for %s, from a run that did not finish; repeat that command, or save with `tooltape export %s %[3]s`", count, l.cassette, cassette)
	}
	return fmt.Sprintf("the store has %s for %s, from a run with --%s that did not finish; repeat that command, or forget it with `tooltape rm %s`",
		count, l.cassette, intent, plain.Quote(l.takeName(row)))
}
