package tape

import (
	"bytes"
	"encoding/binary"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"

	"github.com/tooltape/tooltape/internal/exitcode"
)

// A message is a request or a response before it is packed: each header's name and
// value, then an empty name, then the body. The first byte of a packed message says
// which form it has. Stores keep these bytes, so every form must stay readable.
const (
	// quickForm is followed by the headers as they are, and the body as an S2 block.
	// It costs little time, so it is used while a client waits.
	quickForm = 's'
	// zstdForm is the first byte of a zstd frame that holds the whole message. The
	// frame may need the recording's dictionary.
	zstdForm = 0x28
	// deltaForm is followed by a [delta].
	deltaForm = 'd'
)

// maxMessage is the size of the largest message that is unpacked.
const maxMessage = 1 << 30

// A Codec packs the headers and bodies of one recording, and keeps them out of
// memory. The zero value is ready for use, and is safe for concurrent use.
type Codec struct {
	spool   spool
	decoder *zstd.Decoder // nil if the recording has no dictionary
	// shortcut is a turn that was unpacked lately. A later turn need not walk back past it.
	shortcut atomic.Pointer[unpackedTurn]

	mu       sync.Mutex
	previous Summary // that of the latest entry
}

// NewCodec returns a codec that can unpack what [Compact] packed with a dictionary.
// The dictionary may be nil.
func NewCodec(dictionary []byte) (*Codec, error) {
	if dictionary == nil {
		return new(Codec), nil
	}
	text, err := plainDecoder().DecodeAll(dictionary, nil)
	if err != nil {
		return nil, errDamaged
	}
	return &Codec{decoder: newDecoder(zstd.WithDecoderDictRaw(dictionaryID, text))}, nil
}

var plainDecoder = sync.OnceValue(func() *zstd.Decoder { return newDecoder() })

func newDecoder(options ...zstd.DOption) *zstd.Decoder {
	options = append(options, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(maxMessage))
	decoder, _ := zstd.NewReader(nil, options...) // it cannot fail with these options
	return decoder
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// pack puts a message in the spool, in the quick form.
func (c *Codec) pack(header http.Header, body []byte) extent {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	head := appendHeader(append((*buffer)[:0], quickForm), header)
	packed := slices.Grow(head, s2.MaxEncodedLen(len(body)))
	block := s2.Encode(packed[len(head):cap(packed)], body)
	*buffer = packed
	return c.spool.put(packed[:len(head)+len(block)])
}

func appendHeader(to []byte, header http.Header) []byte {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			if name != "" {
				to = appendText(appendText(to, name), value)
			}
		}
	}
	return appendText(to, "")
}

func appendText(to []byte, text string) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}

var errDamaged = exitcode.Unfinished("an exchange in the store is damaged; remove the cassette's takes with `tooltape rm`, and the store is rebuilt from the cassette")

// message unpacks the message at x into buffer, if that is large enough. If the
// message was packed against the request of an earlier turn, base is that turn.
func (c *Codec) message(x extent, base *Entry, buffer []byte) (message []byte, err error) {
	scratch := buffers.Get().(*[]byte)
	defer buffers.Put(scratch)
	packed, err := c.spool.get(x, *scratch)
	if err != nil {
		return nil, err
	}
	*scratch = packed
	switch {
	case bytes.HasPrefix(packed, []byte{quickForm}):
		return unpackQuick(packed[1:], buffer)
	case bytes.HasPrefix(packed, []byte{zstdForm}):
		return c.decompress(packed, buffer)
	}
	return c.unpackDelta(x, packed, base, buffer)
}

func unpackQuick(packed, buffer []byte) ([]byte, error) {
	block, ok := cutHeader(packed, func(_, _ []byte) {})
	size, err := s2.DecodedLen(block)
	if !ok || err != nil || size > maxMessage {
		return nil, errDamaged
	}
	head := packed[:len(packed)-len(block)]
	message := append(slices.Grow(buffer[:0], len(head)+size), head...)[:len(head)+size]
	if _, err := s2.Decode(message[len(head):], block); err != nil {
		return nil, errDamaged
	}
	return message, nil
}

func (c *Codec) decompress(frame, buffer []byte) ([]byte, error) {
	decoder := c.decoder
	if decoder == nil {
		decoder = plainDecoder()
	}
	message, err := decoder.DecodeAll(frame, buffer[:0])
	if err != nil {
		return nil, errDamaged
	}
	return message, nil
}

// unpack is like message, but returns the header and the body apart.
func (c *Codec) unpack(x extent, base *Entry, buffer []byte) (http.Header, []byte, error) {
	message, err := c.message(x, base, buffer)
	if err != nil {
		return nil, nil, err
	}
	header := http.Header{}
	body, ok := cutHeader(message, func(name, value []byte) {
		header[string(name)] = append(header[string(name)], string(value))
	})
	if !ok {
		return nil, nil, errDamaged
	}
	return header, body, nil
}

// cutHeader calls found for each header of a message, and returns what follows them.
func cutHeader(message []byte, found func(name, value []byte)) (rest []byte, ok bool) {
	for {
		name, rest, ok := cutText(message)
		if ok && len(name) == 0 {
			return rest, true
		}
		value, rest, ok := cutText(rest)
		if !ok {
			return nil, false
		}
		found(name, value)
		message = rest
	}
}

func cutText(message []byte) (text, rest []byte, ok bool) {
	size, rest, ok := cutNumber(message)
	if !ok || size > len(rest) {
		return nil, nil, false
	}
	return rest[:size], rest[size:], true
}

func cutNumber(data []byte) (number int, rest []byte, ok bool) {
	value, n := binary.Uvarint(data)
	if n <= 0 || value > maxMessage {
		return 0, nil, false
	}
	return int(value), data[n:], true
}
