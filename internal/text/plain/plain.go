// Package plain makes text from users, models and servers safe and tidy for a
// terminal.
package plain

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"
)

// Width is the number of columns that terminal output fits in.
const Width = 80

// Text spells out control characters, such as ANSI escapes, carriage returns
// and bidirectional overrides, so that they show instead of acting. It keeps
// newlines and tabs.
func Text(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r != '\n' && r != '\t' && acts(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func acts(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Distinguish spells out the characters beyond ASCII in two texts that differ but
// would look the same, as a composed é and a decomposed one do.
func Distinguish(a, b string) (string, string) {
	if a == b || norm.NFKC.String(a) != norm.NFKC.String(b) {
		return a, b
	}
	spell := func(s string) string {
		return beyondASCII.ReplaceAllStringFunc(s, func(run string) string { return strings.Trim(strconv.QuoteToASCII(run), `"`) })
	}
	return spell(a), spell(b)
}

var beyondASCII = regexp.MustCompile(`[^[:ascii:]]+`)

// JSON is [Text] for encoded JSON, whose strings may hold some control
// characters as they are. It also replaces bytes that are not UTF-8.
func JSON(encoded string) string {
	var b strings.Builder
	b.Grow(len(encoded))
	for _, r := range encoded {
		if r > '~' && acts(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Line is [Text] on one line, with each run of white space as one space.
func Line(s string) string { return Text(strings.Join(strings.Fields(s), " ")) }

// Excerpt is the start of [Line], in at most width columns.
func Excerpt(s string, width int) string { return Clip(Line(s), width) }

// Clip shortens s to width columns, ending it with an ellipsis if it was longer.
func Clip(s string, width int) string {
	if _, rest := split(s, width); rest == "" {
		return s
	}
	head, _ := split(s, width-1)
	return head + "…"
}

// split cuts s after as many characters as fit in width columns.
func split(s string, width int) (head, rest string) {
	rest = s
	for state := -1; rest != ""; {
		_, after, columns, next := uniseg.FirstGraphemeClusterInString(rest, state)
		if width -= columns; width < 0 {
			break
		}
		rest, state = after, next
	}
	return s[:len(s)-len(rest)], rest
}

// Wrap folds each line of s at spaces to fit width columns, keeping the line's
// indentation. A word that is too long, such as a path, stays whole.
func Wrap(s string, width int) string {
	var b strings.Builder
	for line := range strings.Lines(s) {
		if uniseg.StringWidth(line) <= width {
			b.WriteString(line)
			continue
		}
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		column := 0
		for word := range strings.FieldsSeq(line) {
			columns := uniseg.StringWidth(word)
			gap := " "
			if column == 0 {
				gap, column = indent, len(indent)-1
			} else if column+1+columns > width {
				gap, column = "\n"+indent, len(indent)-1
			}
			b.WriteString(gap + word)
			column += 1 + columns
		}
		if strings.HasSuffix(line, "\n") {
			b.WriteByte('\n')
		}
	}
	return b.String()
}

// Number writes n with commas between thousands.
func Number(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Count writes n with a noun that takes an s in the plural: "2,176 requests".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%s %s", Number(n), noun)
}

// Money writes dollars, with more decimals for a small amount.
func Money(amount float64) string {
	if 0 < amount && amount < 0.1 {
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}

// Quote returns s as one word for a POSIX shell, for commands that messages suggest.
func Quote(s string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:=@,+"
	if s != "" && strings.Trim(s, safe) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Command returns words as one would type them, each through [Quote].
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return Text(strings.Join(quoted, " "))
}
