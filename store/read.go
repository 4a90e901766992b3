package store

import (
	"database/sql"
	"fmt"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// Open opens a cassette, or an earlier take named CASSETTE@N. It returns the same
// recording as [cassettes.Open], but reads it from the store if that has a copy.
func (s Store) Open(name string) (*cassettes.Recording, error) {
	t, err := s.find(name, s.copyOfFile)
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

// Tape gives the recording to a proxy. Other callers have no need of it.
func (s Snapshot) Tape() *tape.Tape { return s.tape }

// Load is like [Store.Open], but prepares the recording for replay.
func (s Store) Load(name string) (Snapshot, error) {
	t, err := s.find(name, s.copyOfFile)
	if t == nil && err == nil {
		t, err = tape.Open(location.Resolve(name))
	}
	return Snapshot{t}, err
}

// Peek loads what [Store.Begin] would, without locking or writing anything. It
// includes unsaved exchanges, and treats a missing cassette as empty.
func (s Store) Peek(name string, intent Intent) (Snapshot, error) {
	t, err := s.find(name, func(p paths) (*tape.Tape, error) { return s.startOfRun(p, intent) })
	if t == nil && err == nil {
		t, err = tape.OpenOrNew(location.Resolve(name))
	}
	return Snapshot{t}, err
}

// find loads the take if name is CASSETTE@N, and otherwise calls current. A nil
// tape means that the caller has to read the cassette's file.
func (s Store) find(name string, current func(paths) (*tape.Tape, error)) (*tape.Tape, error) {
	cassette, number := location.SplitTake(name)
	if _, err := location.Files(location.Resolve(name)); err == nil {
		cassette, number = name, 0 // a file has this very name, so any @ is part of it
	}
	p, err := s.locate(cassette)
	if err != nil {
		return nil, err
	}
	if number > 0 {
		return p.numberedTake(number)
	}
	return current(p)
}

func (p paths) numberedTake(number int) (*tape.Tape, error) {
	db, err := openToRead(p.store)
	var row takeRow
	if db != nil {
		defer db.Close()
		row, err = p.findTake(db, "number = ?", number)
	}
	if err != nil {
		return nil, err
	}
	if row.id == 0 {
		err := fmt.Errorf("%s has no take %d in the store %s", p.cassette, number, p.store)
		return nil, exitcode.WithHint(err, fmt.Sprintf("`tooltape ls %s` lists its takes", plain.Quote(p.cassette)))
	}
	t, err := row.load(db, p.takeName(row), withUnsaved)
	if err == nil {
		t.DropUnusedUpstreams()
	}
	return t, err
}

// copyOfFile returns the store's copy of the cassette, or nil. It never fails,
// because the file can be read without the store.
func (s Store) copyOfFile(p paths) (*tape.Tape, error) {
	db, err := openToRead(p.store)
	var t *tape.Tape
	if db != nil {
		defer db.Close()
		t, err = s.loadCopy(db, p)
	}
	if err != nil {
		s.warn("reading %s itself, since its store is of no use: %v", p.cassette, err)
	}
	return t, nil
}

// loadCopy returns the take that equals the cassette's file, or nil. It warns
// of exchanges that the store has and the file lacks.
func (s Store) loadCopy(db *sql.DB, p paths) (*tape.Tape, error) {
	hash, err := location.Hash(p.cassette)
	if err != nil {
		return nil, nil // the caller gets a better error when it opens the file
	}
	takes := map[Intent]takeRow{}
	for _, intent := range []Intent{Extend, Fresh, Approve} {
		if takes[intent], err = p.currentTake(db, hash, intent); err != nil {
			return nil, err
		}
		s.warnIfUnsaved(p, takes[intent], intent)
	}
	row := takes[Extend]
	if row.id == 0 {
		s.warnIfLeftBehind(db, p)
	}
	// It is quicker to decrypt a sealed file once than to decrypt each of its rows.
	// A take without checksums might be damaged, so the file is safer.
	if hash == "" || row.id == 0 || isSealed(row.manifest) || !row.checksum.Valid {
		return nil, nil
	}
	return row.load(db, p.cassette, savedOnly)
}

// startOfRun returns the recording that a run with this intent would start
// from, or nil if there is no store.
func (s Store) startOfRun(p paths, intent Intent) (*tape.Tape, error) {
	t, err := s.loadStartOfRun(p, intent)
	if isDamage(err) {
		s.warn("reading %s itself, since its store is of no use: %v", p.cassette, err)
		return nil, nil
	}
	return t, err
}

func (s Store) loadStartOfRun(p paths, intent Intent) (*tape.Tape, error) {
	db, err := openToRead(p.store)
	if db == nil {
		return nil, err
	}
	defer db.Close()
	hash, err := location.Hash(p.cassette)
	if err != nil {
		return nil, nil // the caller gets a better error when it opens the file
	}
	row, err := p.currentTake(db, hash, Extend)
	var t *tape.Tape
	if err == nil && row.id != 0 {
		var l *loader
		if l, err = s.loadCurrent(db, p, row); err == nil {
			t = l.tape
		}
	} else if err == nil {
		t, err = tape.OpenOrNew(p.cassette)
	}
	if err != nil || intent == Extend {
		return t, err
	}
	if row, err = p.currentTake(db, hash, intent); err != nil {
		return nil, err
	}
	return t, addReplacements(db, t, row)
}

// warnIfLeftBehind warns if a run was killed and the cassette has changed since.
// No later run resumes from that one, so the user has to merge its exchanges.
func (s Store) warnIfLeftBehind(db *sql.DB, p paths) {
	if row, err := p.findTake(db, "intent = ''"); err == nil && row.unsaved > 0 {
		s.warn("%s has changed since a run that did not finish, which left %s in %s; add them with `tooltape export %s %s %[4]s`",
			p.cassette, plain.Count(row.unsaved, "unsaved exchange"), p.takeName(row), plain.Quote(p.cassette), plain.Quote(p.takeName(row)))
	}
}

// warnIfUnsaved warns if an interrupted run left exchanges in a current take.
func (s Store) warnIfUnsaved(p paths, row takeRow, intent Intent) {
	count := plain.Count(row.unsaved, "unsaved exchange")
	if row.unsaved > 0 && intent == Extend {
		s.warn("the store has %s for %s, from a run that has not finished; if it has stopped, repeat that command, or save with `tooltape export %s %[3]s`",
			count, p.cassette, plain.Quote(p.cassette))
	} else if row.unsaved > 0 {
		s.warn("the store has %s for %s, from a run with --%s that did not finish; repeat that command, or forget it with `tooltape rm %s`",
			count, p.cassette, intent, plain.Quote(p.takeName(row)))
	}
}
