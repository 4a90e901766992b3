package miss

import (
	"encoding/binary"
	"sync"

	"github.com/tooltape/tooltape/internal/parallel"
	"github.com/tooltape/tooltape/internal/tape"
)

// A sketch counts every run of four bytes in a body, by its hash. Bodies that differ
// in few words have nearly the same counts, wherever those words are.
type sketch [1 << sketchBits]uint16

const sketchBits = 7

func sketchOf(body []byte) (s sketch) {
	const spread = 0x9E3779B1 // multiplying by it mixes all four bytes into the top bits
	for ; len(body) >= 4; body = body[1:] {
		s[binary.LittleEndian.Uint32(body)*spread>>(32-sketchBits)]++
	}
	return s
}

// distance estimates how many bytes differ between two bodies. It stops counting at limit.
func (s *sketch) distance(other *sketch, limit int) (total int) {
	for i := 0; i < len(s) && total < limit; i++ {
		total += abs(int(int16(s[i] - other[i]))) // this is right even if a count has wrapped around
	}
	return total
}

// An Index holds a sketch of each request of one tape. It is built at the first miss,
// so that later ones need not unpack the whole tape. The zero value is ready for use.
type Index struct {
	once     sync.Once
	sketches []sketch
	err      error
}

func (x *Index) of(t *tape.Tape) ([]sketch, error) {
	x.once.Do(func() {
		buffers := sync.Pool{New: func() any { return new([]byte) }}
		sketchEntry := func(e *tape.Entry) (sketch, error) {
			buffer := buffers.Get().(*[]byte)
			defer buffers.Put(buffer)
			if size := 2 * e.Weight(); cap(*buffer) < size {
				*buffer = make([]byte, 0, size)
			}
			request, err := e.Request(*buffer)
			return sketchOf(request.Body), err
		}
		x.sketches, x.err = parallel.Collect(parallel.MapSized(parallel.Values(t.Entries), (*tape.Entry).Weight, sketchEntry))
	})
	return x.sketches, x.err
}
