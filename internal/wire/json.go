package wire

import (
	"cmp"
	"encoding/json"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// isJSON reports whether s is valid JSON. gjson checks faster than encoding/json,
// but it has no depth limit, so it only gets text too short to overflow the stack.
func isJSON(s string) bool {
	if len(s) > 64<<10 {
		return json.Valid([]byte(s))
	}
	return gjson.Valid(s)
}

// members yields the members of an object, and nothing for any other value.
func members(v gjson.Result) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		if v.IsObject() {
			v.ForEach(func(key, value gjson.Result) bool { return yield(key.Str, value) })
		}
	}
}

// elements yields the elements of an array, and nothing for null. Any other
// value counts as an array of one element, as it does in Google's APIs.
func elements(v gjson.Result) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		if v.IsArray() {
			v.ForEach(func(_, value gjson.Result) bool { return yield(value) })
		} else if v.Type != gjson.Null {
			yield(v)
		}
	}
}

// firstOf returns the value at the first of the paths that is present and not null.
func firstOf(v gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if found := v.Get(path); found.Type != gjson.Null {
			return found
		}
	}
	return gjson.Result{}
}

// tokenCount returns a number of tokens, or nil if v is not one. It accepts a
// string of digits, which is how protobuf may write a number in JSON.
func tokenCount(v gjson.Result) *int {
	isDigits := v.Str != "" && strings.Trim(v.Str, "0123456789") == ""
	if v.Type != gjson.Number && !isDigits {
		return nil
	}
	return new(int(v.Int()))
}

// sum adds up the numbers at the paths. A missing number counts as 0.
func sum(v gjson.Result, paths ...string) (total int) {
	for _, path := range paths {
		total += int(v.Get(path).Int())
	}
	return total
}

// textOf returns the text of a message's content, which may be a string or an
// array of parts. The separator goes between parts.
func textOf(content gjson.Result, separator string) string {
	var texts []string
	for part := range elements(content) {
		if text := textOfPart(part); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, separator)
}

// textOfPart returns the text of a part that is a string or has a "text" member.
func textOfPart(part gjson.Result) string { return cmp.Or(part.Str, part.Get("text").Str) }
