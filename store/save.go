package store

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/parallel"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// Save replaces the cassette with final, and ends the run. If final only adds
// to the take it becomes that take; otherwise it is a new one.
func (t *Take) Save(final *tape.Tape) error {
	if hash, err := location.Hash(t.cassette); err != nil || hash != t.hash {
		return t.changedMeanwhile()
	}
	if location.IsFolder(t.cassette) { // the order in which the folder will be read
		files := map[string]string{}
		for _, e := range final.Entries {
			files[e.Summary.Case] = location.CaseFile(e.Summary.Case)
		}
		slices.SortStableFunc(final.Entries, func(a, b *tape.Entry) int { return strings.Compare(files[a.Summary.Case], files[b.Summary.Case]) })
	}
	if err := cassettes.Write(t.cassette, final.Recording()); err != nil {
		return exitcode.Unfinished("%s cannot be written: %w; it is as it was, and what was recorded is safe in the store until the next run saves it", t.cassette, err)
	}
	hash, err := location.Hash(t.cassette)
	if err != nil {
		return err
	}
	return writeError(t.store, transact(t.db, func(tx *sql.Tx) (err error) {
		row := t.row
		if t.extendedBy(final) {
			err = markSaved(tx, row, hash, final)
		} else {
			row, err = t.replace(tx, hash, final)
		}
		if err != nil {
			return err
		}
		// Identical content is one take.
		_, err = tx.Exec(`DELETE FROM take WHERE cassette = ? AND id != ? AND (file_hash = ? OR saved = 0)
			AND NOT EXISTS (SELECT 1 FROM exchange WHERE exchange.take = take.id AND position IS NULL)`, t.name, row.id, hash)
		return err
	}))
}

// extendedBy reports whether final is the take's own entries and no others.
func (t *Take) extendedBy(final *tape.Tape) bool {
	return t.intent == Extend && t.row.id != 0 && len(final.Entries) == t.rows &&
		!slices.ContainsFunc(final.Entries, func(e *tape.Entry) bool { return e.Codec != t.tape.Codec })
}

// replace makes final a new take. A replacing run's journal has then served,
// and hands on its number.
func (t *Take) replace(tx *sql.Tx, hash string, final *tape.Tape) (takeRow, error) {
	if _, err := tx.Exec("DELETE FROM take WHERE id = ? AND intent != ''", t.row.id); err != nil {
		return takeRow{}, err
	}
	// What a pruning run added moves to the new take, so that the old one is as its file was.
	for _, e := range final.Entries {
		if e.Unsaved && t.intent == Extend && e.Codec == t.tape.Codec {
			if _, err := tx.Exec("DELETE FROM exchange WHERE id = ?", e.Row); err != nil {
				return takeRow{}, err
			}
		}
	}
	return t.insertSaved(tx, hash, final)
}

func (t *Take) changedMeanwhile() error {
	advice := ""
	if t.row.id != 0 {
		advice = fmt.Sprintf("; this run is kept as a take: add it with `tooltape export %s %s %[1]s`", plain.Quote(t.cassette), plain.Quote(t.takeName(t.row)))
	}
	return exitcode.Unfinished("%s changed during the run, so it was left alone%s", t.cassette, advice)
}

func markSaved(tx *sql.Tx, row takeRow, hash string, final *tape.Tape) error {
	update, err := tx.Prepare("UPDATE exchange SET position = ?, supersedes = 0, superseded = ?, keys = ?, size = ? WHERE id = ?")
	if err != nil {
		return err
	}
	sealed := final.Manifest.Sealed
	for position, e := range final.Entries {
		size := e.Size
		if sealed {
			size = 0
		}
		if _, err := update.Exec(position, e.Summary.Superseded, storedKeys(e, sealed), size, e.Row); err != nil {
			return err
		}
	}
	return describe(tx, row, hash, final)
}

func describe(tx *sql.Tx, row takeRow, hash string, final *tape.Tape) error {
	key, err := keyFor(final.Manifest)
	if err != nil {
		return err
	}
	manifest, err := encodeManifest(final.Manifest, key)
	if err != nil {
		return err
	}
	_, err = tx.Exec("UPDATE take SET file_hash = ?, saved = ?, manifest = ?, draft = NULL, dictionary = ? WHERE id = ?",
		hash, len(final.Entries), manifest, row.dictionary, row.id)
	return err
}

// insertSaved adds a take for the file with this hash, and moves content onto
// it. The entries are packed anew, so that the take's dictionary holds nothing
// that the take itself has dropped.
func (t *Take) insertSaved(tx *sql.Tx, hash string, content *tape.Tape) (takeRow, error) {
	row, err := t.insertTake(tx, hash, Extend)
	if err != nil {
		return row, err
	}
	key, err := keyFor(content.Manifest)
	if err != nil {
		return row, err
	}
	insert, err := tx.Prepare(insertExchange)
	if err != nil {
		return row, err
	}
	codec := new(tape.Codec)
	var moved []*tape.Entry
	for e, err := range parallel.Map(parallel.Values(content.Entries), codec.Repack) {
		if err != nil {
			return row, err
		}
		columns, err := columnsOf(e, key)
		if err != nil {
			return row, err
		}
		if e.Row, err = insertRow(insert, row.id, len(moved), columns); err != nil {
			return row, err
		}
		moved = append(moved, e)
	}
	content.Entries, content.Codec = moved, codec
	if key == nil {
		row.dictionary = codec.Dictionary()
	}
	return row, describe(tx, row, hash, content)
}
