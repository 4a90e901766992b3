package store

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/gofrs/flock"

	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/tape"
)

// An Intent is what a run means to do with the cassette. A run carries on from
// an interrupted one that had the same intent.
type Intent string

// The intents. The last two are named after their flags, and leave the
// cassette's content as an earlier take.
const (
	Extend  Intent = ""
	Fresh   Intent = "fresh"
	Approve Intent = "approve"
)

// A Take is a recording run's hold on a cassette. It is the proxy's journal.
type Take struct {
	place
	db     *sql.DB
	lock   *flock.Flock
	hash   string // of the file when the run began
	intent Intent

	tape     *tape.Tape
	previous takeRow // holds the file's content
	journal
}

// Begin locks a cassette for recording and loads it, with whatever an
// interrupted run left unsaved. Give the take to proxy.New, and close it after the proxy.
func (s Store) Begin(cassette string, intent Intent) (*Take, error) {
	if name, number := location.SplitTake(cassette); number > 0 {
		return nil, fmt.Errorf("%s is an earlier take, which cannot be recorded onto; bring it back with `tooltape export %[1]s %s`", cassette, name)
	}
	l, err := s.locate(cassette)
	if err != nil {
		return nil, err
	}
	t := &Take{place: l, intent: intent}
	if t.lock, err = l.lock(); err != nil {
		return nil, err
	}
	if t.db, err = openToWrite(l.store); err != nil {
		return nil, errors.Join(err, t.lock.Close())
	}
	if err := t.load(s.warn); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *Take) load(warn func(string)) (err error) {
	if t.hash, err = location.Hash(t.cassette); err != nil {
		return err
	}
	if t.previous, err = t.currentTake(t.db, t.hash, Extend); err != nil {
		return err
	}
	if t.previous.id != 0 {
		if t.tape, err = t.previous.load(t.db, t.cassette, true); err != nil {
			return fmt.Errorf("%s: %w", t.cassette, err)
		}
	} else if err := t.importFile(warn); err != nil {
		return err
	}
	if t.intent == Extend {
		t.row, t.rows = t.previous, len(t.tape.Entries)
		return nil
	}
	if t.row, err = t.currentTake(t.db, t.hash, t.intent); err != nil {
		return err
	}
	return resume(t.db, t.tape, t.row)
}

// importFile copies in a file that is new to the store, so that its content
// outlives the next change to it.
func (t *Take) importFile(warn func(string)) (err error) {
	if t.hash != "" {
		warn(t.strandedWarning(t.db))
	}
	if t.tape, err = tape.OpenToRecord(t.cassette); err != nil || t.hash == "" {
		return err
	}
	return writeError(t.store, transact(t.db, func(tx *sql.Tx) (err error) {
		t.previous, err = t.insertSaved(tx, t.hash, t.tape)
		return err
	}))
}

// resume adds to base what an interrupted run recorded to replace it.
func resume(db *sql.DB, base *tape.Tape, row takeRow) error {
	fresh, err := row.load(db, base.Name, true)
	if err != nil {
		return fmt.Errorf("%s: %w", base.Name, err)
	}
	base.Codec = fresh.Codec
	if len(fresh.Entries) == 0 {
		return nil
	}
	for _, e := range fresh.Entries {
		e.Fresh = true
	}
	sameRules := tape.SameRules(base.Manifest, fresh.Manifest)
	base.Manifest, base.Entries = fresh.Manifest, slices.Concat(base.Entries, fresh.Entries)
	if sameRules {
		return nil
	}
	rules, err := match.NewRules(base.Manifest.Ignore, base.Manifest.Mask)
	if err != nil {
		return err
	}
	return base.Rekey(rules)
}

// Tape returns the recording as the run found it.
func (t *Take) Tape() *tape.Tape { return t.tape }

// Previous names the take that holds what the cassette held when the run began.
// It is empty if there was nothing, or if saving gave the same content again.
func (t *Take) Previous() string {
	if row, err := findTake(t.db, "id = ?", t.previous.id); err != nil || row.id == 0 {
		return ""
	}
	return t.takeName(t.previous)
}

func (l place) takeName(row takeRow) string { return fmt.Sprintf("%s@%d", l.cassette, row.number) }

// SetAside keeps what a replacing run has recorded as an earlier take, which no
// later run carries on from, and returns its name. That is empty if there is none.
func (t *Take) SetAside() (string, error) {
	if t.intent == Extend || t.row.id == 0 {
		return "", nil
	}
	_, err := t.db.Exec("UPDATE take SET file_hash = NULL WHERE id = ?", t.row.id)
	return t.takeName(t.row), writeError(t.store, err)
}

// Close lets go of the cassette and the store.
func (t *Take) Close() error { return errors.Join(t.db.Close(), t.lock.Close()) }
