package store

import (
	"cmp"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tooltape/tooltape/internal/exchange/location"
)

// A Listing describes one take.
type Listing struct {
	Cassette string `json:"cassette"`
	Take     int    `json:"take"`
	// State is "current" for the take that the file holds, "unfinished" for one
	// that the next run carries on from, and "earlier" for the rest.
	State   string `json:"state"`
	Started string `json:"started"` // RFC 3339
	Saved   int    `json:"saved"`
	Unsaved int    `json:"unsaved"`
	Sealed  bool   `json:"sealed"`
}

// List returns the takes of a cassette, or given a directory those of every
// cassette in the store there.
func (s Store) List(name string) ([]Listing, error) {
	l, err := s.locate(name)
	if err != nil {
		return nil, err
	}
	takes, err := list(l.store, l.name)
	if info, statErr := os.Stat(name); err == nil && len(takes) == 0 && statErr == nil && info.IsDir() {
		return list(cmp.Or(s.Path, defaultPath(name)), "")
	}
	return takes, err
}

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
		return nil, err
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
		t.Cassette, t.Sealed = fromStore(store, t.Cassette), isSealed(manifest)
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
	return takes, rows.Err()
}

// fromStore turns a cassette's name in the store back into a path.
func fromStore(store, name string) string {
	path := filepath.Join(filepath.Dir(store), name)
	if filepath.IsAbs(name) {
		path = filepath.Clean(name)
	}
	if location.IsFolder(name) {
		path += string(filepath.Separator)
	}
	return path
}

// Remove makes the store forget a take, named CASSETTE@N, or all takes of a
// cassette, and returns how many it forgot. It leaves the cassette alone.
func (s Store) Remove(name string) (int, error) {
	cassette, number := location.SplitTake(name)
	l, err := s.locate(cassette)
	if err != nil {
		return 0, err
	}
	missing := fmt.Errorf("the store %s does not hold %s; `tooltape ls` lists what it has", l.store, name)
	if _, err := os.Stat(l.store); err != nil {
		return 0, missing
	}
	lock, err := l.lock()
	if err != nil {
		return 0, err
	}
	defer lock.Close()
	db, err := openToWrite(l.store)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	result, err := db.Exec("DELETE FROM take WHERE cassette = ? AND ? IN (0, number)", l.name, number)
	if err != nil {
		return 0, writeError(l.store, err)
	}
	removed, err := result.RowsAffected()
	if err != nil || removed == 0 {
		return 0, cmp.Or(err, missing)
	}
	// People remove a take to be rid of something in it, so leave no trace in free pages.
	_, err = db.Exec("VACUUM")
	return int(removed), writeError(l.store, err)
}
