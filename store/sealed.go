package store

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/seal"
	"github.com/tooltape/tooltape/internal/tape"
)

// keyFor returns the key that encrypts a recording, or nil if the recording is not sealed.
func keyFor(m cassettes.Manifest) (*seal.Key, error) {
	if !m.Sealed {
		return nil, nil
	}
	return seal.Load()
}

// sealBlob encrypts what write writes.
func sealBlob(key *seal.Key, write func(io.Writer) error) ([]byte, error) {
	var blob bytes.Buffer
	w, err := key.Seal(&blob)
	if err != nil {
		return nil, err
	}
	err = errors.Join(write(w), w.Close())
	return blob.Bytes(), err
}

func isSealed(blob []byte) bool { return bytes.HasPrefix(blob, []byte(seal.Magic)) }

// unsealEntry decrypts the exchange in a sealed row. The entry that it returns
// has no keys yet, because a sealed take does not store them.
func unsealEntry(key *seal.Key, row *exchangeRow, codec *tape.Codec) (*tape.Entry, error) {
	if key == nil {
		return nil, errors.New("a take that is not sealed holds a sealed exchange")
	}
	r, err := key.Open(bytes.NewReader(row.Packed.Request))
	if err != nil {
		return nil, err
	}
	var exchange cassettes.Exchange
	if err := gob.NewDecoder(r).Decode(&exchange); err != nil {
		return nil, err
	}
	exchange.Superseded = row.Superseded
	return codec.Pack(&exchange, tape.Keys{}), nil
}
