package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/tooltape/tooltape/internal/tape"
)

// rebuildTake writes the current take again from t.tape, whose saved exchanges were
// read from the file. The take keeps its number and its unsaved exchanges.
func (t *Take) rebuildTake() error {
	file, err := tape.OpenOrNew(t.cassette)
	if err != nil {
		return err
	}
	content, err := prepare(file, nil, nil)
	if err != nil {
		return err
	}
	key, err := keyFor(t.tape.Manifest)
	if err != nil {
		return err
	}
	// An entry of version 1 may need the old dictionary, so each is packed again.
	unsaved := slices.SortedFunc(maps.Keys(t.tape.Unsaved), func(a, b *tape.Entry) int { return int(a.Row - b.Row) })
	for _, e := range unsaved {
		exchange, err := e.Exchange()
		if err != nil {
			return err
		}
		repacked := t.tape.Codec.Pack(exchange, e.Keys)
		repacked.Supersedes = e.Supersedes
		*e = *repacked
	}
	saved := slices.DeleteFunc(slices.Clone(t.tape.Entries), func(e *tape.Entry) bool { return t.tape.Unsaved[e] })
	if len(saved) != len(file.Entries) {
		return t.changedDuringRun()
	}
	return writeError(t.store, transact(t.db, func(tx *sql.Tx) error {
		if err := content.write(tx, t.previous.id, t.hash); err != nil {
			return err
		}
		for i, e := range saved {
			e.Row = file.Entries[i].Row
		}
		if len(unsaved) == 0 {
			return nil
		}
		if err := writeRunManifest(tx, t.previous.id, t.tape.Manifest, key); err != nil {
			return err
		}
		return insertUnsaved(tx, t.previous.id, unsaved, key, new(tape.Packed))
	}))
}

// rebuildStore replaces a store that SQLite finds damaged with a new one, and copies
// into it the takes that can still be read. It returns the damaged file's new name.
func rebuildStore(path string) (aside string, err error) {
	aside = path + time.Now().Format(".damaged-20060102-150405.000")
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", writeError(path, err)
		}
	}
	db, err := openToWrite(path)
	if err != nil {
		return "", err
	}
	salvage(db, aside)
	return aside, db.Close()
}

// salvage copies rows from a damaged store, as far as each table can be read. Errors
// are expected, and whatever is copied wrongly fails its checksum when it is loaded.
func salvage(db *sql.DB, damaged string) {
	if _, err := db.Exec("ATTACH ? AS damaged", damaged); err != nil {
		return
	}
	_, _ = db.Exec("INSERT OR IGNORE INTO main.take SELECT * FROM damaged.take NOT INDEXED")
	const copyRows = "INSERT OR IGNORE INTO main.exchange SELECT * FROM damaged.exchange "
	if _, err := db.Exec(copyRows + "NOT INDEXED WHERE take IN (SELECT id FROM main.take)"); err == nil {
		return
	}
	// The unsaved exchanges matter most, since no cassette has them.
	_, _ = db.Exec(copyRows + "WHERE take IN (SELECT id FROM main.take) AND position IS NULL")
}
