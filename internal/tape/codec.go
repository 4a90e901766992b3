package tape

import (
	"bytes"
	"encoding/binary"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/tooltape/tooltape/internal/exitcode"
)

// A recording's requests repeat the same tools and prompts. The codec builds a
// zstd dictionary from the first few, which makes the rest several times smaller.
//
// The dictionary ends with one sample response. Responses are compressed against
// that end alone, because a short dictionary is much quicker to load. zstd counts
// positions back from the dictionary's end, so one decoder can read both kinds.
const (
	sampledRequests = 16
	largestSample   = 32 << 10
	answerSample    = 8 << 10
	dictionaryID    = 1
)

// A Codec compresses the headers and bodies of one recording. It is safe for
// concurrent use.
type Codec struct {
	mu         sync.Mutex
	samples    [][]byte
	answer     []byte
	dictionary []byte
	requests   *zstd.Encoder
	responses  *zstd.Encoder
	decoder    *zstd.Decoder
}

// Neither constructor can fail with the options used in this file.
var (
	plainEncoder = sync.OnceValue(func() *zstd.Encoder { return newEncoder(zstd.SpeedFastest) })
	plainDecoder = sync.OnceValue(func() *zstd.Decoder { return newDecoder() })
)

func newEncoder(level zstd.EncoderLevel, options ...zstd.EOption) *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, append(options, zstd.WithEncoderLevel(level), zstd.WithWindowSize(512<<10), zstd.WithLowerEncoderMem(true))...)
	return encoder
}

func newDecoder(options ...zstd.DOption) *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, append(options, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(1<<30))...)
	return decoder
}

// NewCodec returns a codec that uses a saved [Codec.Dictionary]. If saved is nil,
// the codec builds a dictionary from the first requests that it packs.
func NewCodec(saved []byte) (*Codec, error) {
	c := new(Codec)
	if saved == nil {
		return c, nil
	}
	dictionary, err := plainDecoder().DecodeAll(saved, nil)
	c.setDictionary(dictionary)
	return c, err
}

func (c *Codec) setDictionary(dictionary []byte) {
	c.samples, c.answer, c.dictionary = nil, nil, dictionary
	c.requests = newEncoder(zstd.SpeedDefault, zstd.WithEncoderDictRaw(dictionaryID, dictionary))
	c.responses = newEncoder(zstd.SpeedFastest, zstd.WithEncoderDictRaw(dictionaryID, dictionary[max(len(dictionary)-answerSample, 0):]))
	c.decoder = newDecoder(zstd.WithDecoderDictRaw(dictionaryID, dictionary))
}

// Dictionary returns what must be saved beside the entries to unpack them. It
// is nil until there is a dictionary, and never changes after.
func (c *Codec) Dictionary() []byte {
	c.mu.Lock()
	dictionary := c.dictionary
	c.mu.Unlock()
	if dictionary == nil {
		return nil
	}
	return plainEncoder().EncodeAll(dictionary, nil)
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// pack compresses a request or a response. Before compression it is each header's
// name and value, then an empty name, then the body.
func pack(header http.Header, body []byte, encoderFor func(message []byte) *zstd.Encoder) []byte {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	message := (*buffer)[:0]
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			if name != "" {
				message = appendText(appendText(message, name), value)
			}
		}
	}
	message = append(appendText(message, ""), body...)
	*buffer = encoderFor(message).EncodeAll(message, message)
	return bytes.Clone((*buffer)[len(message):])
}

func appendText(to []byte, text string) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}

func (c *Codec) responseEncoder(message []byte) *zstd.Encoder {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.responses != nil {
		return c.responses
	}
	c.answer = append(c.answer[:0], message[:min(len(message), answerSample)]...)
	return plainEncoder()
}

func (c *Codec) requestEncoder(message []byte) *zstd.Encoder {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.requests != nil {
		return c.requests
	}
	c.samples = append(c.samples, bytes.Clone(message[:min(len(message), largestSample)]))
	if len(c.samples) == sampledRequests {
		c.setDictionary(append(distinctParts(c.samples), c.answer...))
	}
	return plainEncoder()
}

var betweenObjects = regexp.MustCompile(`},\s*{`)

// distinctParts joins the samples, but includes a repeated tool or message only
// once. The dictionary has to be small, as the encoder copies it for every request.
func distinctParts(samples [][]byte) (dictionary []byte) {
	seen := map[string]bool{}
	for _, sample := range samples {
		for len(sample) > 0 {
			end := len(sample)
			if at := betweenObjects.FindIndex(sample); at != nil {
				end = at[1]
			}
			if part := string(sample[:end]); !seen[part] {
				seen[part], dictionary = true, append(dictionary, part...)
			}
			sample = sample[end:]
		}
	}
	return dictionary
}

var errDamaged = exitcode.Unfinished("an exchange in the store is damaged; remove the cassette's takes with `tooltape rm`, and the store is rebuilt from the cassette")

// unpack reverses pack. It decompresses into buffer if that is large enough.
func (c *Codec) unpack(packed, buffer []byte) (http.Header, []byte, error) {
	c.mu.Lock()
	decoder := c.decoder
	c.mu.Unlock()
	if decoder == nil {
		decoder = plainDecoder()
	}
	message, err := decoder.DecodeAll(packed, buffer[:0])
	if err != nil {
		return nil, nil, errDamaged
	}
	header := http.Header{}
	for {
		name, rest, ok := cutText(message)
		if ok && name == "" {
			return header, rest, nil
		}
		value, rest, ok := cutText(rest)
		if !ok {
			return nil, nil, errDamaged
		}
		header[name], message = append(header[name], value), rest
	}
}

func cutText(message []byte) (text string, rest []byte, ok bool) {
	size, n := binary.Uvarint(message)
	if n <= 0 || size > uint64(len(message)-n) {
		return "", nil, false
	}
	return string(message[n : n+int(size)]), message[n+int(size):], true
}
