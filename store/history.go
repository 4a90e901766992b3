package store

import (
	"cmp"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exitcode"
)

// A Listing describes one take.
type Listing struct {
	Cassette string `json:"cassette"`
	Take     int    `json:"take"`
	// State is "current" for the take that the file holds, "unfinished" for one
	// that the next run will resume, and "earlier" for the rest.
	State   string `json:"state"`
	Started string `json:"started"` // RFC 3339
	Saved   int    `json:"saved"`
	Unsaved int    `json:"unsaved"`
	Sealed  bool   `json:"sealed"`
}

// List returns the takes of a cassette. Given a directory, it returns the takes
// of every cassette in that directory's store.
func (s Store) List(name string) ([]Listing, error) {
	p, err := s.locate(name)
	if err != nil {
		return nil, err
	}
	takes, err := list(p.store, p.name)
	if err != nil || len(takes) > 0 {
		return takes, err
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return list(cmp.Or(s.Path, defaultPath(name)), "")
	}
	return nil, nil
}

// list returns the takes of the named cassette, or of all cassettes if name is empty.
func list(store, name string) (takes []Listing, err error) {
	db, err := openToRead(store)
	if db == nil {
		return nil, err
	}
	defer db.Close()
	rows, err := db.Query(`SELECT take.cassette, number, take.started, take.saved, unsaved, file_hash, coalesce(draft, manifest)
		FROM take JOIN takes ON takes.cassette = take.cassette AND takes.take = number
		WHERE ? IN ('', take.cassette) ORDER BY 1, 2`, name)
	if err != nil {
		return nil, readError(store, err)
	}
	defer rows.Close()
	hashes := map[string]string{}
	for rows.Next() {
		var t Listing
		var hash sql.NullString
		var manifest sql.RawBytes
		if err := rows.Scan(&t.Cassette, &t.Take, &t.Started, &t.Saved, &t.Unsaved, &hash, &manifest); err != nil {
			return nil, err
		}
		t.Cassette, t.Sealed = cassettePath(store, t.Cassette), isSealed(manifest)
		if _, known := hashes[t.Cassette]; !known {
			if hashes[t.Cassette], err = location.Hash(t.Cassette); err != nil {
				return nil, err
			}
		}
		switch {
		case !hash.Valid || hash.String != hashes[t.Cassette]:
			t.State = "earlier"
		case t.Unsaved > 0:
			t.State = "unfinished"
		default:
			t.State = "current"
		}
		takes = append(takes, t)
	}
	return takes, readError(store, rows.Err())
}

// cassettePath turns the store's name for a cassette back into a path.
func cassettePath(store, name string) string {
	path := filepath.Join(filepath.Dir(store), name)
	if filepath.IsAbs(name) {
		path = filepath.Clean(name)
	}
	if location.IsFolder(name) {
		path += string(filepath.Separator)
	}
	return path
}

// Remove deletes one take, named CASSETTE@N, or all the takes of a cassette, and
// returns how many it deleted. It does not touch the cassette's file.
func (s Store) Remove(name string) (int, error) {
	cassette, number := location.SplitTake(name)
	p, err := s.locate(cassette)
	if err != nil {
		return 0, err
	}
	missing := exitcode.WithHint(fmt.Errorf("the store %s does not hold %s", p.store, name), "`tooltape ls` lists what it has")
	if _, err := os.Stat(p.store); err != nil {
		return 0, missing
	}
	lock, err := p.lock()
	if err != nil {
		return 0, err
	}
	defer lock.Close()
	db, err := openToWrite(p.store)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	result, err := db.Exec("DELETE FROM take WHERE cassette = ? AND ? IN (0, number)", p.name, number)
	if err != nil {
		return 0, writeError(p.store, err)
	}
	removed, err := result.RowsAffected()
	if err != nil || removed == 0 {
		return 0, cmp.Or(err, missing)
	}
	// People often remove a take because it holds a secret. VACUUM also erases it
	// from the database's free pages.
	_, err = db.Exec("VACUUM")
	return int(removed), writeError(p.store, err)
}
