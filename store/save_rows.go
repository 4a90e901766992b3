package store

import (
	"database/sql"
	"slices"

	"github.com/tooltape/tooltape/internal/exchange/seal"
	"github.com/tooltape/tooltape/internal/tape"
)

// savedContent is a recording that is ready to be stored as the content of a file.
// It is packed before any transaction begins, so that other recorders do not wait.
type savedContent struct {
	*tape.Tape
	kept   map[int64]savedRow // the rows that the take has already, by id
	key    *seal.Key
	packed *tape.Compacted // the entries that are not kept; nil if they are sealed
}

// prepare packs the entries of content that are not in kept. A new take gets a new
// dictionary, because an old one may quote requests that content has dropped.
func prepare(content *tape.Tape, kept map[int64]savedRow, dictionary []byte) (c savedContent, err error) {
	c = savedContent{Tape: content, kept: kept}
	c.key, err = keyFor(content.Manifest)
	if err != nil || c.key != nil { // a dictionary is made of requests, so a sealed take has none
		return c, err
	}
	added := slices.DeleteFunc(slices.Clone(content.Entries), func(e *tape.Entry) bool {
		_, isKept := kept[e.Row]
		return isKept
	})
	c.packed, err = tape.Compact(added, dictionary)
	return c, err
}

// write makes the content that of a take, for the file with this hash. It drops the
// take's unsaved rows, and gives each entry the id of its saved row.
func (c savedContent) write(tx *sql.Tx, take int64, hash string) error {
	stale := "DELETE FROM exchange WHERE take = ? AND position IS NULL"
	if c.kept == nil {
		stale = "DELETE FROM exchange WHERE take = ?"
	}
	if _, err := tx.Exec(stale, take); err != nil {
		return err
	}
	insert, err := tx.Prepare(insertExchange)
	if err != nil {
		return err
	}
	move, err := tx.Prepare("UPDATE exchange SET position = ?, superseded = ? WHERE id = ?")
	if err != nil {
		return err
	}
	var sum int64
	row, inserted := exchangeRow{take: take}, 0
	for i, e := range c.Entries {
		was, isKept := c.kept[e.Row]
		now := savedRow{int64(i), was.checksum, e.Summary.Superseded}
		if !isKept {
			row.position = sql.NullInt64{Int64: now.position, Valid: true}
			err = c.insert(insert, &row, e, inserted)
			now.checksum = row.checksum.Int64
			inserted++
		} else if now != was {
			_, err = move.Exec(now.position, now.superseded, e.Row)
		}
		if err != nil {
			return err
		}
		sum = now.addToChecksum(sum, e.Row)
	}

	manifest, err := encodeManifest(c.Manifest, c.key)
	if err != nil {
		return err
	}
	var dictionary []byte
	if c.packed != nil {
		dictionary = c.packed.Dictionary
	}
	_, err = tx.Exec(`UPDATE take SET file_hash = ?, saved = ?, manifest = ?, dictionary = ?, checksum = ?, saved_checksum = ?,
		draft = NULL, draft_checksum = NULL WHERE id = ?`, hash, len(c.Entries), manifest, dictionary, checksumOf(manifest, dictionary), sum, take)
	return err
}

// insert stores e, which is the nth entry that is not kept.
func (c savedContent) insert(statement *sql.Stmt, row *exchangeRow, e *tape.Entry, nth int) (err error) {
	if err := row.fill(e, c.key); err != nil {
		return err
	}
	if c.packed != nil {
		var base *tape.Entry
		if row.Packed, base, err = c.packed.Packed(nth, row.Packed); err != nil {
			return err
		}
		row.base = 0
		if base != nil {
			row.base = base.Row
		}
	}
	err = row.insert(statement)
	e.Row = row.id
	return err
}

// shrink gives the space that the journal took back to the file system. That copies
// the whole store, so it waits until much of the store is free.
func shrink(db *sql.DB) {
	var pages, free int
	err := db.QueryRow("SELECT * FROM pragma_page_count, pragma_freelist_count").Scan(&pages, &free)
	if err == nil && free > 2+pages/8 {
		_, _ = db.Exec("VACUUM") // if this fails, the store is only larger than it need be
	}
}
