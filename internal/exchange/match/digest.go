package match

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"math/bits"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zeebo/xxh3"
)

// A digester boils JSON down to bytes that are equal just when the values are.
// Each object's members shrink to their hashes, which are sorted in their place.
// Sorting the text itself takes three times as long, and this is the largest
// cost of recording.
type digester struct {
	text    []byte // what is left
	out     []byte
	members []hashedMember
	size    int
}

type hashedMember struct {
	name uint64
	hash xxh3.Uint128
}

// appendDigest also returns the length of the JSON's strings, numbers and
// words. It declines text that is not JSON, that nests too deeply, or whose
// meaning depends on the reader, as with a repeated name.
func appendDigest(to, text []byte) (digest []byte, size int, ok bool) {
	d := digester{text: text, out: to, members: make([]hashedMember, 0, 32)}
	if !d.value(MaxDepth) || len(bytes.TrimLeft(d.text, space)) > 0 {
		return to, 0, false
	}
	return d.out, d.size, true
}

const space = " \t\r\n"

// accept passes c if that is the next token.
func (d *digester) accept(c byte) bool {
	if len(d.text) > 0 && d.text[0] <= ' ' {
		d.text = bytes.TrimLeft(d.text, space)
	}
	if len(d.text) == 0 || d.text[0] != c {
		return false
	}
	d.text = d.text[1:]
	return true
}

func (d *digester) value(depth int) bool {
	switch {
	case d.accept('"'):
		text, ok := d.string()
		d.leaf('"', text)
		return ok
	case d.accept('{'):
		return depth > 0 && d.object(depth-1)
	case d.accept('['):
		return depth > 0 && d.array(depth-1)
	}
	word, ok := d.word()
	d.leaf('#', word)
	return ok
}

func (d *digester) leaf(kind byte, text []byte) {
	d.out = appendField(append(d.out, kind), text)
	d.size += len(text) + 1
}

func (d *digester) array(depth int) bool {
	d.out = append(d.out, '[')
	for first := true; !d.accept(']'); first = false {
		if !first && !d.accept(',') || !d.value(depth) {
			return false
		}
	}
	d.out = append(d.out, ']')
	return true
}

func (d *digester) object(depth int) bool {
	start, outer := len(d.out), len(d.members)
	for ; !d.accept('}'); d.out = d.out[:start] {
		if len(d.members) > outer && !d.accept(',') || !d.accept('"') {
			return false
		}
		name, ok := d.string()
		if d.leaf('"', name); !ok || !d.accept(':') || !d.value(depth) {
			return false
		}
		d.members = append(d.members, hashedMember{xxh3.Hash(name), xxh3.Hash128(d.out[start:])})
	}
	members := d.members[outer:]
	slices.SortFunc(members, func(a, b hashedMember) int { return cmp.Compare(a.name, b.name) })
	d.out = append(d.out, '{')
	for i, m := range members {
		if i > 0 && m.name == members[i-1].name {
			return false
		}
		d.out = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(append(d.out, ':'), m.hash.Hi), m.hash.Lo)
	}
	d.out, d.members = append(d.out, '}'), d.members[:outer]
	return true
}

// string reads on from an opening quote.
func (d *digester) string() (text []byte, ok bool) {
	end, escaped := plainLength(d.text), false
	for ; end+2 < len(d.text) && d.text[end] == '\\'; escaped = true {
		end += 2 + plainLength(d.text[end+2:])
	}
	if end == len(d.text) || d.text[end] != '"' {
		return nil, false
	}
	text, quoted := d.text[:end], d.text[:end+1]
	if d.text = d.text[end+1:]; !escaped {
		return text, true
	}
	text, err := jsontext.AppendUnquote(make([]byte, 0, end), append([]byte{'"'}, quoted...))
	return text, err == nil
}

// plainLength counts the bytes before the first quote, backslash or control
// character, eight at a time.
func plainLength(text []byte) (n int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; n+8 <= len(text); n += 8 {
		w := binary.LittleEndian.Uint64(text[n:])
		// Subtracting sets the high bit of the lowest byte that is too small for it.
		if found := ((w - ' '*ones) | ((w ^ '"'*ones) - ones) | ((w ^ '\\'*ones) - ones)) &^ w & highs; found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	for n < len(text) && text[n] >= ' ' && text[n] != '"' && text[n] != '\\' {
		n++
	}
	return n
}

// word reads a number, true, false or null. 1.0 is 1, but integers keep their
// digits: as floats, large ones would collapse into one.
func (d *digester) word() (word []byte, ok bool) {
	end := bytes.IndexAny(d.text, `,]}"[{`+space)
	if end < 0 {
		end = len(d.text)
	}
	if word, d.text = d.text[:end], d.text[end:]; !json.Valid(word) {
		return nil, false
	}
	if word[0] <= '9' && bytes.ContainsAny(word, ".eE") {
		if n, err := strconv.ParseFloat(string(word), 64); err == nil {
			return jsontext.AppendFloat(nil, n, 64), true
		}
	}
	return word, true
}
