package store

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/tape"
)

// These say which of a take's exchanges to load.
const (
	savedOnly   = false
	withUnsaved = true
)

var errDamagedTake = errors.New("its copy in the store is damaged")

// A loader reads a take, and checks every row against its checksum before it is used.
type loader struct {
	db   *sql.DB
	take takeRow
	tape *tape.Tape
	// saved holds the saved rows by id. It is nil if the file was read in their place.
	saved map[int64]savedRow
	// lost counts the unsaved exchanges that were too damaged to read.
	lost int
}

// load reads a take into a tape with the given name. It leaves out an unsaved exchange
// that is damaged, so that request is sent again.
func (t takeRow) load(db *sql.DB, name string, includeUnsaved bool) (*tape.Tape, error) {
	l := &loader{db: db, take: t, tape: tape.New(name)}
	err := l.readSaved()
	if err == nil {
		err = l.finish(includeUnsaved)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return l.tape, nil
}

// loadCurrent reads the take that equals the cassette's file, with its unsaved exchanges.
// If the saved ones are damaged, or have no checksums to tell, it reads them from the file.
func (s Store) loadCurrent(db *sql.DB, p paths, take takeRow) (l *loader, err error) {
	l = &loader{db: db, take: take, tape: tape.New(p.cassette)}
	err = l.readSaved()
	damaged := errors.Is(err, errDamagedTake)
	if damaged {
		s.warn("the store's copy of %s is damaged, so the file is used in its place", p.cassette)
	}
	if damaged || err == nil && !take.checksum.Valid {
		err = l.readFileInstead()
	}
	if err == nil {
		err = l.finish(withUnsaved)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.cassette, err)
	}
	if l.lost > 0 {
		s.warn("the store is damaged, and has lost %d of the unsaved exchanges of %s", l.lost, p.cassette)
	}
	return l, nil
}

func (l *loader) readSaved() (err error) {
	t := l.take
	if t.checksum.Valid && t.checksum != checksumOf(t.manifest, t.dictionary) {
		return errDamagedTake
	}
	codec, err := tape.NewCodec(t.dictionary)
	if err != nil {
		return errDamagedTake
	}
	l.tape.Codec = codec
	if l.tape.Manifest, err = decodeManifest(t.manifest); err != nil {
		return err
	}
	l.saved = map[int64]savedRow{}
	var sum int64
	bases := map[*tape.Entry]int64{}
	lost, err := l.readRows("position IS NOT NULL ORDER BY position", func(row *exchangeRow, e *tape.Entry) {
		l.saved[row.id] = savedRow{row.position.Int64, row.checksum.Int64, row.Superseded}
		sum = l.saved[row.id].addToChecksum(sum, row.id)
		if row.base != 0 {
			bases[e] = row.base
		}
		l.tape.Entries = append(l.tape.Entries, e)
	})
	if err != nil {
		return err
	}
	if lost > 0 || len(l.tape.Entries) != t.saved || t.checksum.Valid && sum != t.savedChecksum.Int64 {
		return errDamagedTake
	}
	byRow := l.byRow()
	for e, base := range bases {
		e.Base = byRow[base]
	}
	return nil
}

// readFileInstead puts the file's exchanges in the place of the saved rows. They take
// those rows' ids if all were read, so that an unsaved retry still finds its failure.
func (l *loader) readFileInstead() error {
	file, err := tape.OpenOrNew(l.tape.Name)
	if err != nil {
		return err
	}
	if len(file.Entries) == len(l.tape.Entries) {
		for i, e := range file.Entries {
			e.Row = l.tape.Entries[i].Row
		}
	}
	file.Codec = l.tape.Codec // an unsaved row of version 1 needs the take's dictionary
	l.tape, l.saved = file, nil
	return nil
}

// finish adds the unsaved exchanges if they are wanted, and makes sure of every entry's keys.
func (l *loader) finish(includeUnsaved bool) error {
	fileManifest := l.tape.Manifest
	if includeUnsaved && l.take.unsaved > 0 {
		if err := l.readUnsaved(); err != nil {
			return err
		}
	}
	// A sealed or older take has no keys, and the stored keys are wrong under other rules.
	lacksKeys := slices.ContainsFunc(l.tape.Entries, func(e *tape.Entry) bool { return e.Key == match.Key{} })
	if lacksKeys || !tape.SameRules(fileManifest, l.tape.Manifest) {
		return l.tape.Rekey(l.tape.Manifest)
	}
	return nil
}

func (l *loader) readUnsaved() (err error) {
	// If the run's manifest is damaged, the file's stands in until the run is repeated.
	t := l.take
	manifestIsIntact := t.draftChecksum == checksumOf(t.runManifest) || !t.checksum.Valid
	if manifestIsIntact {
		if l.tape.Manifest, err = decodeManifest(t.runManifest); err != nil {
			return err
		}
	}
	l.tape.Manifest.Sealed = l.tape.Manifest.Sealed || isSealed(t.runManifest)
	byRow := l.byRow()
	l.lost, err = l.readRows("position IS NULL ORDER BY id", func(row *exchangeRow, e *tape.Entry) {
		// A failure's own row is marked as superseded only when the take is saved.
		e.Summary.Superseded = false
		if failure := byRow[row.supersedes]; row.supersedes != 0 && failure != nil {
			e.Supersedes, failure.Summary.Superseded = failure, true
		}
		if !manifestIsIntact {
			e.Keys = tape.Keys{} // the rules that made them are unknown
		}
		l.tape.Unsaved[e], byRow[e.Row] = true, e
		l.tape.Entries = append(l.tape.Entries, e)
	})
	l.tape.Entries = tape.PlaceRetries(l.tape.Entries)
	return err
}

func (l *loader) byRow() map[int64]*tape.Entry {
	byRow := make(map[int64]*tape.Entry, len(l.tape.Entries))
	for _, e := range l.tape.Entries {
		byRow[e.Row] = e
	}
	return byRow
}

// readRows calls found for each intact row of the take that meets an SQL condition.
// It returns how many rows were damaged.
func (l *loader) readRows(condition string, found func(*exchangeRow, *tape.Entry)) (lost int, err error) {
	key, err := keyFor(cassettes.Manifest{Sealed: l.tape.Manifest.Sealed})
	if err != nil {
		return 0, err
	}
	added := "base, checksum"
	if l.take.schema == 1 {
		added = "0, NULL"
	}
	rows, err := l.db.Query("SELECT id, "+exchangeColumns+", "+added+" FROM exchange WHERE take = ? AND "+condition, l.take.id)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	var row exchangeRow
	for previous := int64(0); rows.Next(); previous = row.id {
		isReadable := row.scan(rows) == nil && row.id != previous
		isUnchecked := !row.checksum.Valid && !l.take.checksum.Valid
		isIntact := isReadable && (isUnchecked || row.checksum == row.sum())
		if !isIntact {
			lost++
			continue
		}
		e, err := row.entry(l.tape.Codec, key)
		if err != nil {
			return lost, err
		}
		found(&row, e)
	}
	return lost, rows.Err()
}
