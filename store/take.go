package store

import (
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gofrs/flock"

	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/tape"
)

// An Intent is what a run means to do with the cassette. A run resumes an
// interrupted run that had the same intent.
type Intent string

// Extend adds to the cassette. Fresh and Approve replace it, and keep its old
// content as an earlier take. Fresh is for a run that records everything again,
// and Approve for one that records only what a changed plan needs.
const (
	Extend  Intent = ""
	Fresh   Intent = "fresh"
	Approve Intent = "approve"
)

// A Take is a cassette that is locked for one recording run. The proxy writes each new
// exchange to it.
type Take struct {
	paths
	db     *sql.DB
	lock   *flock.Flock
	hash   string // the hash of the cassette's file when the run began
	intent Intent
	warn   func(format string, args ...any)

	tape     *tape.Tape
	previous takeRow            // the take that holds what the file held when the run began
	saved    map[int64]savedRow // the saved rows of previous, or nil if they are not known
	journal
}

// Begin locks a cassette for recording and loads it, with whatever an
// interrupted run left unsaved. Give the take to proxy.New, and close it after the proxy.
func (s Store) Begin(cassette string, intent Intent) (*Take, error) {
	if name, number := location.SplitTake(cassette); number > 0 {
		err := fmt.Errorf("%s is an earlier take, and a run cannot record to it", cassette)
		return nil, exitcode.WithHint(err, fmt.Sprintf("bring it back with `tooltape export %s %s`", cassette, name))
	}
	p, err := s.locate(cassette)
	if err != nil {
		return nil, err
	}
	t := &Take{paths: p, intent: intent, warn: s.warn}
	if t.lock, err = p.lock(); err != nil {
		return nil, err
	}
	err = t.open(s)
	if isDamage(err) {
		cause := err
		if damage, ok := errors.AsType[damageError](err); ok {
			cause = damage.cause // its advice is what happens next
		}
		var aside string
		if aside, err = rebuildStore(p.store); err == nil {
			s.warn("the store %s was damaged (%v), and has been rebuilt; the damaged file is kept as %s", p.store, cause, aside)
			t = &Take{paths: p, intent: intent, warn: s.warn, lock: t.lock}
			err = t.open(s)
		}
	}
	if err != nil {
		return nil, errors.Join(err, t.lock.Close())
	}
	return t, nil
}

// open opens the store and loads the take. After an error the store is closed.
func (t *Take) open(s Store) (err error) {
	if t.db, err = openToWrite(t.store); err != nil {
		return err
	}
	if err := t.load(s); err != nil {
		return errors.Join(err, t.db.Close())
	}
	return nil
}

// loadPrevious loads the take that equals the cassette's file, and repairs it if need be.
func (t *Take) loadPrevious(s Store) error {
	l, err := s.loadCurrent(t.db, t.paths, t.previous)
	if err != nil {
		return err
	}
	t.tape, t.saved = l.tape, l.saved
	if l.saved == nil {
		return t.rebuildTake()
	}
	return nil
}

// load reads the recording that the run starts from, and finds the take that it adds to.
func (t *Take) load(s Store) (err error) {
	if t.hash, err = location.Hash(t.cassette); err != nil {
		return err
	}
	if t.previous, err = t.currentTake(t.db, t.hash, Extend); err != nil {
		return err
	}
	if t.previous.id != 0 {
		err = t.loadPrevious(s)
	} else {
		err = t.importFile(s)
	}
	if err != nil {
		return err
	}
	if t.intent == Extend {
		t.row, t.exchanges = t.previous, len(t.tape.Entries)
		return nil
	}
	if t.row, err = t.currentTake(t.db, t.hash, t.intent); err != nil {
		return err
	}
	return addReplacements(t.db, t.tape, t.row)
}

// importFile loads a cassette that the store has not seen, and copies it in. The
// store can then give this content back after the file changes.
func (t *Take) importFile(s Store) (err error) {
	t.tape, err = tape.OpenToRecord(t.cassette)
	if err != nil || t.hash == "" {
		return err
	}
	if err := t.finishKilledSave(); err != nil {
		return err
	}
	s.warnIfLeftBehind(t.db, t.paths)
	content, err := prepare(t.tape, nil, nil)
	if err != nil {
		return err
	}
	return writeError(t.store, transact(t.db, func(tx *sql.Tx) (err error) {
		if t.previous, err = t.insertTake(tx, t.hash, Extend); err != nil {
			return err
		}
		return content.write(tx, t.previous.id, t.hash)
	}))
}

// addReplacements loads the exchanges that an interrupted Fresh or Approve run left in
// row, and adds them to base. The next such run does not pay for them again.
func addReplacements(db *sql.DB, base *tape.Tape, row takeRow) error {
	interrupted, err := row.load(db, base.Name, withUnsaved)
	if err != nil {
		return err
	}
	if len(interrupted.Entries) == 0 {
		return nil
	}
	base.Entries, base.Replacements = slices.Concat(base.Entries, interrupted.Entries), interrupted.Unsaved
	maps.Copy(base.Unsaved, interrupted.Unsaved)
	if !tape.SameRules(base.Manifest, interrupted.Manifest) {
		err = base.Rekey(interrupted.Manifest)
	}
	base.Manifest = interrupted.Manifest
	return errors.Join(err, linkRetries(db, base, row))
}

// Tape returns the recording as the run found it.
func (t *Take) Tape() *tape.Tape { return t.tape }

// Previous names the take that holds what the cassette held when the run began.
// It is empty if there was no cassette, or if the run saved the same content again.
func (t *Take) Previous() string {
	if row, err := t.findTake(t.db, "id = ?", t.previous.id); err != nil || row.id == 0 {
		return ""
	}
	return t.takeName(t.previous)
}

// SetAside turns what a Fresh or Approve run has recorded into an earlier take,
// so that the next run starts over. It returns the take's name, which is empty
// if the run recorded nothing.
func (t *Take) SetAside() (string, error) {
	if t.intent == Extend || t.row.id == 0 {
		return "", nil
	}
	_, err := t.db.Exec("UPDATE take SET file_hash = NULL WHERE id = ?", t.row.id)
	return t.takeName(t.row), writeError(t.store, err)
}

// Close unlocks the cassette and closes the store.
func (t *Take) Close() error { return errors.Join(t.db.Close(), t.lock.Close()) }
