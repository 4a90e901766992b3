// Package changes shows how the text that a model is given has changed: word
// by word for one text, and piece by piece for two versions of a suite.
package changes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// An Op says which of the two texts a [Span] is in.
type Op int

// The kinds of span.
const (
	Same Op = iota
	Removed
	Added
)

// A Span is a stretch of the old text, the new text or both.
type Span struct {
	Op   Op
	Text string
}

// token is a run of white space, a word or any other character. Scripts that
// are written without spaces go by the character.
var token = regexp.MustCompile(`(?s)\s+|[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}\p{Devanagari}\p{Hangul}\pM\pN_]+|.`)

// maxCells bounds the table that aligns two texts. Beyond it, all between
// their common start and end counts as replaced.
const maxCells = 4 << 20

// diffWords returns the edit that turns before into after. The spans that are not
// Added spell before, and those that are not Removed spell after.
func diffWords(before, after string) []Span {
	a, b := token.FindAllString(before, -1), token.FindAllString(after, -1)
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}

	var spans []Span
	add := func(op Op, tokens []string) {
		if len(tokens) > 0 {
			spans = append(spans, Span{op, strings.Join(tokens, "")})
		}
	}
	add(Same, a[:head])
	i, j := head, head
	for _, r := range common(a[head:len(a)-tail], b[head:len(b)-tail]) {
		// A shared space or short word inside a rewrite is chance, and showing
		// it would chop both sentences up.
		same := a[head+r.a : head+r.a+r.length]
		if len(strings.TrimSpace(strings.Join(same, ""))) < 4 {
			continue
		}
		add(Removed, a[i:head+r.a])
		add(Added, b[j:head+r.b])
		add(Same, same)
		i, j = head+r.a+r.length, head+r.b+r.length
	}
	add(Removed, a[i:len(a)-tail])
	add(Added, b[j:len(b)-tail])
	add(Same, a[len(a)-tail:])
	return spans
}

// A run is tokens that two texts share, with where it starts in each.
type run struct{ a, b, length int }

// common returns the heaviest common subsequence of a and b, by bytes other
// than white space, so that words line up before the spaces between them do.
func common(a, b []string) []run {
	width := len(b) + 1
	if (len(a)+1)*width > maxCells {
		return nil
	}
	best := make([]int32, (len(a)+1)*width)
	for i := len(a) - 1; i >= 0; i-- {
		weight := int32(1 + 4*len(strings.TrimSpace(a[i])))
		for j := len(b) - 1; j >= 0; j-- {
			if at := i*width + j; a[i] == b[j] {
				best[at] = weight + best[at+width+1]
			} else {
				best[at] = max(best[at+width], best[at+1])
			}
		}
	}
	var runs []run
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch at := i*width + j; {
		case a[i] == b[j]:
			r := run{a: i, b: j}
			for ; i < len(a) && j < len(b) && a[i] == b[j]; i, j = i+1, j+1 {
				r.length++
			}
			runs = append(runs, r)
		case best[at+width] >= best[at+1]:
			i++
		default:
			j++
		}
	}
	return runs
}

// context is how many characters of unchanged text Abridge keeps beside a change.
const context = 60

// Abridge cuts long unchanged stretches short, and spells out a change that
// would not show.
func Abridge(spans []Span) []Span {
	spans = slices.Clone(spans)
	for i, s := range spans {
		if s.Op == Added && i > 0 && spans[i-1].Op == Removed {
			spans[i-1].Text, spans[i].Text = plain.Distinguish(spans[i-1].Text, s.Text)
		}
		text := []rune(s.Text)
		if s.Op != Same || len(text) <= 3*context {
			continue
		}
		if spans[i].Text = "…"; i > 0 {
			spans[i].Text = string(text[:context]) + "…"
		}
		if i < len(spans)-1 {
			spans[i].Text += string(text[len(text)-context:])
		}
	}
	return spans
}

// inline writes spans, abridged, as git's word diff does: [-removed-] and {+added+}.
func inline(spans []Span) string {
	var b strings.Builder
	for _, s := range Abridge(spans) {
		marks := [...][2]string{Removed: {"[-", "-]"}, Added: {"{+", "+}"}}[s.Op]
		b.WriteString(marks[0] + s.Text + marks[1])
	}
	return b.String()
}
