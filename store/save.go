package store

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/text/lists"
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
	grows := t.onlyAdds(final)
	var kept map[int64]savedRow
	var dictionary []byte
	if grows && t.canKeepRows(final) {
		kept, dictionary = t.saved, t.row.dictionary
	}
	content, err := prepare(final, kept, dictionary)
	if err != nil {
		return err
	}
	if err := t.writeFile(content); err != nil {
		return exitcode.Unfinished("%s cannot be written: %w; it is unchanged, and the store keeps what was recorded until the next run saves it", t.cassette, err)
	}
	hash, err := location.Hash(t.cassette)
	if err != nil {
		return err
	}
	defer t.suggestCompression()
	defer shrink(t.db)
	return writeError(t.store, transact(t.db, func(tx *sql.Tx) (err error) {
		row := t.row
		if !grows {
			row, err = t.replace(tx, hash, final)
		}
		if err == nil {
			err = content.write(tx, row.id, hash)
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

// writeFile writes the cassette. In a folder that only gains exchanges, it writes just
// their cases, so that the time does not grow with the folder.
func (t *Take) writeFile(content savedContent) error {
	if !location.IsFolder(t.cassette) || len(content.kept) == 0 || !t.hasManifest(content.Manifest) {
		return cassettes.Write(t.cassette, content.Recording())
	}
	grown := map[string]bool{}
	for _, e := range content.Entries {
		if _, isKept := content.kept[e.Row]; !isKept {
			grown[e.Summary.Case] = true
		}
	}
	if len(content.Manifest.Plan) > 0 {
		grown[""] = true // the file of untagged traffic also holds the plan
	}
	part := *content.Tape
	part.Entries = lists.Filter(content.Entries, func(e *tape.Entry) bool { return grown[e.Summary.Case] })
	return cassettes.WriteCases(t.cassette, part.Recording())
}

// hasManifest reports whether the cassette's manifest is m. It ignores the upstreams,
// because a case's file is not rewritten for those alone.
func (t *Take) hasManifest(m cassettes.Manifest) bool {
	stored, err := decodeManifest(t.row.manifest)
	stored.Upstreams, m.Upstreams = nil, nil
	before, beforeErr := encodeManifest(stored, nil)
	after, afterErr := encodeManifest(m, nil)
	return errors.Join(err, beforeErr, afterErr) == nil && bytes.Equal(before, after)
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
	fromElsewhere := slices.ContainsFunc(final.Entries, func(e *tape.Entry) bool { return !t.owns(e) })
	return t.intent == Extend && t.row.id != 0 && len(final.Entries) == t.exchanges && !fromElsewhere
}

// owns reports whether e is one of the take's exchanges, and not another recording's.
func (t *Take) owns(e *tape.Entry) bool {
	return e.Codec == t.tape.Codec || len(t.tape.Entries) > 0 && e.Codec == t.tape.Entries[0].Codec
}

// canKeepRows reports whether the saved rows have the keys and encryption that final needs.
func (t *Take) canKeepRows(final *tape.Tape) bool {
	stored, err := decodeManifest(t.row.manifest)
	return err == nil && t.saved != nil && tape.SameRules(stored, final.Manifest) && stored.Sealed == final.Manifest.Sealed
}

// replace adds the take that will hold final.
func (t *Take) replace(tx *sql.Tx, hash string, final *tape.Tape) (takeRow, error) {
	// A Fresh or Approve run appended to a take of its own. The new take
	// replaces that one, and so reuses its number.
	if _, err := tx.Exec("DELETE FROM take WHERE id = ? AND intent != ''", t.row.id); err != nil {
		return takeRow{}, err
	}
	// A run that pruned appended to the old take. Its exchanges move to the new
	// take, which leaves the old one equal to the old file.
	for _, e := range final.Entries {
		if t.intent == Extend && t.owns(e) {
			if _, err := tx.Exec("DELETE FROM exchange WHERE id = ? AND position IS NULL", e.Row); err != nil {
				return takeRow{}, err
			}
		}
	}
	return t.insertTake(tx, hash, Extend)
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
