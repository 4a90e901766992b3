package scrub

import (
	"bytes"

	"github.com/aws/smithy-go/eventstream"
)

// readFrames splits one of AWS's binary event streams, such as Bedrock's. rest
// is what follows the last whole frame, which for any other body is all of it.
func readFrames(b []byte) (frames []eventstream.Message, rest []byte) {
	for len(b) > 0 && b[0] == 0 { // a frame begins with its size, which is under 16 MiB
		reader := bytes.NewReader(b)
		frame, err := eventstream.NewDecoder().Decode(reader, nil)
		if err != nil {
			break
		}
		frames = append(frames, frame)
		b = b[len(b)-reader.Len():]
	}
	return frames, b
}

// withoutSecretsInFrames cleans each frame's payload and writes the frame again,
// since a client refuses a frame whose size or checksum is wrong.
func (s *Scrubber) withoutSecretsInFrames(frames []eventstream.Message) []byte {
	var payloads [][]byte
	for _, frame := range frames {
		payloads = append(payloads, s.Body(frame.Payload))
	}
	// A secret may span frames. JSON has no NUL, so that can mark where they end.
	separator := []byte{0}
	joined := s.withoutSplitSecrets(bytes.Join(payloads, separator))
	if parts := bytes.Split(joined, separator); len(parts) == len(payloads) {
		payloads = parts
	}

	var clean bytes.Buffer
	for i, frame := range frames {
		frame.Payload = payloads[i]
		for j, header := range frame.Headers {
			if text, isText := header.Value.(eventstream.StringValue); isText {
				frame.Headers[j].Value = eventstream.StringValue(s.Text(string(text)))
			}
		}
		// Encoding fails only for a header over 32 KiB, and then leaves that frame out.
		_ = eventstream.NewEncoder().Encode(&clean, frame)
	}
	return clean.Bytes()
}
