package match

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"github.com/zeebo/xxh3"
)

// A digester boils JSON down to bytes that are equal just when the values are.
// Each object's members shrink to their hashes, which are sorted in their place.
// Sorting the text itself takes four times as long.
type digester struct {
	text    []byte // what is left; it is valid JSON
	out     []byte
	members []hashedMember
	size    int
	// ambiguous marks repeated names and broken escapes, whose meaning depends on the reader.
	ambiguous bool
}

type hashedMember struct {
	name uint64
	hash xxh3.Uint128
}

// appendDigest also returns the length of the JSON's strings, numbers and
// words. It declines text that is not JSON with one meaning.
func appendDigest(to, text []byte) (digest []byte, size int, ok bool) {
	if TooDeep(text) || !gjson.ValidBytes(text) {
		return to, 0, false
	}
	d := digester{text: text, out: to, members: make([]hashedMember, 0, 32)}
	d.value()
	if d.ambiguous {
		return to, 0, false
	}
	return d.out, d.size, true
}

// next skips to the next token, passing the commas and colons of valid JSON.
func (d *digester) next() byte {
	for c := d.text[0]; c <= ' ' || c == ',' || c == ':'; c = d.text[0] {
		d.text = d.text[1:]
	}
	return d.text[0]
}

func (d *digester) value() {
	switch d.next() {
	case '{':
		d.object()
	case '[':
		d.text, d.out = d.text[1:], append(d.out, '[')
		for d.next() != ']' {
			d.value()
		}
		d.text, d.out = d.text[1:], append(d.out, ']')
	case '"':
		d.leaf('"', d.string())
	default:
		d.leaf('#', d.word())
	}
}

func (d *digester) leaf(kind byte, text []byte) {
	d.out = appendField(append(d.out, kind), text)
	d.size += len(text) + 1
}

func (d *digester) object() {
	start, outer := len(d.out), len(d.members)
	for d.text = d.text[1:]; d.next() != '}'; d.out = d.out[:start] {
		name := d.string()
		d.leaf('"', name)
		d.value()
		d.members = append(d.members, hashedMember{xxh3.Hash(name), xxh3.Hash128(d.out[start:])})
	}
	members := d.members[outer:]
	slices.SortFunc(members, func(a, b hashedMember) int { return cmp.Compare(a.name, b.name) })
	d.out = append(d.out, '{')
	for i, m := range members {
		d.ambiguous = d.ambiguous || i > 0 && m.name == members[i-1].name
		hash := m.hash.Bytes()
		d.out = append(append(d.out, ':'), hash[:]...)
	}
	d.text, d.out, d.members = d.text[1:], append(d.out, '}'), d.members[:outer]
}

func (d *digester) string() []byte {
	end := 1 + bytes.IndexByte(d.text[1:], '"')
	text := d.text[1:end]
	if bytes.IndexByte(text, '\\') >= 0 {
		for end = 1; d.text[end] != '"'; end++ {
			if d.text[end] == '\\' {
				end++
			}
		}
		var err error
		text, err = jsontext.AppendUnquote(make([]byte, 0, end), d.text[:end+1])
		d.ambiguous = d.ambiguous || err != nil
	}
	d.text = d.text[end+1:]
	return text
}

// word reads a number, true, false or null. 1.0 is 1, but integers keep their
// digits: as floats, large ones would collapse into one.
func (d *digester) word() []byte {
	end := bytes.IndexAny(d.text, ",]} \t\r\n")
	if end < 0 {
		end = len(d.text)
	}
	word := d.text[:end]
	if d.text = d.text[end:]; word[0] <= '9' && bytes.ContainsAny(word, ".eE") {
		if n, err := strconv.ParseFloat(string(word), 64); err == nil {
			return jsontext.AppendFloat(nil, n, 64)
		}
	}
	return word
}
