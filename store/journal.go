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
	buffer        tape.Packed // reused for each row
}

type batch struct {
	entries []*tape.Entry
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

	t.mu.Lock()
	first := t.next == nil
	if first {
		t.next = &batch{done: make(chan struct{})}
	}
	b := t.next
	b.entries = append(b.entries, e)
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
// back: the take's row and the run's manifest.
func (t *Take) write(b *batch, m *cassettes.Manifest, key *seal.Key) error {
	row := t.row
	err := transact(t.db, func(tx *sql.Tx) (err error) {
		if row.id == 0 {
			if row, err = t.insertTake(tx, t.hash, t.intent); err != nil {
				return err
			}
		}
		if !t.wroteManifest {
			if err := writeRunManifest(tx, row.id, *m, key); err != nil {
				return err
			}
		}
		return insertUnsaved(tx, row.id, b.entries, key, &t.buffer)
	})
	if err == nil {
		t.row, t.wroteManifest = row, true
		t.exchanges += len(b.entries)
	}
	return err
}

func writeRunManifest(tx *sql.Tx, take int64, m cassettes.Manifest, key *seal.Key) error {
	blob, err := encodeManifest(m, key)
	if err == nil {
		_, err = tx.Exec("UPDATE take SET draft = ?, draft_checksum = ? WHERE id = ?", blob, checksumOf(blob), take)
	}
	return err
}

// insertUnsaved stores entries as [tape.Codec.Pack] packed them, and gives each its row's id.
func insertUnsaved(tx *sql.Tx, take int64, entries []*tape.Entry, key *seal.Key, buffer *tape.Packed) error {
	insert, err := tx.Prepare(insertExchange)
	if err != nil {
		return err
	}
	for _, e := range entries {
		row := exchangeRow{take: take}
		if e.Supersedes != nil {
			row.supersedes = e.Supersedes.Row
		}
		if key == nil {
			if *buffer, err = e.Packed(*buffer); err != nil {
				return err
			}
			row.Packed = *buffer
		}
		if err := row.fill(e, key); err != nil {
			return err
		}
		if err := row.insert(insert); err != nil {
			return err
		}
		e.Row = row.id
	}
	return nil
}
