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

// A digester parses JSON and writes a digest: bytes that are equal for two texts
// exactly when their values are equal.
//
// To ignore the order of an object's members, it replaces each member with a hash
// and sorts the hashes. Sorting the members' text would take three times as long,
// and this step is the largest cost of recording.
type digester struct {
	text    []byte         // the input that has not been read yet
	out     []byte         // the digest so far
	members []hashedMember // a stack of the members of the objects that are still open
	size    int            // the total length of the strings and literals so far
}

type hashedMember struct {
	name uint64       // the hash of the name, for sorting
	hash xxh3.Uint128 // the hash of the name and the value
}

// appendDigest appends the digest of a JSON text, and returns the total length of
// its strings and literals. It returns false if the text is not JSON, nests too
// deeply, or is ambiguous, as when an object repeats a name.
func appendDigest(to, text []byte) (digest []byte, size int, ok bool) {
	d := digester{text: text, out: to, members: make([]hashedMember, 0, 32)}
	if !d.value(MaxDepth) || len(bytes.TrimLeft(d.text, space)) > 0 {
		return to, 0, false
	}
	return d.out, d.size, true
}

const space = " \t\r\n"

// accept consumes c and returns true if c is the next byte after any white space.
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

// value reads one JSON value that may nest depth more levels. Like the other
// methods, it returns false if the input is not valid.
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
	literal, ok := d.literal()
	d.leaf('#', literal)
	return ok
}

// leaf writes a string or a literal. kind keeps the string "1" apart from the number 1.
func (d *digester) leaf(kind byte, text []byte) {
	d.out = appendField(append(d.out, kind), text)
	d.size += len(text) + 1
}

func (d *digester) array(depth int) bool {
	d.out = append(d.out, '[')
	for first := true; !d.accept(']'); first = false {
		separated := first || d.accept(',')
		if !separated || !d.value(depth) {
			return false
		}
	}
	d.out = append(d.out, ']')
	return true
}

func (d *digester) object(depth int) bool {
	start, outerCount := len(d.out), len(d.members)
	for first := true; !d.accept('}'); first = false {
		separated := first || d.accept(',')
		if !separated || !d.accept('"') {
			return false
		}
		name, ok := d.string()
		d.leaf('"', name)
		if !ok || !d.accept(':') || !d.value(depth) {
			return false
		}
		// Replace the member's bytes with their hash.
		d.members = append(d.members, hashedMember{xxh3.Hash(name), xxh3.Hash128(d.out[start:])})
		d.out = d.out[:start]
	}
	members := d.members[outerCount:]
	slices.SortFunc(members, func(a, b hashedMember) int { return cmp.Compare(a.name, b.name) })
	d.out = append(d.out, '{')
	for i, m := range members {
		if i > 0 && m.name == members[i-1].name {
			return false
		}
		d.out = binary.LittleEndian.AppendUint64(append(d.out, ':'), m.hash.Hi)
		d.out = binary.LittleEndian.AppendUint64(d.out, m.hash.Lo)
	}
	d.out, d.members = append(d.out, '}'), d.members[:outerCount]
	return true
}

// string reads the rest of a string whose opening quote has been consumed, and
// returns it with its escapes decoded.
func (d *digester) string() (text []byte, ok bool) {
	end, escaped := plainLength(d.text), false
	for end+2 < len(d.text) && d.text[end] == '\\' {
		escaped = true
		end += 2 + plainLength(d.text[end+2:])
	}
	if end == len(d.text) || d.text[end] != '"' {
		return nil, false
	}
	text, withClosingQuote := d.text[:end], d.text[:end+1]
	d.text = d.text[end+1:]
	if !escaped {
		return text, true
	}
	text, err := jsontext.AppendUnquote(make([]byte, 0, end), append([]byte{'"'}, withClosingQuote...))
	return text, err == nil
}

// plainLength counts the bytes before the first quote, backslash or control
// character. For speed, it tests eight bytes at a time.
func plainLength(text []byte) (n int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; n+8 <= len(text); n += 8 {
		w := binary.LittleEndian.Uint64(text[n:])
		// A byte that goes below zero wraps around, which sets its high bit. So
		// subtracting a space from every byte marks the first control character.
		controls := w - ' '*ones
		// XOR turns the wanted character into zero, and subtracting one then marks it.
		quotes := (w ^ '"'*ones) - ones
		backslashes := (w ^ '\\'*ones) - ones
		// Bytes whose high bit was already set are not ASCII, and are left out.
		if found := (controls | quotes | backslashes) &^ w & highs; found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	for n < len(text) && text[n] >= ' ' && text[n] != '"' && text[n] != '\\' {
		n++
	}
	return n
}

// literal reads a number, true, false or null. It rewrites floats so that 1.0 equals
// 1. Integers keep their digits, since two large ones can round to the same float.
func (d *digester) literal() (literal []byte, ok bool) {
	end := bytes.IndexAny(d.text, `,]}"[{`+space)
	if end < 0 {
		end = len(d.text)
	}
	literal, d.text = d.text[:end], d.text[end:]
	if !json.Valid(literal) {
		return nil, false
	}
	isNumber := literal[0] <= '9'
	if isNumber && bytes.ContainsAny(literal, ".eE") {
		if n, err := strconv.ParseFloat(string(literal), 64); err == nil {
			return jsontext.AppendFloat(nil, n, 64), true
		}
	}
	return literal, true
}
