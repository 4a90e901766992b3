package store

import (
	"database/sql"
	"runtime"
	"sync"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/seal"
	"github.com/tooltape/tooltape/internal/tape"
)

// A journal commits exchanges in groups: those that arrive during one disk sync
// share the next.
type journal struct {
	mu      sync.Mutex
	waiting *batch
	key     *seal.Key

	// writing is held for a commit, and guards the rest.
	writing sync.Mutex
	row     takeRow
	rows    int // how many exchanges row has
	drafted bool
}

type batch struct {
	entries []*tape.Entry
	columns [][]any
	done    chan struct{}
	err     error
}

// Append returns once e, recorded under manifest m, would survive a crash or a
// loss of power. It is safe for concurrent use.
func (t *Take) Append(m *cassettes.Manifest, e *tape.Entry) error {
	key, err := t.keyFor(m)
	if err != nil {
		return err
	}
	columns, err := columnsOf(e, key)
	if err != nil {
		return err
	}

	t.mu.Lock()
	b, leads := t.waiting, t.waiting == nil
	if leads {
		b = &batch{done: make(chan struct{})}
		t.waiting = b
	}
	b.entries, b.columns = append(b.entries, e), append(b.columns, columns)
	t.mu.Unlock()

	if leads {
		t.writing.Lock()
		runtime.Gosched() // exchanges that only wait for a core can share this sync too
		t.mu.Lock()
		t.waiting = nil
		t.mu.Unlock()
		b.err = writeError(t.store, t.commit(b, m, key))
		t.writing.Unlock()
		close(b.done)
	}
	<-b.done
	return b.err
}

func (t *Take) keyFor(m *cassettes.Manifest) (_ *seal.Key, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.key == nil {
		t.key, err = keyFor(*m)
	}
	return t.key, err
}

func (t *Take) commit(b *batch, m *cassettes.Manifest, key *seal.Key) error {
	row := t.row
	err := transact(t.db, func(tx *sql.Tx) (err error) {
		if row.id == 0 {
			if row, err = t.insertTake(tx, t.hash, t.intent); err != nil {
				return err
			}
		}
		if !t.drafted {
			if row.draft, err = encodeManifest(*m, key); err != nil {
				return err
			}
			if _, err := tx.Exec("UPDATE take SET draft = ? WHERE id = ?", row.draft, row.id); err != nil {
				return err
			}
		}
		if row.dictionary == nil && key == nil {
			if row.dictionary = t.tape.Codec.Dictionary(); row.dictionary != nil {
				if _, err := tx.Exec("UPDATE take SET dictionary = ? WHERE id = ?", row.dictionary, row.id); err != nil {
					return err
				}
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
		t.row, t.drafted = row, true
		t.rows += len(b.entries)
	}
	return err
}

func insertRow(insert *sql.Stmt, take int64, position any, columns []any) (int64, error) {
	result, err := insert.Exec(append([]any{take, position}, columns...)...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}
