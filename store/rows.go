package store

import (
	"database/sql"
	"errors"
	"fmt"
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
	// The checksums are null in a take that version 1 of the schema wrote.
	checksum, savedChecksum, draftChecksum sql.NullInt64
	schema                                 int // the version of the store's schema
}

// findTake returns the cassette's newest take that meets an SQL condition.
func (p paths) findTake(db *sql.DB, condition string, args ...any) (t takeRow, err error) {
	if err := db.QueryRow("PRAGMA user_version").Scan(&t.schema); err != nil {
		return t, readError(p.store, err)
	}
	checksums := "checksum, saved_checksum, draft_checksum"
	if t.schema == 1 { // the store stays at the old schema until a run records
		checksums = "NULL, NULL, NULL"
	}
	err = db.QueryRow(fmt.Sprintf(`SELECT id, number, saved, manifest, draft, dictionary, %s,
		(SELECT count(*) FROM exchange WHERE exchange.take = take.id AND position IS NULL)
		FROM take WHERE %s AND cassette = ? ORDER BY number DESC`, checksums, condition), append(args, p.name)...).
		Scan(&t.id, &t.number, &t.saved, &t.manifest, &t.runManifest, &t.dictionary, &t.checksum, &t.savedChecksum, &t.draftChecksum, &t.unsaved)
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
	err = tx.QueryRow(`INSERT INTO take (cassette, number, file_hash, intent, checksum)
		SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3, ?4 FROM take WHERE cassette = ?1
		RETURNING id, number`, p.name, hash, intent, checksumOf(nil, nil)).Scan(&t.id, &t.number)
	return t, err
}
