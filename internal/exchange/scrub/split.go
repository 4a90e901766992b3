package scrub

import (
	"bytes"
	"slices"
)

// maxGap is the most bytes that may lie between two pieces of a streamed secret.
// The limit keeps the search time proportional to the size of the response.
const maxGap = 8 << 10

// A piece is the part of a secret that one streamed event holds.
type piece struct {
	start, end int // offsets in the response
	first      bool
}

// Answer is [Scrubber.Body] for a response. It also removes the credential fields,
// and a secret that is split over several events, as when a model repeats a key one token at a time:
//
//	data: {"content":"sk-12"}
//	data: {"content":"34"}
//
// The first piece becomes the placeholder, and the later pieces become empty.
func (s *Scrubber) Answer(b []byte) []byte {
	frames, rest := readFrames(b)
	rest = s.withoutSplitSecrets(s.Body(s.withoutAnswerFields(rest)))
	if frames == nil {
		return rest
	}
	return append(s.withoutSecretsInFrames(frames), rest...)
}

func (s *Scrubber) withoutSplitSecrets(b []byte) []byte {
	var pieces []piece
	for _, secret := range s.secrets {
		for at := 0; ; at++ {
			i := bytes.IndexByte(b[at:], secret[0])
			if i < 0 {
				break
			}
			at += i
			pieces = append(pieces, piecesFrom(b, at, secret)...)
		}
	}
	if pieces == nil {
		return b
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return a.start - b.start })
	var clean []byte
	copied := 0
	for _, p := range pieces {
		if p.start >= copied {
			clean = append(clean, b[copied:p.start]...)
			if p.first {
				clean = append(clean, Placeholder...)
			}
		}
		copied = max(copied, p.end)
	}
	return append(clean, b[copied:]...)
}

// piecesFrom returns the pieces of secret if it begins at b[at], and otherwise nil.
// When a JSON string ends in mid-secret, the secret must continue at the start of
// the next string that has the same member name.
func piecesFrom(b []byte, at int, secret []byte) (pieces []piece) {
	var prefix []byte
	for {
		start := at
		for len(secret) > 0 && at < len(b) && b[at] == secret[0] {
			at, secret = at+1, secret[1:]
		}
		if len(secret) == 0 {
			return append(pieces, piece{start, at, false})
		}
		if at == len(b) || b[at] != '"' {
			return nil
		}
		if prefix == nil {
			prefix = memberPrefix(b[:start])
		}
		next := bytes.Index(b[at:min(len(b), at+maxGap)], prefix)
		if prefix == nil || next < 0 {
			return nil
		}
		pieces = append(pieces, piece{start, at, pieces == nil})
		at += next + len(prefix)
	}
}

// memberPrefix returns the text that opens the JSON string in which b ends. For
// `{"content":"my key is ` that is `"content":"`. It returns nil if the string is
// not the value of an object's member.
func memberPrefix(b []byte) []byte {
	quote := bytes.LastIndexByte(b, '"')
	for quote > 0 && b[quote-1] == '\\' {
		quote = bytes.LastIndexByte(b[:quote], '"')
	}
	name, ok := bytes.CutSuffix(bytes.TrimRight(b[:max(quote, 0)], " "), []byte(`":`))
	if start := bytes.LastIndexByte(name, '"'); ok && start >= 0 {
		return b[start : quote+1]
	}
	return nil
}
