package store

import (
	"database/sql"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/exchange/seal"
	"github.com/tooltape/tooltape/internal/tape"
)

// A takeRow is a row of the take table. An id of 0 means that there is no such row.
type takeRow struct {
	id, number int64
	// saved counts the exchanges that are in the cassette's file, and unsaved the rest.
	saved, unsaved int
	// manifest is the file's manifest. runManifest is the one under which the
	// unsaved exchanges were recorded; its column is called draft.
	manifest, runManifest []byte
	dictionary            []byte
}

// findTake returns the cassette's newest take that meets an SQL condition.
func (p paths) findTake(db *sql.DB, condition string, args ...any) (t takeRow, err error) {
	err = db.QueryRow(`SELECT id, number, saved, manifest, draft, dictionary,
		(SELECT count(*) FROM exchange WHERE exchange.take = take.id AND position IS NULL)
		FROM take WHERE `+condition+` AND cassette = ? ORDER BY number DESC`, append(args, p.name)...).
		Scan(&t.id, &t.number, &t.saved, &t.manifest, &t.runManifest, &t.dictionary, &t.unsaved)
	if errors.Is(err, sql.ErrNoRows) {
		return t, nil
	}
	return t, readError(p.store, err)
}

// currentTake finds the take with this intent that belongs to the file with this hash.
func (p paths) currentTake(db *sql.DB, hash string, intent Intent) (takeRow, error) {
	return p.findTake(db, "file_hash = ? AND intent = ?", hash, intent)
}

// insertTake adds an empty take with the cassette's next number.
func (p paths) insertTake(tx *sql.Tx, hash string, intent Intent) (t takeRow, err error) {
	err = tx.QueryRow(`INSERT INTO take (cassette, number, file_hash, intent)
		SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3 FROM take WHERE cassette = ?1
		RETURNING id, number`, p.name, hash, intent).Scan(&t.id, &t.number)
	return t, err
}

// These say which of a take's exchanges to load.
const (
	savedOnly   = false
	withUnsaved = true
)

// load reads a take into a tape with the given name.
func (t takeRow) load(db *sql.DB, name string, includeUnsaved bool) (*tape.Tape, error) {
	loaded := tape.New(name)
	if err := t.loadInto(loaded, db, includeUnsaved && t.unsaved > 0); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return loaded, nil
}

func (t takeRow) loadInto(loaded *tape.Tape, db *sql.DB, includeUnsaved bool) (err error) {
	if loaded.Codec, err = tape.NewCodec(t.dictionary); err != nil {
		return err
	}
	fileManifest, err := decodeManifest(t.manifest)
	if err != nil {
		return err
	}
	loaded.Manifest = fileManifest
	if includeUnsaved {
		if loaded.Manifest, err = decodeManifest(t.runManifest); err != nil {
			return err
		}
	}
	if err := loadEntries(db, loaded, "position IS NOT NULL ORDER BY position", t.id); err != nil {
		return err
	}
	if len(loaded.Entries) != t.saved {
		return fmt.Errorf("take %d should have %d exchanges and has %d", t.number, t.saved, len(loaded.Entries))
	}
	if includeUnsaved {
		if err := loadEntries(db, loaded, "position IS NULL ORDER BY id", t.id); err != nil {
			return err
		}
		loaded.Entries = tape.PlaceRetries(loaded.Entries)
	}
	// A sealed or older take has no keys, and the stored keys are wrong under other rules.
	lacksKeys := slices.ContainsFunc(loaded.Entries, func(e *tape.Entry) bool { return e.Key == match.Key{} })
	if lacksKeys || !tape.SameRules(fileManifest, loaded.Manifest) {
		return loaded.Rekey(loaded.Manifest)
	}
	return nil
}

const (
	exchangeColumns = "supersedes, superseded, sealed, upstream, case_id, rep, run, method, url, status, cut, first_byte, duration, size, keys, request, response"
	insertExchange  = "INSERT INTO exchange (take, position, " + exchangeColumns + ") VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"
)

// loadEntries appends to a tape the exchanges of a take that meet an SQL condition.
func loadEntries(db *sql.DB, into *tape.Tape, condition string, take int64) error {
	key, err := keyFor(into.Manifest)
	if err != nil {
		return err
	}
	rows, err := db.Query("SELECT id, position IS NULL, "+exchangeColumns+" FROM exchange WHERE take = ? AND "+condition, take)
	if err != nil {
		return err
	}
	defer rows.Close()
	byRow := map[int64]*tape.Entry{}
	for _, e := range into.Entries {
		byRow[e.Row] = e
	}
	for rows.Next() {
		e := &tape.Entry{Codec: into.Codec}
		s := &e.Summary
		var supersedes int64
		var unsaved, sealed bool
		var keys sql.RawBytes
		if err := rows.Scan(&e.Row, &unsaved, &supersedes, &s.Superseded, &sealed, &s.Upstream, &s.Case, &s.Rep, &s.Run,
			&s.Request.Method, &s.Request.URL, &s.Response.Status, (*string)(&s.Response.Cut), (*int64)(&s.Response.FirstByte),
			(*int64)(&s.Response.Duration), &e.Size, &keys, &e.PackedRequest, &e.PackedResponse); err != nil {
			return err
		}
		if len(keys) > len(e.Key)+len(e.RawKey) { // see keysVersion
			keyLength := copy(e.Key[:], keys)
			copy(e.RawKey[:], keys[keyLength:])
		}
		if sealed {
			if e, err = unsealEntry(key, e); err != nil {
				return err
			}
		}
		if unsaved {
			into.Unsaved[e], byRow[e.Row] = true, e
		}
		// A failure's own row is marked as superseded only when the take is saved.
		if failure := byRow[supersedes]; failure != nil {
			e.Supersedes, failure.Summary.Superseded = failure, true
		}
		into.Entries = append(into.Entries, e)
	}
	return rows.Err()
}

// keysVersion follows the keys in their column. Keys without it were made from requests
// that may still have held credentials, and are computed again.
const keysVersion = 2

// storedKeys returns the values of the keys and size columns. They are empty in
// a sealed take, because a hash would let someone confirm a guess at the request.
func storedKeys(e *tape.Entry, sealed bool) (keys []byte, size int) {
	if sealed {
		return nil, 0
	}
	return slices.Concat(e.Key[:], e.RawKey[:], []byte{keysVersion}), e.Size
}

// columnsOf returns e's values for exchangeColumns. If there is a key, the whole
// exchange is encrypted into the request column.
func columnsOf(e *tape.Entry, key *seal.Key) ([]any, error) {
	var supersedes int64
	if e.Supersedes != nil {
		supersedes = e.Supersedes.Row
	}
	superseded, sealed := e.Summary.Superseded, key != nil
	if sealed {
		exchange, err := e.Exchange()
		if err != nil {
			return nil, err
		}
		blob, err := sealBlob(key, func(w io.Writer) error { return gob.NewEncoder(w).Encode(exchange) })
		if err != nil {
			return nil, err
		}
		e = &tape.Entry{PackedRequest: blob}
	}
	keys, size := storedKeys(e, sealed)
	s := &e.Summary
	return []any{
		supersedes, superseded, sealed, s.Upstream, s.Case, s.Rep, s.Run, s.Request.Method, s.Request.URL, s.Response.Status,
		string(s.Response.Cut), int64(s.Response.FirstByte), int64(s.Response.Duration), size, keys, e.PackedRequest, e.PackedResponse,
	}, nil
}
