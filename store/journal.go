package store

import (
	"database/sql"
	"runtime"
	"sync"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/seal"
	"github.com/tooltape/tooltape/internal/tape"
)

// A journal writes exchanges in batches. Those that arrive while the disk syncs
// one batch go into the next, and so share one sync.
type journal struct {
	mu   sync.Mutex
	next *batch    // the batch that new exchanges join, or nil
	key  *seal.Key // nil unless the recording is sealed

	// writing is held while a batch is written. It guards the fields below.
	writing       sync.Mutex
	row           takeRow // the take that the run adds to
	exchanges     int     // how many exchanges that take has
	wroteManifest bool
}

type batch struct {
	entries []*tape.Entry
	columns [][]any // the column values of each entry
	done    chan struct{}
	err     error
}

// Append adds e, which was recorded under manifest m, to the take. It returns
// once e would survive a crash or a loss of power. It is safe for concurrent use.
func (t *Take) Append(m *cassettes.Manifest, e *tape.Entry) error {
	key, err := t.cachedKey(m)
	if err != nil {
		return err
	}
	columns, err := columnsOf(e, key)
	if err != nil {
		return err
	}

	t.mu.Lock()
	first := t.next == nil
	if first {
		t.next = &batch{done: make(chan struct{})}
	}
	b := t.next
	b.entries, b.columns = append(b.entries, e), append(b.columns, columns)
	t.mu.Unlock()

	// The first caller to join a batch writes it, and the others wait.
	if first {
		t.writing.Lock()
		runtime.Gosched() // let goroutines that are ready to run join the batch too
		t.mu.Lock()
		t.next = nil
		t.mu.Unlock()
		b.err = writeError(t.store, t.write(b, m, key))
		t.writing.Unlock()
		close(b.done)
	}
	<-b.done
	return b.err
}

// cachedKey is like keyFor, but loads the key only once.
func (t *Take) cachedKey(m *cassettes.Manifest) (_ *seal.Key, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.key == nil {
		t.key, err = keyFor(*m)
	}
	return t.key, err
}

// write commits a batch in one transaction, with whatever is needed to read it
// back: the take's row, the run's manifest and the compression dictionary.
func (t *Take) write(b *batch, m *cassettes.Manifest, key *seal.Key) error {
	row := t.row
	err := transact(t.db, func(tx *sql.Tx) (err error) {
		if row.id == 0 {
			if row, err = t.insertTake(tx, t.hash, t.intent); err != nil {
				return err
			}
		}
		if !t.wroteManifest {
			if row.runManifest, err = encodeManifest(*m, key); err != nil {
				return err
			}
		}
		// The dictionary is made of requests, so a sealed take must not store it.
		if row.dictionary == nil && key == nil {
			row.dictionary = t.tape.Codec.Dictionary()
		}
		newDictionary := t.row.dictionary == nil && row.dictionary != nil
		if !t.wroteManifest || newDictionary {
			if _, err := tx.Exec("UPDATE take SET draft = ?, dictionary = ? WHERE id = ?", row.runManifest, row.dictionary, row.id); err != nil {
				return err
			}
		}
		insert, err := tx.Prepare(insertExchange)
		if err != nil {
			return err
		}
		for i, e := range b.entries {
			if e.Row, err = insertRow(insert, row.id, nil, b.columns[i]); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		t.row, t.wroteManifest = row, true
		t.exchanges += len(b.entries)
	}
	return err
}

// insertRow stores an exchange and returns its id. The position is nil for an
// exchange that is not in the cassette yet.
func insertRow(insert *sql.Stmt, take int64, position any, columns []any) (int64, error) {
	result, err := insert.Exec(append([]any{take, position}, columns...)...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}
