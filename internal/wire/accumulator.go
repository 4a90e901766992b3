package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"
)

// An accumulator builds one JSON value from the fragments in a stream. For
// example, {"text":"He"} and then {"text":"llo"} make {"text":"Hello"}.
//
// It needs no schema, so it keeps fields that this package has never heard of.
// A value that arrives in one piece is kept byte for byte.
type accumulator struct {
	// The value is held in one of four forms. It starts as raw, and changes to
	// a string, an object or an array when a second fragment is merged in.
	raw string

	text []byte // a string, still escaped, since a surrogate pair may span two fragments

	members map[string]*accumulator // an object
	keys    []string                // the object's keys, in order of arrival

	elements []*accumulator // an array
}

// maxMergeDepth keeps the time for merging linear in the size of the stream.
// Below this depth, a new fragment replaces the old value.
const maxMergeDepth = 8

// add merges a fragment into the member named key.
func (a *accumulator) add(key string, fragment gjson.Result) { a.member(key).merge(key, fragment, 0) }

// addAll merges every member of object into a. It ignores other values.
func (a *accumulator) addAll(object gjson.Result) {
	if object.IsObject() {
		a.merge("", object, 0)
	}
}

// set replaces the member named key with the given JSON.
func (a *accumulator) set(key, rawJSON string) { *a.member(key) = accumulator{raw: rawJSON} }

// member returns the member named key, adding it if it is missing. If a is not
// an object, it becomes one.
func (a *accumulator) member(key string) *accumulator {
	if a.members == nil {
		old := gjson.Parse(a.raw)
		*a = accumulator{members: map[string]*accumulator{}}
		for key, value := range members(old) {
			a.set(key, value.Raw)
		}
	}
	if a.members[key] == nil {
		a.keys = append(a.keys, key)
		a.members[key] = new(accumulator)
	}
	return a.members[key]
}

// rawMember returns the JSON of a member that arrived in one piece, such as an
// ID. It returns "" if the member is missing, null, empty or made of fragments.
func (a *accumulator) rawMember(key string) string {
	var value string
	if a.members == nil {
		value = gjson.Get(a.raw, key).Raw
	} else if member := a.members[key]; member != nil {
		value = member.raw
	}
	if value == "null" || value == `""` {
		return ""
	}
	return value
}

func (a *accumulator) isEmpty() bool {
	return a.raw == "" && a.text == nil && a.members == nil && a.elements == nil
}

// merge adds a fragment to a, which is the member named key. Objects are merged,
// arrays are extended and strings are joined. A number or a boolean replaces
// the old value, and null never does.
func (a *accumulator) merge(key string, fragment gjson.Result, depth int) {
	switch {
	case fragment.Type == gjson.Null && (!a.isEmpty() || !fragment.Exists()):
	case a.isEmpty(), a.raw == "null", depth > maxMergeDepth:
		*a = accumulator{raw: fragment.Raw}
	case fragment.IsObject():
		for key, value := range members(fragment) {
			a.member(key).merge(key, value, depth+1)
		}
	case fragment.IsArray():
		a.extend(fragment, depth)
	case fragment.Type != gjson.String:
		*a = accumulator{raw: fragment.Raw}
	case fragment.Str != "":
		a.mergeString(key, fragment.Raw, depth)
	}
}

// streamedText holds the members that a model writes one token at a time.
var streamedText = map[string]bool{
	"content": true, "text": true, "refusal": true, "transcript": true,
	"arguments": true, "partial_json": true, "input": true,
	"thinking": true, "summary": true, "reasoning": true, "reasoning_content": true, "reasoning_text": true,
}

// mergeString adds a string fragment, given as JSON. Streamed text is always
// joined, because "ha" may really follow "ha". In any other member, a fragment
// that equals the value so far is taken for a repeat, as of a tool's name.
func (a *accumulator) mergeString(key, quoted string, depth int) {
	switch {
	case a.elements != nil || a.raw != "" && a.raw[0] == '[':
		a.extend(textPart(quoted), depth)
	case streamedText[key]:
		a.appendString(quoted)
	case a.raw == `""`, key == "id", key == "type":
		*a = accumulator{raw: quoted}
	case a.raw != quoted && string(a.text) != withoutQuotes(quoted):
		a.appendString(quoted)
	}
}

func (a *accumulator) appendString(quoted string) {
	if a.text == nil {
		old := a.raw
		*a = accumulator{text: []byte{}}
		if old != "" && old[0] == '"' {
			a.appendString(old)
		}
	}
	a.text = append(a.text, withoutQuotes(quoted)...)
}

func withoutQuotes(quoted string) string { return quoted[1 : len(quoted)-1] }

// extend appends parts to the array a. Mistral switches its content between a
// string and an array in the middle of a stream, so a string becomes a text part.
func (a *accumulator) extend(parts gjson.Result, depth int) {
	if a.elements == nil {
		old := a.value()
		*a = accumulator{elements: []*accumulator{}}
		if old.Str != "" {
			old = textPart(old.Raw)
		}
		if old.Type == gjson.JSON {
			a.extend(old, depth)
		}
	}
	for part := range elements(parts) {
		if last := len(a.elements) - 1; last >= 0 && a.elements[last].isContinuedBy(part) {
			a.elements[last].merge("", part, depth+1)
		} else {
			a.elements = append(a.elements, &accumulator{raw: part.Raw})
		}
	}
}

func textPart(quoted string) gjson.Result {
	return gjson.Parse(`{"type":"text","text":` + quoted + `}`)
}

// textPartTypes holds the types of the parts whose text may arrive in pieces.
var textPartTypes = map[string]bool{
	"text": true, "output_text": true, "refusal": true,
	"thinking": true, "reasoning.text": true, "reasoning.summary": true, "reasoning_text": true, "summary_text": true,
}

// isContinuedBy reports whether part is more text for the part a. Once a has a
// signature, nothing continues it, because more text would break the signature.
func (a *accumulator) isContinuedBy(part gjson.Result) bool {
	kind := part.Get("type")
	return textPartTypes[kind.Str] &&
		a.rawMember("type") == kind.Raw &&
		a.rawMember("index") == firstOf(part, "index").Raw &&
		a.rawMember("signature") == ""
}

// value returns the value that has been built so far.
func (a *accumulator) value() gjson.Result {
	if a.raw != "" {
		return gjson.Parse(a.raw)
	}
	return gjson.ParseBytes(a.appendJSON(nil))
}

func (a *accumulator) appendJSON(b []byte) []byte {
	switch {
	case a.text != nil:
		return fmt.Appendf(b, `"%s"`, a.text)
	case a.members != nil:
		b = append(b, '{')
		for _, key := range a.keys {
			b = append(gjson.AppendJSONString(b, key), ':')
			b = append(a.members[key].appendJSON(b), ',')
		}
		return append(bytes.TrimSuffix(b, []byte(",")), '}')
	case a.elements != nil:
		b = append(b, '[')
		for _, element := range a.elements {
			b = append(element.appendJSON(b), ',')
		}
		return append(bytes.TrimSuffix(b, []byte(",")), ']')
	}
	return append(b, cmp.Or(a.raw, "null")...)
}

// historyEntry returns the one entry {"role": role, key: parts} for [Echo], or
// nil if there are no parts.
func historyEntry(role, key string, parts []*accumulator) []json.RawMessage {
	if len(parts) == 0 {
		return nil
	}
	entry := accumulator{raw: `{"role":"` + role + `"}`}
	entry.member(key).elements = parts
	return []json.RawMessage{entry.appendJSON(nil)}
}
