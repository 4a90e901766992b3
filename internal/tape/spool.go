package tape

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/tooltape/tooltape/internal/exitcode"
)

// spoolBuffer is how much a spool holds in memory. A smaller recording needs no file.
const spoolBuffer = 1 << 20

// A spool keeps a tape's packed bodies out of memory, in a temporary file that has
// no name and so ends with the process. Because the file is private, a tape stays
// readable whatever other processes do to the cassette or the store.
//
// The file is encrypted with a key that is never saved, since the recording may be
// sealed. If no file can be written, the spool keeps everything in memory. The zero
// value is ready for use, and is safe for concurrent use.
type spool struct {
	mu       sync.RWMutex
	cipher   cipher.AEAD
	file     *os.File
	written  int64  // how many bytes are in the file
	buffer   []byte // the bytes that follow those
	diskFull bool   // writing the file has failed
}

// An extent says where a value is in a spool.
type extent struct{ offset, size int64 }

// nonce is different for every value in a spool.
func (x extent) nonce() []byte {
	return binary.LittleEndian.AppendUint64(make([]byte, 4, 12), uint64(x.offset))
}

// put adds a copy of value to the spool.
func (s *spool) put(value []byte) extent {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cipher == nil {
		s.cipher = newThrowawayCipher()
	}
	x := extent{offset: s.written + int64(len(s.buffer)), size: int64(len(value) + s.cipher.Overhead())}
	s.buffer = s.cipher.Seal(slices.Grow(s.buffer, int(x.size)), x.nonce(), value, nil)
	if len(s.buffer) >= spoolBuffer && !s.diskFull {
		s.diskFull = s.flush() != nil
	}
	return x
}

func newThrowawayCipher() cipher.AEAD {
	key := make([]byte, 16)
	// None of these can fail with a key of this size.
	_, _ = rand.Read(key)
	block, _ := aes.NewCipher(key)
	gcm, _ := cipher.NewGCM(block)
	return gcm
}

// flush moves the buffer's bytes to the file.
func (s *spool) flush() (err error) {
	if s.file == nil {
		if s.file, err = namelessFile(); err != nil {
			return err
		}
	}
	if _, err := s.file.WriteAt(s.buffer, s.written); err != nil {
		return err
	}
	s.written += int64(len(s.buffer))
	s.buffer = s.buffer[:0]
	if cap(s.buffer) > 2*spoolBuffer { // one large value should not take memory for good
		s.buffer = nil
	}
	return nil
}

// namelessFile creates a temporary file and removes its name. It goes through an
// [os.Root], because Windows can remove an open file only if it was opened that way.
func namelessFile() (*os.File, error) {
	dir, err := os.OpenRoot(os.TempDir())
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	name := "tooltape-" + rand.Text()
	file, err := dir.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := dir.Remove(name); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// get returns the value at x. It uses buffer if that is large enough.
func (s *spool) get(x extent, buffer []byte) ([]byte, error) {
	if x.size == 0 {
		return nil, errDamaged
	}
	buffer = slices.Grow(buffer[:0], int(x.size))[:x.size]
	s.mu.RLock()
	gcm, file, inFile := s.cipher, s.file, x.offset < s.written
	if !inFile {
		copy(buffer, s.buffer[x.offset-s.written:])
	}
	s.mu.RUnlock()
	if inFile {
		if _, err := file.ReadAt(buffer, x.offset); err != nil {
			return nil, exitcode.Unfinished("an exchange cannot be read back from a temporary file: %w", err)
		}
	}
	value, err := gcm.Open(buffer[:0], x.nonce(), buffer, nil)
	if err != nil {
		return nil, errDamaged
	}
	return value, nil
}
