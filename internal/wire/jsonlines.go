package wire

import (
	"bytes"
	"iter"
	"strings"
)

// jsonLines is the framing of a stream that has one JSON object on each line.
var jsonLines = framing{matches: isJSONLines, events: lineEvents, nextFrame: nextJSONLine}

func isJSONLines(body string) bool {
	first, _, hasNewline := strings.Cut(body, "\n")
	return hasNewline && strings.HasPrefix(first, "{") && isJSON(first)
}

func nextJSONLine(body []byte, searched int) (size int, data []byte) {
	newline := bytes.IndexByte(body[searched:], '\n')
	if newline < 0 {
		return 0, nil
	}
	size = searched + newline + 1
	line := bytes.TrimSpace(body[:size])
	if !isJSON(string(line)) { // one line of an indented answer, which is not a stream
		return size, nil
	}
	return size, line
}

func lineEvents(body string) iter.Seq[event] {
	return func(yield func(event) bool) {
		for line := range strings.Lines(body) {
			e := event{data: strings.TrimSpace(line)}
			if e.data == "" {
				continue
			}
			e.isJSON = isJSON(e.data)
			e.truncated = !e.isJSON && !strings.HasSuffix(line, "\n")
			if !yield(e) {
				return
			}
		}
	}
}
