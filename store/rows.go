package store

import (
	"bytes"
	"database/sql"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/exchange/seal"
	"github.com/tooltape/tooltape/internal/tape"
)

// A takeRow is a row of the take table. An id of 0 means that there is none yet.
type takeRow struct {
	id, number, saved, unsaved  int64
	manifest, draft, dictionary []byte
}

func findTake(db *sql.DB, where string, args ...any) (t takeRow, err error) {
	err = db.QueryRow(`SELECT id, number, saved, manifest, draft, dictionary,
		(SELECT count(*) FROM exchange WHERE exchange.take = take.id AND position IS NULL)
		FROM take WHERE `+where+` ORDER BY number DESC`, args...).
		Scan(&t.id, &t.number, &t.saved, &t.manifest, &t.draft, &t.dictionary, &t.unsaved)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return t, err
}

// currentTake finds the take that belongs to the file as it is now.
func (l place) currentTake(db *sql.DB, hash string, intent Intent) (takeRow, error) {
	return findTake(db, "cassette = ? AND file_hash = ? AND intent = ?", l.name, hash, intent)
}

func (l place) insertTake(tx *sql.Tx, hash string, intent Intent) (t takeRow, err error) {
	err = tx.QueryRow(`INSERT INTO take (cassette, number, file_hash, intent)
		SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3 FROM take WHERE cassette = ?1
		RETURNING id, number`, l.name, hash, intent).Scan(&t.id, &t.number)
	return t, err
}

// load reads the saved exchanges of a take, and the unsaved ones too if asked.
func (t takeRow) load(db *sql.DB, name string, withUnsaved bool) (*tape.Tape, error) {
	withUnsaved = withUnsaved && t.unsaved > 0
	out := tape.New(name)
	var err error
	if out.Codec, err = tape.NewCodec(t.dictionary); err != nil {
		return nil, err
	}
	if out.Manifest, err = decodeManifest(t.manifest); err != nil {
		return nil, err
	}
	saved := out.Manifest
	if withUnsaved {
		if out.Manifest, err = decodeManifest(t.draft); err != nil {
			return nil, err
		}
	}
	if err := loadEntries(db, out, "take = ? AND position IS NOT NULL ORDER BY position", t.id); err != nil {
		return nil, err
	}
	if len(out.Entries) != int(t.saved) {
		return nil, fmt.Errorf("take %d should have %d exchanges and has %d", t.number, t.saved, len(out.Entries))
	}
	if withUnsaved {
		if err := loadEntries(db, out, "take = ? AND position IS NULL ORDER BY id", t.id); err != nil {
			return nil, err
		}
		out.Settle()
	}
	if out.Manifest.Sealed || !tape.SameRules(saved, out.Manifest) {
		rules, err := match.NewRules(out.Manifest.Ignore, out.Manifest.Mask)
		if err != nil {
			return nil, err
		}
		return out, out.Rekey(rules)
	}
	return out, nil
}

const exchangeColumns = "supersedes, superseded, sealed, upstream, case_id, rep, run, method, url, status, cut, first_byte, duration, size, keys, request, response"

func loadEntries(db *sql.DB, into *tape.Tape, where string, take int64) error {
	key, err := keyFor(into.Manifest)
	if err != nil {
		return err
	}
	rows, err := db.Query("SELECT id, position IS NULL, "+exchangeColumns+" FROM exchange WHERE "+where, take)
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
		var sealed bool
		var keys sql.RawBytes
		if err := rows.Scan(&e.Row, &e.Unsaved, &supersedes, &s.Superseded, &sealed, &s.Upstream, &s.Case, &s.Rep, &s.Run,
			&s.Request.Method, &s.Request.URL, &s.Response.Status, (*string)(&s.Response.Cut), (*int64)(&s.Response.FirstByte),
			(*int64)(&s.Response.Duration), &e.Size, &keys, &e.PackedRequest, &e.PackedResponse); err != nil {
			return err
		}
		copy(e.RawKey[:], keys[copy(e.Key[:], keys):])
		if sealed {
			if e, err = unsealEntry(key, e); err != nil {
				return err
			}
		}
		if e.Unsaved {
			e.Supersedes, byRow[e.Row] = byRow[supersedes], e
		}
		into.Entries = append(into.Entries, e)
	}
	return rows.Err()
}

// storedKeys is nil for a sealed take, since the keys are hashes of its text.
func storedKeys(e *tape.Entry, sealed bool) []byte {
	if sealed {
		return nil
	}
	return slices.Concat(e.Key[:], e.RawKey[:])
}

const insertExchange = "INSERT INTO exchange (take, position, " + exchangeColumns + ") VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"

// columnsOf returns the values of exchangeColumns, sealed if there is a key.
func columnsOf(e *tape.Entry, key *seal.Key) ([]any, error) {
	var supersedes int64
	if e.Supersedes != nil {
		supersedes = e.Supersedes.Row
	}
	superseded := e.Summary.Superseded
	if key != nil {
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
	s := &e.Summary
	return []any{
		supersedes, superseded, key != nil, s.Upstream, s.Case, s.Rep, s.Run, s.Request.Method, s.Request.URL, s.Response.Status,
		string(s.Response.Cut), int64(s.Response.FirstByte), int64(s.Response.Duration), e.Size, storedKeys(e, key != nil), e.PackedRequest, e.PackedResponse,
	}, nil
}

func unsealEntry(key *seal.Key, row *tape.Entry) (*tape.Entry, error) {
	if key == nil {
		return nil, errors.New("a take that is not sealed holds a sealed exchange")
	}
	r, err := key.Open(bytes.NewReader(row.PackedRequest))
	if err != nil {
		return nil, err
	}
	var exchange cassettes.Exchange
	if err := gob.NewDecoder(r).Decode(&exchange); err != nil {
		return nil, err
	}
	exchange.Superseded = row.Summary.Superseded
	e := row.Codec.Pack(&exchange, tape.Keys{})
	e.Row, e.Unsaved = row.Row, row.Unsaved
	return e, nil
}

// keyFor returns nil for a recording that is not sealed.
func keyFor(m cassettes.Manifest) (*seal.Key, error) {
	if !m.Sealed {
		return nil, nil
	}
	return seal.Load()
}

func sealBlob(key *seal.Key, write func(io.Writer) error) ([]byte, error) {
	var blob bytes.Buffer
	w, err := key.Seal(&blob)
	if err != nil {
		return nil, err
	}
	err = errors.Join(write(w), w.Close())
	return blob.Bytes(), err
}

// storedManifest keeps the plan as text, because encoding/json would respace it.
type storedManifest struct {
	Upstreams []cassettes.Upstream `json:"upstreams"`
	Ignore    []string             `json:"ignore"`
	Mask      []string             `json:"mask"`
	Redacted  bool                 `json:"redacted"`
	Plan      string               `json:"plan"`
}

func encodeManifest(m cassettes.Manifest, key *seal.Key) ([]byte, error) {
	stored := storedManifest{m.Upstreams, m.Ignore, m.Mask, m.Redacted, string(m.Plan)}
	if key == nil {
		return json.Marshal(stored)
	}
	return sealBlob(key, func(w io.Writer) error { return json.NewEncoder(w).Encode(stored) })
}

func isSealed(blob []byte) bool { return bytes.HasPrefix(blob, []byte(seal.Magic)) }

func decodeManifest(blob []byte) (m cassettes.Manifest, err error) {
	if blob == nil {
		return m, nil
	}
	m.Sealed = isSealed(blob)
	key, err := keyFor(m)
	var r io.Reader = bytes.NewReader(blob)
	if key != nil {
		r, err = key.Open(r)
	}
	if err != nil {
		return m, err
	}
	var stored storedManifest
	err = json.NewDecoder(r).Decode(&stored)
	m.Upstreams, m.Ignore, m.Mask, m.Redacted = stored.Upstreams, stored.Ignore, stored.Mask, stored.Redacted
	if stored.Plan != "" {
		m.Plan = json.RawMessage(stored.Plan)
	}
	return m, err
}
