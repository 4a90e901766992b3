package store

import (
	"database/sql"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"io"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tooltape/tooltape/internal/exchange/seal"
	"github.com/tooltape/tooltape/internal/tape"
)

// An exchangeRow is a row of the exchange table.
type exchangeRow struct {
	id, take         int64
	position         sql.NullInt64 // null until the exchange is in the cassette's file
	supersedes, base int64
	sealed           bool
	tape.Summary
	size int
	keys []byte
	tape.Packed
	checksum sql.NullInt64
}

const (
	exchangeColumns = "take, position, supersedes, superseded, sealed, upstream, case_id, rep, run, method, url, status, cut, first_byte, duration, size, keys, request, response"
	insertExchange  = "INSERT INTO exchange (" + exchangeColumns + ", base, checksum) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"
)

// keysVersion follows the keys in their column. Keys without it were made from requests
// that may still have held credentials, and are computed again.
const keysVersion = 2

// fill gives the row e's tags and keys. If there is a key, the
// whole exchange is encrypted into the request column. The columns that would describe
// it stay empty, because even a hash would let someone confirm a guess at the request.
func (r *exchangeRow) fill(e *tape.Entry, key *seal.Key) error {
	r.sealed = key != nil
	if !r.sealed {
		r.Summary, r.size, r.keys = e.Summary, e.Size, slices.Concat(e.Key[:], e.RawKey[:], []byte{keysVersion})
		return nil
	}
	exchange, err := e.Exchange()
	if err != nil {
		return err
	}
	r.Superseded = e.Summary.Superseded
	r.Packed.Request, err = sealBlob(key, func(w io.Writer) error { return gob.NewEncoder(w).Encode(exchange) })
	return err
}

// insert stores the row, and sets its checksum and id.
func (r *exchangeRow) insert(statement *sql.Stmt) error {
	r.checksum = r.sum()
	s := &r.Summary
	result, err := statement.Exec(r.take, r.position, r.supersedes, s.Superseded, r.sealed, s.Upstream, s.Case, s.Rep, s.Run,
		s.Request.Method, s.Request.URL, s.Response.Status, string(s.Response.Cut), int64(s.Response.FirstByte),
		int64(s.Response.Duration), r.size, r.keys, r.Packed.Request, r.Packed.Response, r.base, r.checksum)
	if err == nil {
		r.id, err = result.LastInsertId()
	}
	return err
}

// scan reads id, exchangeColumns, base and checksum. The row's bytes are valid until the next scan.
func (r *exchangeRow) scan(rows *sql.Rows) error {
	s := &r.Summary
	return rows.Scan(&r.id, &r.take, &r.position, &r.supersedes, &s.Superseded, &r.sealed, &s.Upstream, &s.Case, &s.Rep, &s.Run,
		&s.Request.Method, &s.Request.URL, &s.Response.Status, (*string)(&s.Response.Cut), (*int64)(&s.Response.FirstByte),
		(*int64)(&s.Response.Duration), &r.size, (*sql.RawBytes)(&r.keys), (*sql.RawBytes)(&r.Packed.Request),
		(*sql.RawBytes)(&r.Packed.Response), &r.base, &r.checksum)
}

// sum returns the row's checksum. It leaves out what a later save may change: the
// position, and whether the exchange is superseded. The take's saved_checksum has those.
func (r *exchangeRow) sum() sql.NullInt64 {
	s := &r.Summary
	var numbers []byte
	for _, n := range []int64{r.take, r.supersedes, r.base, bit(r.position.Valid), bit(r.sealed), int64(r.size),
		int64(s.Run), int64(s.Response.Status), int64(s.Response.FirstByte), int64(s.Response.Duration)} {
		numbers = binary.AppendVarint(numbers, n)
	}
	return checksumOf(numbers, []byte(s.Upstream), []byte(s.Case), []byte(s.Rep), []byte(s.Request.Method),
		[]byte(s.Request.URL), []byte(s.Response.Cut), r.keys, r.Packed.Request, r.Packed.Response)
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func checksumOf(values ...[]byte) sql.NullInt64 {
	var sum uint64
	for _, value := range values {
		sum = xxh3.HashSeed(value, sum)
	}
	return sql.NullInt64{Int64: int64(sum), Valid: true}
}

// A savedRow is what a run remembers of a row that is in the cassette's file.
type savedRow struct {
	position, checksum int64
	superseded         bool
}

// addToChecksum returns a take's saved_checksum with one more row.
func (r savedRow) addToChecksum(sum, id int64) int64 {
	return checksumOf(fmt.Append(nil, sum, id, r.position, r.checksum, r.superseded)).Int64
}

// entry returns the row's exchange as an entry of codec. It has no keys if the row has none.
func (r *exchangeRow) entry(codec *tape.Codec, key *seal.Key) (e *tape.Entry, err error) {
	if r.sealed {
		e, err = unsealEntry(key, r, codec)
	} else {
		keys := tape.Keys{Size: r.size}
		if len(r.keys) > len(keys.Key)+len(keys.RawKey) { // keysVersion follows the keys, so they are up to date
			copy(keys.Key[:], r.keys)
			copy(keys.RawKey[:], r.keys[len(keys.Key):])
		}
		e = codec.Restore(r.Summary, keys, r.Packed)
	}
	if err == nil {
		e.Row = r.id
	}
	return e, err
}
