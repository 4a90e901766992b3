package wire

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"

	"github.com/aws/smithy-go/eventstream"
	"github.com/tidwall/gjson"
)

// awsFrames is the framing of AWS's binary event streams. Each frame begins with
// its size in four bytes. AWS keeps a frame under 16 MiB, so the first byte is 0.
var awsFrames = framing{
	matches:   func(body string) bool { return body != "" && body[0] == 0 },
	events:    awsEvents,
	nextFrame: nextAWSFrame,
}

// minAWSFrame is the size of a frame with no headers and no payload.
const minAWSFrame = 16

// awsFrameSize returns the size of the frame that begins body, or 0 if the frame is incomplete.
func awsFrameSize(body []byte) int {
	if len(body) < minAWSFrame {
		return 0
	}
	size := max(int64(binary.BigEndian.Uint32(body)), minAWSFrame)
	if size > int64(len(body)) {
		return 0
	}
	return int(size)
}

func nextAWSFrame(body []byte, _ int) (size int, data []byte) {
	size = awsFrameSize(body)
	if size == 0 {
		return 0, nil
	}
	return size, []byte(awsEvent(body[:size]).data)
}

func awsEvents(body string) iter.Seq[event] {
	return func(yield func(event) bool) {
		for rest := []byte(body); len(rest) > 0; {
			size := awsFrameSize(rest)
			if size == 0 {
				yield(event{truncated: true})
				return
			}
			if !yield(awsEvent(rest[:size])) {
				return
			}
			rest = rest[size:]
		}
	}
}

// awsEvent reads one frame. An event's type is in a header, so it is put into the
// data as AWS's SDKs do it: {"messageStop": PAYLOAD}.
func awsEvent(frame []byte) event {
	message, err := eventstream.NewDecoder().Decode(bytes.NewReader(frame), nil)
	if err != nil {
		return awsError("", "a frame of the stream is damaged: "+err.Error())
	}
	header := func(name string) string {
		value, _ := message.Headers.Get(name).(eventstream.StringValue)
		return string(value)
	}
	switch header(":message-type") {
	case "exception":
		return awsError(header(":exception-type"), firstOf(gjson.ParseBytes(message.Payload), "message", "Message").Str)
	case "error":
		return awsError(header(":error-code"), header(":error-message"))
	}
	data := fmt.Sprintf("{%s:%s}", jsonString(header(":event-type")), message.Payload)
	return event{data: data, isJSON: isJSON(data)}
}

func awsError(code, message string) event {
	data := fmt.Sprintf(`{"error":{"code":%s,"message":%s}}`, jsonString(code), jsonString(message))
	return event{name: "error", data: data, isJSON: true}
}

func jsonString(text string) []byte { return gjson.AppendJSONString(nil, text) }
