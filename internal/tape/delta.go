package tape

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tooltape/tooltape/internal/text/overlap"
)

// A delta is a request packed against the turn before it, which is its base. Each
// turn of a conversation repeats the one before, with new messages in the middle.
type delta struct {
	// head and tail count the bytes at each end that are the base's.
	head, tail int
	// middle counts the bytes between them, and frame holds those, compressed.
	middle int
	frame  []byte
}

// deltaOf compares a message with its base. It leaves the frame to the caller.
func deltaOf(message, base []byte) delta {
	head := overlap.Prefix(message, base)
	tail := overlap.Suffix(message[head:], base[head:])
	return delta{head: head, tail: tail, middle: len(message) - head - tail}
}

func (d delta) size() int { return d.head + d.middle + d.tail }

// appendSizes writes the part of the delta that comes before its frame.
func (d delta) appendSizes(to []byte) []byte {
	to = append(to, deltaForm)
	for _, size := range []int{d.head, d.middle, d.tail} {
		to = binary.AppendUvarint(to, uint64(size))
	}
	return to
}

func parseDelta(packed []byte) (d delta, ok bool) {
	rest, ok := bytes.CutPrefix(packed, []byte{deltaForm})
	for _, size := range []*int{&d.head, &d.middle, &d.tail} {
		if ok {
			*size, rest, ok = cutNumber(rest)
		}
	}
	d.frame = rest
	return d, ok && d.size() <= maxMessage
}

// A gap is a part of the message being unpacked that is still to be filled, from
// an offset in an earlier turn. A negative offset counts back from that turn's end.
type gap struct {
	bytes  []byte
	offset int
}

// An unpackedTurn is the whole message of the request at an extent.
type unpackedTurn struct {
	extent
	message []byte
}

// longWalk is how many turns make it worth keeping a message as the codec's shortcut.
const longWalk = 8

// unpackDelta walks back through the turns, and copies from each the bytes that it
// added. So every byte is copied once, however long the conversation is.
func (c *Codec) unpackDelta(x extent, packed []byte, base *Entry, buffer []byte) ([]byte, error) {
	d, ok := parseDelta(packed)
	if !ok {
		return nil, errDamaged
	}
	message := slices.Grow(buffer[:0], d.size())[:d.size()]
	gaps := []gap{{bytes: message}}
	var middle, packedBase []byte
	shortcut := c.shortcut.Load()
	for walked := 1; ; walked++ {
		var err error
		middle, err = c.decompress(d.frame, middle)
		if err != nil || len(middle) != d.middle {
			return nil, errDamaged
		}
		if gaps, ok = d.fill(gaps, middle); !ok {
			return nil, errDamaged
		}
		var whole []byte // the base's message, once the walk ends
		switch {
		case len(gaps) == 0:
		case base == nil:
			return nil, errDamaged
		case shortcut != nil && shortcut.extent == base.request:
			whole = shortcut.message
		default:
			if packedBase, err = c.spool.get(base.request, packedBase); err != nil {
				return nil, err
			}
			if d, ok = parseDelta(packedBase); ok {
				base = base.Base
				continue
			}
			whole, err = c.decompress(packedBase, middle)
		}
		if _, ok := (delta{middle: len(whole)}).fill(gaps, whole); err != nil || !ok {
			return nil, errDamaged
		}
		if walked >= longWalk {
			c.shortcut.Store(&unpackedTurn{x, bytes.Clone(message)})
		}
		return message, nil
	}
}

// fill copies into the gaps what the delta's middle holds of them. It returns the
// gaps that are left, with offsets in the delta's base.
func (d delta) fill(gaps []gap, middle []byte) (left []gap, ok bool) {
	for _, g := range gaps {
		rest, offset := g.bytes, g.offset
		if offset < 0 {
			offset += d.size()
		}
		if offset < 0 || offset+len(rest) > d.size() {
			return nil, false
		}
		if inHead := min(d.head-offset, len(rest)); inHead > 0 {
			left = append(left, gap{rest[:inHead], offset})
			rest, offset = rest[inHead:], offset+inHead
		}
		if len(rest) > 0 && offset < d.head+d.middle {
			copied := copy(rest, middle[offset-d.head:])
			rest, offset = rest[copied:], offset+copied
		}
		if len(rest) > 0 {
			left = append(left, gap{rest, offset - d.size()})
		}
	}
	return left, true
}

// A turnFinder finds the turn that a request continues, even if conversations are
// interleaved. It hashes ever longer beginnings of each request, and remembers the
// latest request that had each hash. Its size is fixed, so it forgets old requests.
type turnFinder struct {
	latest [1 << 15]turn
}

// A turn is a request that a later one may continue.
type turn struct {
	hash  uint64 // of one beginning of the request
	index int32
	size  int32
	depth int32 // how many turns are read to unpack this one
}

// baseOf returns the index of the earlier request to pack message against, or
// noBase. It remembers message under index.
func (f *turnFinder) baseOf(message []byte, index int) int {
	var hashes []uint64
	var hash uint64
	var best turn
	for start, end := 0, 512; end <= len(message); start, end = end, end+end/8 {
		hash = xxh3.HashSeed(message[start:end], hash)
		hashes = append(hashes, hash)
		sharesMuch := end >= len(message)/4
		if known := *f.slot(hash); known.hash == hash && sharesMuch {
			best = known
		}
	}
	grew := 0 < best.size && int(best.size) < len(message)
	// Reading a turn takes about as long as unpacking 2 KiB, so this keeps the time
	// to unpack a request in proportion to its size.
	tooDeep := int(best.depth) > 16+len(message)/(2<<10)
	base, depth := noBase, int32(1)
	if grew && !tooDeep {
		base, depth = int(best.index), best.depth+1
	}
	for _, hash := range hashes {
		*f.slot(hash) = turn{hash: hash, index: int32(index), size: int32(len(message)), depth: depth}
	}
	return base
}

func (f *turnFinder) slot(hash uint64) *turn { return &f.latest[hash%uint64(len(f.latest))] }
