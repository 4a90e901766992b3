package tape

import (
	"bytes"
	"regexp"

	"github.com/klauspost/compress/zstd"
)

// A recording's requests repeat the same tools and prompts. A zstd dictionary made
// from the first few makes the rest several times smaller.
//
// The dictionary ends with one sample response. Responses are compressed against
// that end alone, because a short dictionary is much quicker to load. zstd counts
// positions back from the dictionary's end, so one decoder can read both kinds.
const (
	sampledRequests = 16
	largestSample   = 32 << 10
	answerSample    = 8 << 10
	dictionaryID    = 1
)

// newDictionary samples the first entries, and returns a compressed dictionary. It
// returns nil if there are too few entries for a dictionary to pay.
func newDictionary(entries []*Entry) ([]byte, error) {
	if len(entries) < sampledRequests {
		return nil, nil
	}
	var samples [][]byte
	var message []byte
	var err error
	for _, e := range entries[:sampledRequests] {
		if message, err = e.requestMessage(message); err != nil {
			return nil, err
		}
		samples = append(samples, bytes.Clone(message[:min(len(message), largestSample)]))
	}
	if message, err = entries[sampledRequests-1].responseMessage(message); err != nil {
		return nil, err
	}
	text := append(distinctParts(samples), message[:min(len(message), answerSample)]...)
	return newEncoder(zstd.SpeedDefault).EncodeAll(text, nil), nil
}

var betweenObjects = regexp.MustCompile(`},\s*{`)

// distinctParts joins the samples, but includes a repeated tool or message only
// once. The dictionary has to be small, as the encoder copies it for every request.
func distinctParts(samples [][]byte) (dictionary []byte) {
	seen := map[string]bool{}
	for _, sample := range samples {
		for len(sample) > 0 {
			end := len(sample)
			if at := betweenObjects.FindIndex(sample); at != nil {
				end = at[1]
			}
			if part := string(sample[:end]); !seen[part] {
				seen[part], dictionary = true, append(dictionary, part...)
			}
			sample = sample[end:]
		}
	}
	return dictionary
}

// newEncoders returns the encoders that use a compressed dictionary, which may be nil.
func newEncoders(dictionary []byte) (requests, responses *zstd.Encoder, err error) {
	if dictionary == nil {
		encoder := newEncoder(zstd.SpeedFastest)
		return encoder, encoder, nil
	}
	text, err := plainDecoder().DecodeAll(dictionary, nil)
	if err != nil {
		return nil, nil, errDamaged
	}
	end := text[max(len(text)-answerSample, 0):]
	requests = newEncoder(zstd.SpeedDefault, zstd.WithEncoderDictRaw(dictionaryID, text))
	responses = newEncoder(zstd.SpeedFastest, zstd.WithEncoderDictRaw(dictionaryID, end))
	return requests, responses, nil
}

func newEncoder(level zstd.EncoderLevel, options ...zstd.EOption) *zstd.Encoder {
	options = append(options, zstd.WithEncoderLevel(level), zstd.WithWindowSize(512<<10), zstd.WithLowerEncoderMem(true))
	encoder, _ := zstd.NewWriter(nil, options...) // it cannot fail with these options
	return encoder
}
