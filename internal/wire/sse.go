package wire

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

// serverSentEvents is the framing of a text/event-stream body.
var serverSentEvents = framing{matches: isSSE, events: sseEvents, nextFrame: nextSSELine}

// sseFields are the fields with which a stream may begin. The empty one is a
// comment. "error" is not standard, but older versions of llama.cpp send it.
var sseFields = []string{"", "data", "event", "id", "retry", "error"}

func isSSE(body string) bool {
	field, _, found := strings.Cut(body, ":")
	return found && slices.Contains(sseFields, field)
}

// nextSSELine treats each line as a frame, because some clients act on a data
// line without waiting for the blank line that ends its event.
func nextSSELine(body []byte, searched int) (size int, data []byte) {
	newline := bytes.IndexByte(body[searched:], '\n')
	if newline < 0 {
		return 0, nil
	}
	size = searched + newline + 1
	if data, isData := bytes.CutPrefix(body[:size], []byte("data:")); isData {
		return size, bytes.TrimSpace(data)
	}
	return size, nil
}

// sseEvents splits a body into events. A data line that is valid JSON by itself
// becomes an event at once, because some servers leave out the blank line.
func sseEvents(body string) iter.Seq[event] {
	return func(yield func(event) bool) {
		body = strings.ReplaceAll(strings.ReplaceAll(body, "\r\n", "\n"), "\r", "\n")
		var (
			name       string   // of the current event
			dataLines  []string // of the current event, if its data spans several lines
			otherLines []string // the lines that are not fields
		)
		for line := range strings.Lines(body) {
			field, value, _ := strings.Cut(line, ":")
			value = strings.TrimSpace(value)
			switch field {
			case "", "id", "retry":
			case "event":
				name = value
			case "data", "error":
				if field == "error" {
					name = field
				}
				isWhole := dataLines == nil && (value == doneMark || isJSON(value))
				if isWhole && !yield(event{name: name, data: value, isJSON: value != doneMark}) {
					return
				}
				if !isWhole && value != "" {
					dataLines = append(dataLines, value)
				}
			case "\n": // a blank line ends the event
				if dataLines != nil && !yield(joinLines(name, dataLines)) {
					return
				}
				name, dataLines = "", nil
			default:
				otherLines = append(otherLines, line)
			}
		}
		// When a Gemini stream fails, it ends with a JSON error that is in no field.
		other := strings.Join(otherLines, "")
		if isJSON(other) && !yield(event{data: other, isJSON: true}) {
			return
		}
		if dataLines != nil {
			last := joinLines(name, dataLines)
			last.truncated = !last.isJSON && name != "error" // an error may be plain text
			yield(last)
		}
	}
}

func joinLines(name string, dataLines []string) event {
	data := strings.Join(dataLines, "\n")
	return event{name: name, data: data, isJSON: isJSON(data)}
}
