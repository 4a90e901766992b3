package wire

import (
	"bytes"
	"slices"
)

// A PromptReader decodes requests as [DecodePrompt] does. Each turn of a conversation
// repeats the one before, so it remembers the latest requests, and decodes only the
// messages that a turn adds. The zero value is ready for use.
//
// Prompts share their earlier messages, so callers must not change those.
type PromptReader struct {
	recent []checkpoint // oldest first
}

// A reader remembers at most this many requests, and this many bytes besides the latest.
const (
	maxCheckpoints     = 16
	maxCheckpointBytes = 8 << 20
)

// A checkpoint is the state of decoding just before the bracket that ends a request's messages.
type checkpoint struct {
	dialect Dialect
	before  []byte // the request up to that bracket
	key     string // the member that holds the messages, as JSON
	added   string // the array of the messages that this request added
	builder promptBuilder
}

// Read decodes a request. It keeps body, which must not change afterwards.
func (r *PromptReader) Read(d Dialect, url string, body []byte) Prompt {
	dialect := d.descriptor()
	if dialect == nil {
		return Prompt{}
	}
	b := promptBuilder{Prompt: Prompt{Stream: dialect.streamsByDefault}}
	var text string
	if i := slices.IndexFunc(r.recent, func(c checkpoint) bool { return c.isContinuedBy(d, body) }); i >= 0 {
		c := r.recent[i]
		r.recent = slices.Delete(r.recent, i, i+1)
		// What is left reads as a request that has only the added messages.
		b, text = c.builder, "{"+c.key+":["+string(body[len(c.before)+len(","):])
	} else {
		text = trimStart(body)
	}
	if c, following := b.readMembers(dialect, text); c.key != "" {
		c.dialect, c.before = d, body[:len(body)-following]
		r.remember(c)
	}
	return b.finish(dialect, url)
}

func (c checkpoint) isContinuedBy(d Dialect, body []byte) bool {
	rest, found := bytes.CutPrefix(body, c.before)
	addsMessages := found && d == c.dialect && bytes.HasPrefix(rest, []byte(","))
	// After broken JSON, the comma may be inside a value.
	return addsMessages && isJSON(c.added)
}

func (r *PromptReader) remember(latest checkpoint) {
	size := 0
	for i, c := range slices.Backward(r.recent) {
		size += len(c.before)
		if size > maxCheckpointBytes || len(r.recent)-i == maxCheckpoints {
			r.recent = slices.Delete(r.recent, 0, i+1)
			break
		}
	}
	r.recent = append(r.recent, latest)
}

// snapshot returns a builder that can go on from b without changing what b has read.
func (b *promptBuilder) snapshot() promptBuilder {
	s := *b
	s.Messages, s.Tools, s.system = slices.Clip(s.Messages), slices.Clone(s.Tools), slices.Clip(s.system)
	return s
}
