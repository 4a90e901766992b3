package scrub

import (
	"bytes"
	"slices"
)

// reach is how far apart two pieces of a streamed text may lie. It keeps the
// search linear.
const reach = 8 << 10

// A piece is the part of a secret that one event holds.
type piece struct {
	start, end int
	first      bool
}

// Answer is [Scrubber.Body] for a response. A model that repeats a key streams
// it a token at a time, so a secret is also found when it runs on through the
// same JSON member of successive events. The first of them gets the placeholder.
func (s *Scrubber) Answer(b []byte) []byte {
	b = s.Body(b)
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
	done := 0
	for _, p := range pieces {
		if p.start >= done {
			if clean = append(clean, b[done:p.start]...); p.first {
				clean = append(clean, Placeholder...)
			}
		}
		done = max(done, p.end)
	}
	return append(clean, b[done:]...)
}

// piecesFrom returns the pieces that spell all of secret from b[at] on, or nil.
func piecesFrom(b []byte, at int, secret []byte) (pieces []piece) {
	var opener []byte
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
		if opener == nil {
			if opener = openerOf(b[:start]); opener == nil {
				return nil
			}
		}
		next := bytes.Index(b[at:min(len(b), at+reach)], opener)
		if next < 0 {
			return nil
		}
		pieces = append(pieces, piece{start, at, pieces == nil})
		at += next + len(opener)
	}
}

// openerOf returns the `"name":"` of the string in which b ends, or nil if that
// is not a member's value.
func openerOf(b []byte) []byte {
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
