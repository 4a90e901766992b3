package changes

import (
	"regexp"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// token matches a run of white space, a word, or any other single character.
// Scripts written without spaces, such as Chinese, get one token per character.
var token = regexp.MustCompile(`(?s)\s+|[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}\p{Devanagari}\p{Hangul}\pM\pN_]+|.`)

const (
	// maxCells limits the size of the table that aligns two texts. Longer texts
	// are split at a passage that they share, or else count as replaced.
	maxCells = 4 << 20
	// minMatch is the fewest bytes that count as unchanged in the middle of an edit.
	// Shorter matches, such as "a", are coincidence and would chop up both sentences.
	minMatch = 4
	// contextLength is how many unchanged characters are kept on each side of an edit.
	contextLength = 60
)

// diffWords returns the edit that turns before into after. Joining the spans
// without the added ones gives before, and without the removed ones gives after.
func diffWords(before, after string) []render.Span {
	a, b := token.FindAllString(before, -1), token.FindAllString(after, -1)
	prefix, suffix := 0, 0
	for prefix < min(len(a), len(b)) && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix+suffix < min(len(a), len(b)) && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	removed, added := a[prefix:len(a)-suffix], b[prefix:len(b)-suffix]

	spans := appendSpan(nil, render.Same, a[:prefix])
	i, j := 0, 0 // the next tokens of removed and added
	for _, m := range matches(removed, added) {
		same := removed[m.startA : m.startA+m.length]
		if len(strings.TrimSpace(strings.Join(same, ""))) >= minMatch {
			spans = appendSpan(spans, render.Removed, removed[i:m.startA])
			spans = appendSpan(spans, render.Added, added[j:m.startB])
			spans = appendSpan(spans, render.Same, same)
			i, j = m.startA+m.length, m.startB+m.length
		}
	}
	spans = appendSpan(spans, render.Removed, removed[i:])
	spans = appendSpan(spans, render.Added, added[j:])
	return appendSpan(spans, render.Same, a[len(a)-suffix:])
}

func appendSpan(spans []render.Span, op render.Op, tokens []string) []render.Span {
	if len(tokens) == 0 {
		return spans
	}
	return append(spans, render.Span{Op: op, Text: strings.Join(tokens, "")})
}

// A match is a run of tokens that two texts share.
type match struct{ startA, startB, length int }

// matches returns the longest common subsequence of a and b. It weighs each
// token by its length without white space, so it prefers matching words to
// matching the spaces between them.
func matches(a, b []string) []match {
	width := len(b) + 1
	if (len(a)+1)*width > maxCells {
		return matchesAroundAnchor(a, b)
	}
	// best[i*width+j] is the greatest weight that a[i:] and b[j:] can share.
	best := make([]int32, (len(a)+1)*width)
	for i := len(a) - 1; i >= 0; i-- {
		weight := int32(1 + 4*len(strings.TrimSpace(a[i])))
		for j := len(b) - 1; j >= 0; j-- {
			cell := i*width + j
			if a[i] == b[j] {
				best[cell] = weight + best[cell+width+1]
			} else {
				best[cell] = max(best[cell+width], best[cell+1])
			}
		}
	}

	var found []match
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch cell := i*width + j; {
		case a[i] == b[j]:
			m := match{startA: i, startB: j}
			for ; i < len(a) && j < len(b) && a[i] == b[j]; i, j = i+1, j+1 {
				m.length++
			}
			found = append(found, m)
		case best[cell+width] >= best[cell+1]:
			i++
		default:
			j++
		}
	}
	return found
}

// matchesAroundAnchor is matches for long texts. It aligns what comes before their
// anchor, and what comes after it, separately.
func matchesAroundAnchor(a, b []string) []match {
	middle, ok := anchor(a, b)
	if !ok {
		return nil
	}
	found := append(matches(a[:middle.startA], b[:middle.startB]), middle)
	endA, endB := middle.startA+middle.length, middle.startB+middle.length
	for _, m := range matches(a[endA:], b[endB:]) {
		found = append(found, match{endA + m.startA, endB + m.startB, m.length})
	}
	return found
}

// anchor returns a shared passage near the middle of a. It grows from a phrase that
// each text has exactly once, so it is unlikely to be a coincidence.
func anchor(a, b []string) (m match, ok bool) {
	inA, inB := phrasePositions(a), phrasePositions(b)
	distance := func(i int) int { return max(i-len(a)/2, len(a)/2-i) }
	for i := 0; i+len(phrase{}) <= len(a); i++ {
		p := phrase(a[i:])
		j, shared := inB[p]
		if shared && j != repeated && inA[p] != repeated && (!ok || distance(i) < distance(m.startA)) {
			m, ok = match{startA: i, startB: j}, true
		}
	}
	for ok && m.startA > 0 && m.startB > 0 && a[m.startA-1] == b[m.startB-1] {
		m.startA, m.startB = m.startA-1, m.startB-1
	}
	for ok && m.startA+m.length < len(a) && m.startB+m.length < len(b) && a[m.startA+m.length] == b[m.startB+m.length] {
		m.length++
	}
	return m, ok
}

// A phrase is about five words, with the spaces between them.
type phrase [9]string

// repeated stands for the position of a phrase that occurs more than once.
const repeated = -1

func phrasePositions(tokens []string) map[phrase]int {
	positions := map[phrase]int{}
	for i := 0; i+len(phrase{}) <= len(tokens); i++ {
		p := phrase(tokens[i:])
		if _, seen := positions[p]; seen {
			positions[p] = repeated
		} else {
			positions[p] = i
		}
	}
	return positions
}

// shorten replaces the middle of each long unchanged span with "…", in place.
// It also escapes a replacement that would look the same as the text it replaces.
func shorten(spans []render.Span) []render.Span {
	for i, span := range spans {
		if span.Op == render.Added && i > 0 && spans[i-1].Op == render.Removed {
			spans[i-1].Text, spans[i].Text = plain.Distinguish(spans[i-1].Text, span.Text)
		}
		text := []rune(span.Text)
		if span.Op != render.Same || len(text) <= 3*contextLength {
			continue
		}
		spans[i].Text = "…"
		if i > 0 {
			spans[i].Text = string(text[:contextLength]) + "…"
		}
		if i < len(spans)-1 {
			spans[i].Text += string(text[len(text)-contextLength:])
		}
	}
	return spans
}

// inline writes spans as git's word diff does: [-removed-] and {+added+}.
func inline(spans []render.Span) string {
	var b strings.Builder
	for _, span := range spans {
		b.WriteString(span.Op.Bracket(span.Text))
	}
	return b.String()
}
