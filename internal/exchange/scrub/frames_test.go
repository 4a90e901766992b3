package scrub

import (
	"bytes"
	"net/http"
	"net/url"
	"testing"

	"github.com/aws/smithy-go/eventstream"
)

func encodeFrames(t *testing.T, payloads ...string) []byte {
	var stream bytes.Buffer
	for _, payload := range payloads {
		message := eventstream.Message{Payload: []byte(payload)}
		message.Headers.Set(":message-type", eventstream.StringValue("event"))
		if err := eventstream.NewEncoder().Encode(&stream, message); err != nil {
			t.Fatal(err)
		}
	}
	return stream.Bytes()
}

func TestBinaryFramesStayValidWithoutTheirSecrets(t *testing.T) {
	const key = "canary-0123456789abcdef"
	s := New(&url.URL{}, http.Header{"Authorization": {"Bearer " + key}}, nil)
	cut := encodeFrames(t, `{"text":"last"}`)[:20]

	stream := encodeFrames(t, `{"text":"`+key+`"}`, `{"text":"is `+key[:9]+`"}`, `{"text":"`+key[9:]+`."}`, `{"text":"fine"}`)
	want := encodeFrames(t, `{"text":"`+Placeholder+`"}`, `{"text":"is `+Placeholder+`"}`, `{"text":"."}`, `{"text":"fine"}`)
	if got := s.Answer(append(stream, cut...)); !bytes.Equal(got, append(want, cut...)) {
		t.Errorf("got %q", got)
	}
}
