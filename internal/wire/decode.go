package wire

import (
	"cmp"
	"encoding/json"
	"iter"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/text/lists"
)

// DecodeTurn reads a response. The bytes decide whether it is a stream, because
// the headers and the request are often wrong about that. For the empty Dialect,
// the Turn is empty unless the status is 400 or above, when it has an Error.
func DecodeTurn(d Dialect, status int, body []byte) Turn {
	dialect := d.descriptor()
	if dialect == nil && status < http.StatusBadRequest {
		return Turn{}
	}
	if status >= http.StatusMultipleChoices {
		err := errorForStatus(status, trimStart(body))
		return Turn{Error: err.message, Rejected: err.rejected}
	}
	dec := dialect.newDecoder()
	err, finished := dialect.read(dec, trimStart(body))
	t := dec.turn()
	// Without the copies, these two strings would keep the whole body in memory.
	t.ID, t.Model = strings.Clone(t.ID), strings.Clone(t.Model)
	if err.message != "" {
		t.Error, t.Rejected = err.message, t.Rejected || err.rejected
	}
	t.Unfinished = !finished && t.Error == ""
	// Some providers report an ordinary stop after a call or a refusal.
	switch {
	case t.Stop == StopEnd && len(t.Calls) > 0:
		t.Stop = StopCalls
	case t.Stop == StopEnd && t.Refusal != "":
		t.Stop = StopRefusal
	}
	t.rejectLostCall()
	return t
}

// Echo returns the model's turn in a response, as the history entries that the
// next request must send back. They keep signatures, reasoning and any fields
// that this package does not know. Echo returns nil if the turn is empty, or
// if the runner does not speak the dialect. d must not be the empty Dialect.
func Echo(d Dialect, body []byte) []json.RawMessage {
	dialect := d.descriptor()
	dec := dialect.newDecoder()
	dialect.read(dec, trimStart(body))
	if echoer, ok := dec.(echoer); ok {
		return echoer.echo()
	}
	return nil
}

// trimStart removes a byte order mark and white space from the start of body.
func trimStart(body []byte) string {
	return strings.TrimLeft(string(body), "\ufeff \t\r\n")
}

// read gives body to dec. It returns the first error in the body, and false if
// the body is a stream that ends too early.
func (d *descriptor) read(dec decoder, body string) (err responseError, finished bool) {
	for _, framing := range d.framings {
		if framing.matches(body) {
			return readEvents(dec, framing.events(body))
		}
	}
	if isJSON(body) {
		doc := gjson.Parse(body)
		err = findError(doc)
		if dec.readWhole(doc) || err.message != "" {
			return err, true
		}
	}
	return responseError{message: "the body is not a model's answer: " + excerpt(body)}, true
}

func readEvents(dec decoder, events iter.Seq[event]) (err responseError, finished bool) {
	for e := range events {
		switch {
		case e.data == doneMark:
			return err, dec.finished(true)
		case e.truncated:
			return err, false
		case err.message == "":
			err = errorInEvent(e)
		}
		if e.isJSON {
			dec.readEvent(gjson.Parse(e.data))
		}
	}
	return err, dec.finished(false)
}

// newCall returns a call. The arguments may be JSON, or a string that holds JSON.
func newCall(id, name string, arguments gjson.Result) Call {
	text := arguments.String()
	if strings.TrimSpace(text) == "" {
		text = "{}"
	}
	return Call{ID: id, Name: name, Arguments: text}
}

// joinReasons joins a provider's code for a refusal and its explanation. Either may be empty.
func joinReasons(code, explanation string) string {
	return strings.Join(lists.NonEmpty(code, explanation), ": ")
}

// stopFor looks up a provider's stop reason in a dialect's table. It returns
// fallback for a reason that is not in the table, and "" for no reason.
func stopFor(reason string, table map[string]Stop, fallback Stop) Stop {
	if reason == "" {
		return ""
	}
	return cmp.Or(table[reason], fallback)
}
