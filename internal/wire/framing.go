package wire

import (
	"bytes"
	"iter"

	"github.com/tidwall/gjson"
)

// A framing is a way of splitting a streamed body into events.
type framing struct {
	// matches reports whether a complete body uses this framing.
	matches func(body string) bool
	// events splits a complete body.
	events func(body string) iter.Seq[event]
	// nextFrame reads the first frame of a body that is still arriving. It
	// returns the frame's size, which is 0 if the frame is incomplete, and its
	// event data, if it has any. An earlier call found no complete frame in
	// body[:searched]. Only a dialect's first framing needs this function.
	nextFrame func(body []byte, searched int) (size int, data []byte)
}

// An event is one piece of a streamed answer.
type event struct {
	name      string
	data      string
	isJSON    bool // data is valid JSON
	truncated bool // the body ends in the middle of this event
}

// doneMark is the data of the event that ends a stream in OpenAI's style.
// Gateways add it to streams in the other dialects too.
const doneMark = "[DONE]"

// sseOrArray lists the framings of a dialect that streams server-sent events.
// Some servers send the same events as the elements of one JSON array.
var sseOrArray = []*framing{&serverSentEvents, &jsonArray}

// jsonArray is how Gemini streams when the URL does not have alt=sse.
var jsonArray = framing{
	matches: func(body string) bool { return body != "" && body[0] == '[' },
	events:  arrayEvents,
}

func arrayEvents(body string) iter.Seq[event] {
	return func(yield func(event) bool) {
		for element := range elements(gjson.Parse(body)) {
			if !isJSON(element.Raw) {
				break
			}
			if !yield(event{data: element.Raw, isJSON: true}) {
				return
			}
		}
		if !isJSON(body) {
			yield(event{truncated: true})
		}
	}
}

// IsStream reports whether a response's body is a stream in the dialect's usual framing.
func IsStream(d Dialect, body []byte) bool {
	return d != "" && d.descriptor().framings[0].matches(trimStart(body))
}

// An EndFinder watches a response as it arrives, for the point at which a client
// may stop reading. The proxy saves the exchange before it passes that point.
type EndFinder struct {
	dialect  *descriptor // nil if the request is not a model call
	next     int         // where the next frame starts
	searched int         // how many bytes after that hold no complete frame
	isStream bool        // an event has arrived
}

// NewEndFinder returns an EndFinder for one response. For the empty Dialect,
// it never finds an end.
func NewEndFinder(d Dialect) EndFinder { return EndFinder{dialect: d.descriptor()} }

// SawLastEvent reports whether the bytes added since the last call complete the
// stream's last event. body is everything that has arrived so far.
func (f *EndFinder) SawLastEvent(body []byte) bool {
	for f.dialect != nil {
		size, data := f.dialect.framings[0].nextFrame(body[f.next:], f.searched)
		if size == 0 {
			f.searched = len(body) - f.next
			break
		}
		f.next, f.searched = f.next+size, 0
		f.isStream = f.isStream || len(data) > 0
		if string(data) == doneMark || f.dialect.isLastEvent != nil && f.dialect.isLastEvent(data) {
			return true
		}
	}
	return false
}

// MayBeWhole reports whether body could be all of an answer that is not
// streamed. A client's JSON decoder may stop at any closing brace.
func (f *EndFinder) MayBeWhole(body []byte) bool {
	text := bytes.TrimSpace(body)
	inBraces := len(text) > 0 && text[0] == '{' && text[len(text)-1] == '}'
	return f.dialect != nil && !f.isStream && inBraces
}
