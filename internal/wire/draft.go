package wire

import (
	"encoding/json"

	"github.com/tidwall/gjson"
)

// A draft is a JSON value put together from a stream's fragments. It needs no
// schema, so fields that a provider adds tomorrow survive. A value that arrives
// in one piece is kept byte for byte.
type draft struct {
	// A draft has one of these forms. It leaves the first when more arrives.
	raw      string
	text     []byte // still escaped, so a surrogate pair may span two fragments
	keys     []string
	members  map[string]*draft
	elements []*draft
}

// maxMergeDepth keeps merging linear. Deeper values replace each other.
const maxMergeDepth = 8

// add merges v into the member named key. Strings are joined, objects merged
// and arrays extended; anything else replaces what was there, except null.
func (d *draft) add(key string, v gjson.Result) { d.member(key).merge(key, v, 0) }

// addAll merges every member of v.
func (d *draft) addAll(v gjson.Result) {
	if v.IsObject() {
		d.merge("", v, 0)
	}
}

// set replaces the member named key.
func (d *draft) set(key, value string) { *d.member(key) = draft{raw: value} }

// member returns the member named key, making d an object if it is not one.
func (d *draft) member(key string) *draft {
	if d.members == nil {
		was := gjson.Parse(d.raw)
		*d = draft{members: map[string]*draft{}}
		for key, value := range members(was) {
			d.set(key, value.Raw)
		}
	}
	m := d.members[key]
	if m == nil {
		m = new(draft)
		d.keys, d.members[key] = append(d.keys, key), m
	}
	return m
}

// label returns the JSON of a member that came in one piece, such as an id, or
// "" if it says nothing. It does not change d.
func (d *draft) label(key string) string {
	var value string
	if d.members == nil {
		value = gjson.Get(d.raw, key).Raw
	} else if m := d.members[key]; m != nil {
		value = m.raw
	}
	if value == "null" || value == `""` {
		return ""
	}
	return value
}

func (d *draft) empty() bool {
	return d.raw == "" && d.text == nil && d.members == nil && d.elements == nil
}

func (d *draft) merge(key string, v gjson.Result, depth int) {
	switch {
	case v.Type == gjson.Null && (!d.empty() || !v.Exists()):
	case d.empty(), d.raw == "null", depth > maxMergeDepth:
		*d = draft{raw: v.Raw}
	case v.IsObject():
		for key, value := range members(v) {
			d.member(key).merge(key, value, depth+1)
		}
	case v.IsArray():
		d.extend(v, depth)
	case v.Type != gjson.String:
		*d = draft{raw: v.Raw}
	case v.Str == "":
	case d.elements != nil || d.raw != "" && d.raw[0] == '[':
		d.extend(gjson.Parse(textPart(v.Raw)), depth)
	case isProse(key):
		d.join(v.Raw)
	case d.raw == `""`, key == "id", key == "type":
		*d = draft{raw: v.Raw}
	case d.raw != v.Raw && string(d.text) != v.Raw[1:len(v.Raw)-1]: // otherwise a label, sent again
		d.join(v.Raw)
	}
}

// isProse reports whether a field is written a token at a time, so that a
// fragment may well equal the one before it.
func isProse(key string) bool {
	switch key {
	case "content", "text", "refusal", "arguments", "partial_json", "input", "transcript",
		"thinking", "summary", "reasoning", "reasoning_content", "reasoning_text":
		return true
	}
	return false
}

func (d *draft) join(quoted string) {
	if d.text == nil {
		was := d.raw
		*d = draft{text: []byte{}}
		if was != "" && was[0] == '"' {
			d.join(was)
		}
	}
	d.text = append(d.text, quoted[1:len(quoted)-1]...)
}

// extend appends parts. Mistral's content changes between a string and an array
// in mid-stream, so a string counts as a text part.
func (d *draft) extend(parts gjson.Result, depth int) {
	if d.elements == nil {
		was := d.value()
		*d = draft{elements: []*draft{}}
		if was.Str != "" {
			was = gjson.Parse(textPart(was.Raw))
		}
		if was.Type == gjson.JSON {
			d.extend(was, depth)
		}
	}
	for part := range elements(parts) {
		if n := len(d.elements); n > 0 && d.elements[n-1].goesOnIn(part) {
			d.elements[n-1].merge("", part, depth+1)
		} else {
			d.elements = append(d.elements, &draft{raw: part.Raw})
		}
	}
}

func textPart(quoted string) string { return `{"type":"text","text":` + quoted + `}` }

// goesOnIn reports whether part continues the text of d.
func (d *draft) goesOnIn(part gjson.Result) bool {
	switch kind := part.Get("type"); kind.Str {
	case "text", "thinking", "reasoning.text", "reasoning.summary", "output_text", "refusal", "reasoning_text", "summary_text":
		// A signature closes the text that it signs.
		return d.label("type") == kind.Raw && d.label("index") == first(part, "index").Raw && d.label("signature") == ""
	}
	return false
}

func (d *draft) json() json.RawMessage { return d.appendTo(nil) }

func (d *draft) value() gjson.Result {
	if d.raw != "" {
		return gjson.Parse(d.raw)
	}
	return gjson.ParseBytes(d.json())
}

func (d *draft) appendTo(b []byte) []byte {
	switch {
	case d.text != nil:
		return append(append(append(b, '"'), d.text...), '"')
	case d.members != nil:
		b = append(b, '{')
		for i, key := range d.keys {
			if i > 0 {
				b = append(b, ',')
			}
			b = d.members[key].appendTo(append(gjson.AppendJSONString(b, key), ':'))
		}
		return append(b, '}')
	case d.elements != nil:
		b = append(b, '[')
		for i, element := range d.elements {
			if i > 0 {
				b = append(b, ',')
			}
			b = element.appendTo(b)
		}
		return append(b, ']')
	case d.raw == "":
		return append(b, "null"...)
	}
	return append(b, d.raw...)
}
