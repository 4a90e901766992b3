package store

import (
	"database/sql"

	"github.com/tooltape/tooltape/internal/tape"
)

// linkRetries marks the failures of the old take that an interrupted Approve run has
// retried. The retries are in that run's own take, so loading either take alone misses
// the link, and the next run would find the failure first and pay again.
func linkRetries(db *sql.DB, both *tape.Tape, interrupted takeRow) error {
	byRow := map[int64]*tape.Entry{}
	for _, e := range both.Entries {
		byRow[e.Row] = e
	}
	rows, err := db.Query("SELECT id, supersedes FROM exchange WHERE take = ? AND supersedes != 0", interrupted.id)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var retryRow, failureRow int64
		if err := rows.Scan(&retryRow, &failureRow); err != nil {
			return err
		}
		// If the old take was removed since, its row may belong to another request.
		retry, failure := byRow[retryRow], byRow[failureRow]
		if retry != nil && failure != nil && retry != failure && retry.ID() == failure.ID() {
			retry.Supersedes, failure.Summary.Superseded = failure, true
		}
	}
	both.Entries = tape.PlaceRetries(both.Entries)
	return rows.Err()
}

// finishKilledSave handles a run that was killed after it had replaced the file, and
// before it told the store. The file then looks like an outside edit, but holds all of
// that run's exchanges. Call it when t.tape has just been read from the file.
func (t *Take) finishKilledSave() error {
	row, err := t.findTake(t.db, "file_hash != ? AND id IN (SELECT take FROM exchange WHERE position IS NULL)", t.hash)
	if err != nil || row.id == 0 {
		return err
	}
	killed, err := row.load(t.db, t.cassette, withUnsaved)
	if err != nil || !holdsUnsaved(t.tape, killed) {
		return nil // A take that cannot be read stays as it is.
	}
	return writeError(t.store, transact(t.db, func(tx *sql.Tx) error {
		// To the user a killed --fresh is unfinished, so repeating it must not pay again.
		if t.intent == Fresh {
			if _, err := tx.Exec("UPDATE take SET file_hash = ? WHERE id = ? AND intent = ?", t.hash, row.id, Fresh); err != nil {
				return err
			}
		}
		_, err := tx.Exec(`DELETE FROM exchange WHERE position IS NULL
			AND take IN (SELECT id FROM take WHERE id = ? AND file_hash != ?)`, row.id, t.hash)
		return err
	}))
}

// holdsUnsaved reports whether file has every unsaved exchange of a take. Two answers
// to one request are told apart by their timings, which are in microseconds.
func holdsUnsaved(file, take *tape.Tape) bool {
	type identity struct {
		request             tape.RequestID
		firstByte, duration int64
	}
	identify := func(e *tape.Entry) identity {
		return identity{e.ID(), int64(e.Summary.Response.FirstByte), int64(e.Summary.Response.Duration)}
	}
	inFile := map[identity]bool{}
	for _, e := range file.Entries {
		inFile[identify(e)] = true
	}
	for e := range take.Unsaved {
		if !inFile[identify(e)] {
			return false
		}
	}
	return true
}
