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

// Save writes final to the cassette, and ends the run. If final only adds
// exchanges, the cassette's current take grows. Otherwise final becomes a new
// take, and the old content stays in the store as an earlier one.
func (t *Take) Save(final *tape.Tape) error {
	if hash, err := location.Hash(t.cassette); err != nil || hash != t.hash {
		return t.changedDuringRun()
	}
	if location.IsFolder(t.cassette) {
		sortByFile(final.Entries)
	}
	if err := cassettes.Write(t.cassette, final.Recording()); err != nil {
		return exitcode.Unfinished("%s cannot be written: %w; it is unchanged, and the store keeps what was recorded until the next run saves it", t.cassette, err)
	}
	hash, err := location.Hash(t.cassette)
	if err != nil {
		return err
	}
	return writeError(t.store, transact(t.db, func(tx *sql.Tx) (err error) {
		row := t.row
		if t.onlyAdds(final) {
			err = markSaved(tx, row, hash, final)
		} else {
			row, err = t.replace(tx, hash, final)
		}
		if err != nil {
			return err
		}
		// Delete the takes that are empty or have the same content as this one,
		// unless they hold unsaved exchanges.
		_, err = tx.Exec(`DELETE FROM take WHERE cassette = ? AND id != ? AND (file_hash = ? OR saved = 0)
			AND NOT EXISTS (SELECT 1 FROM exchange WHERE exchange.take = take.id AND position IS NULL)`, t.name, row.id, hash)
		return err
	}))
}

// sortByFile puts entries in the order in which a folder of cassettes is read,
// so that the store and the folder number the exchanges alike.
func sortByFile(entries []*tape.Entry) {
	files := map[string]string{}
	for _, e := range entries {
		files[e.Summary.Case] = location.CaseFile(e.Summary.Case)
	}
	slices.SortStableFunc(entries, func(a, b *tape.Entry) int {
		return strings.Compare(files[a.Summary.Case], files[b.Summary.Case])
	})
}

// onlyAdds reports whether final holds exactly the exchanges of the current
// take, both those that the run found and those that it appended.
func (t *Take) onlyAdds(final *tape.Tape) bool {
	fromElsewhere := slices.ContainsFunc(final.Entries, func(e *tape.Entry) bool { return e.Codec != t.tape.Codec })
	return t.intent == Extend && t.row.id != 0 && len(final.Entries) == t.exchanges && !fromElsewhere
}

// replace stores final as a new take.
func (t *Take) replace(tx *sql.Tx, hash string, final *tape.Tape) (takeRow, error) {
	// A Fresh or Approve run appended to a take of its own. The new take
	// replaces that one, and so reuses its number.
	if _, err := tx.Exec("DELETE FROM take WHERE id = ? AND intent != ''", t.row.id); err != nil {
		return takeRow{}, err
	}
	// A run that pruned appended to the old take. Its exchanges move to the new
	// take, which leaves the old one equal to the old file.
	for _, e := range final.Entries {
		if t.intent == Extend && e.Codec == t.tape.Codec {
			if _, err := tx.Exec("DELETE FROM exchange WHERE id = ? AND position IS NULL", e.Row); err != nil {
				return takeRow{}, err
			}
		}
	}
	return t.insertSaved(tx, hash, final)
}

func (t *Take) changedDuringRun() error {
	err := exitcode.Unfinished("%s changed during the run, so it was left alone", t.cassette)
	if t.row.id == 0 {
		return err
	}
	take := t.takeName(t.row)
	hint := fmt.Sprintf("add it with `tooltape export %s %s %[1]s`", plain.Quote(t.cassette), plain.Quote(take))
	return exitcode.WithHint(fmt.Errorf("%w; the store keeps this run as %s", err, take), hint)
}

// markSaved gives each exchange of a take its position in the cassette's file.
func markSaved(tx *sql.Tx, row takeRow, hash string, final *tape.Tape) error {
	update, err := tx.Prepare("UPDATE exchange SET position = ?, supersedes = 0, superseded = ?, keys = ?, size = ? WHERE id = ?")
	if err != nil {
		return err
	}
	for position, e := range final.Entries {
		keys, size := storedKeys(e, final.Manifest.Sealed)
		if _, err := update.Exec(position, e.Summary.Superseded, keys, size, e.Row); err != nil {
			return err
		}
	}
	return linkToFile(tx, row, hash, final)
}

// linkToFile records that a take equals the file with this hash, whose content is given.
func linkToFile(tx *sql.Tx, row takeRow, hash string, content *tape.Tape) error {
	key, err := keyFor(content.Manifest)
	if err != nil {
		return err
	}
	manifest, err := encodeManifest(content.Manifest, key)
	if err != nil {
		return err
	}
	_, err = tx.Exec("UPDATE take SET file_hash = ?, saved = ?, manifest = ?, draft = NULL, dictionary = ? WHERE id = ?",
		hash, len(content.Entries), manifest, row.dictionary, row.id)
	return err
}

// insertSaved stores content as a new take for the file with this hash, and
// points content at the stored entries. It compresses them again with a new
// dictionary, because the old one may quote requests that content has dropped.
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
	var stored []*tape.Entry
	for e, err := range parallel.Map(parallel.Values(content.Entries), codec.Repack) {
		if err != nil {
			return row, err
		}
		columns, err := columnsOf(e, key)
		if err != nil {
			return row, err
		}
		if e.Row, err = insertRow(insert, row.id, len(stored), columns); err != nil {
			return row, err
		}
		stored = append(stored, e)
	}
	content.Entries, content.Codec = stored, codec
	if key == nil {
		row.dictionary = codec.Dictionary()
	}
	return row, linkToFile(tx, row, hash, content)
}
