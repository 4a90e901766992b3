package rpc

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
)

// Line returns m as the stdio transport sends it.
func (m Message) Line() []byte {
	// In valid JSON, a line break can only be white space.
	line := bytes.ReplaceAll(m.Raw, []byte("\n"), []byte(" "))
	return append(bytes.ReplaceAll(line, []byte("\r"), []byte(" ")), '\n')
}

// Event returns m as a server-sent event.
func (m Message) Event() []byte {
	return slices.Concat([]byte("event: message\ndata: "), m.Line(), []byte("\n"))
}

// ErrTooLong means that a line is longer than the limit.
var ErrTooLong = errors.New("the message is too long")

// ReadLine reads one line of at most limit bytes. The last line needs no line break.
func ReadLine(r *bufio.Reader, limit int64) (line []byte, err error) {
	for {
		piece, err := r.ReadSlice('\n')
		line = append(line, piece...)
		switch {
		case int64(len(line)) > limit:
			return nil, ErrTooLong
		case err == io.EOF && len(line) > 0:
			return line, nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return line, err
		}
	}
}

// Events finds the messages in the server-sent events that are written to it.
type Events struct {
	// Found is called with each message as soon as it is complete.
	Found func(Message)

	line []byte // the line that has not ended yet
	data []byte // the current event's data, if it spans several lines
}

// Write takes the next piece of the stream. It never fails.
func (e *Events) Write(piece []byte) (int, error) {
	for part := range bytes.Lines(piece) {
		e.line = append(e.line, part...)
		if part[len(part)-1] == '\n' {
			e.endLine(bytes.TrimSpace(e.line))
			e.line = nil
		}
	}
	return len(piece), nil
}

func (e *Events) endLine(line []byte) {
	value, isData := bytes.CutPrefix(line, []byte("data:"))
	// Some clients act on a data line without waiting for the blank line after it.
	mayBeWhole := len(line) == 0 || isData && e.data == nil
	if isData {
		e.data = append(append(e.data, value...), '\n')
	}
	if !mayBeWhole {
		return
	}
	m, ok := Parse(e.data)
	if ok || len(line) == 0 {
		e.data = nil
	}
	if ok {
		e.Found(m)
	}
}

// Messages returns the messages in a whole HTTP body, which is either one message
// or a stream of events.
func Messages(body []byte) (messages []Message) {
	if m, ok := Parse(body); ok {
		return []Message{m}
	}
	events := Events{Found: func(m Message) { messages = append(messages, m) }}
	_, _ = events.Write(body)
	_, _ = events.Write([]byte("\n\n")) // the last event may lack its blank line
	return messages
}

// AnswerIn returns the result or error in a whole HTTP body.
func AnswerIn(body []byte) (Message, bool) {
	messages := Messages(body)
	if i := slices.IndexFunc(messages, Message.IsAnswer); i >= 0 {
		return messages[i], true
	}
	return Message{}, false
}
