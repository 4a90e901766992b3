package wire

import (
	"bytes"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

const doneMark = "[DONE]"

// An event is one piece of a streamed answer.
type event struct {
	name  string
	data  string
	valid bool // data is JSON
	torn  bool // the body ends inside it
}

// IsLastEvent reports whether line is the data line of an event after which an
// SDK may stop reading: [DONE], message_stop, or response.completed,
// response.incomplete or response.failed. The line may keep its ending.
func IsLastEvent(line []byte) bool {
	data, ok := bytes.CutPrefix(line, []byte("data:"))
	if data = bytes.TrimSpace(data); !ok || string(data) == doneMark {
		return ok
	}
	if !bytes.Contains(data, []byte(`"message_stop"`)) && !bytes.Contains(data, []byte(`"response.`)) {
		return false
	}
	kind := gjson.GetBytes(data, "type").Str
	return kind == "message_stop" || endsResponse(kind)
}

func isEventStream(body string) bool {
	field, _, ok := strings.Cut(body, ":")
	return ok && (field == "" || field == "data" || field == "event" || field == "id" || field == "retry" || field == "error")
}

// serverSentEvents splits a text/event-stream body. Data that is JSON by itself
// is an event at once, since some servers leave out the blank line after it.
func serverSentEvents(body string) iter.Seq[event] {
	return func(yield func(event) bool) {
		if strings.Contains(body, "\r") {
			body = strings.ReplaceAll(strings.ReplaceAll(body, "\r\n", "\n"), "\r", "\n")
		}
		var name string
		var pending, stray []string
		for line := range strings.Lines(body) {
			field, value, _ := strings.Cut(line, ":")
			value = strings.TrimSpace(value)
			switch field {
			case "", "id", "retry":
			case "event":
				name = value
			case "data", "error": // older llama.cpp reports errors in a field of that name
				if field == "error" {
					name = field
				}
				if pending == nil && (value == doneMark || valid(value)) {
					if !yield(event{name: name, data: value, valid: value != doneMark}) {
						return
					}
				} else if value != "" {
					pending = append(pending, value)
				}
			case "\n":
				if data := strings.Join(pending, "\n"); data != "" && !yield(event{name: name, data: data, valid: valid(data)}) {
					return
				}
				name, pending = "", nil
			default:
				stray = append(stray, line)
			}
		}
		// Gemini ends a stream that fails with a bare JSON error, outside any field.
		if data := strings.Join(stray, ""); valid(data) && !yield(event{data: data, valid: true}) {
			return
		}
		if data := strings.Join(pending, "\n"); data != "" {
			ok := valid(data)
			yield(event{name: name, data: data, valid: ok, torn: !ok && name != "error"})
		}
	}
}

// arrayEvents splits a stream sent as one JSON array, as Gemini's is without alt=sse.
func arrayEvents(body string) iter.Seq[event] {
	return func(yield func(event) bool) {
		for element := range elements(gjson.Parse(body)) {
			if !valid(element.Raw) {
				break
			}
			if !yield(event{data: element.Raw, valid: true}) {
				return
			}
		}
		if !valid(body) {
			yield(event{torn: true})
		}
	}
}
