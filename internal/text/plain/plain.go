// Package plain formats text, numbers and lists for a terminal. It also makes
// text from users, models and servers safe to print there.
package plain

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"github.com/tooltape/tooltape/internal/text/lists"
)

// Width is the most columns that a line of terminal output should take.
const Width = 80

// Text escapes control characters, so that a terminal shows them instead of
// obeying them. These include ANSI escapes, carriage returns and bidirectional
// overrides. Newlines and tabs are kept.
func Text(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r != '\n' && r != '\t' && isControl(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Distinguish escapes the non-ASCII characters of two texts if they differ but
// would look the same. For example, é can be one character, or e and an accent.
func Distinguish(a, b string) (string, string) {
	if a == b || norm.NFKC.String(a) != norm.NFKC.String(b) {
		return a, b
	}
	escape := func(s string) string {
		return nonASCII.ReplaceAllStringFunc(s, func(run string) string { return strings.Trim(strconv.QuoteToASCII(run), `"`) })
	}
	return escape(a), escape(b)
}

var nonASCII = regexp.MustCompile(`[^[:ascii:]]+`)

// JSON is like [Text] for encoded JSON, and its result is still JSON. It is needed
// because JSON allows some control characters to appear unescaped in a string.
// It also replaces bytes that are not UTF-8.
func JSON(encoded string) string {
	var b strings.Builder
	b.Grow(len(encoded))
	for _, r := range encoded {
		if r > '~' && isControl(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Line is like [Text], but also replaces each run of white space with one space.
func Line(s string) string { return Text(strings.Join(strings.Fields(s), " ")) }

// Excerpt is like [Line], but also shortens the result to width columns.
func Excerpt(s string, width int) string { return Clip(Line(s), width) }

// Clip shortens s to width columns, ending it with an ellipsis if it was longer.
func Clip(s string, width int) string {
	if _, rest := split(s, width); rest == "" {
		return s
	}
	head, _ := split(s, width-1)
	return head + "…"
}

// split cuts s after the last whole character that fits in width columns.
func split(s string, width int) (head, rest string) {
	rest = s
	for state := -1; rest != ""; {
		_, after, columns, next := uniseg.FirstGraphemeClusterInString(rest, state)
		width -= columns
		if width < 0 {
			break
		}
		rest, state = after, next
	}
	return s[:len(s)-len(rest)], rest
}

// Wrap breaks each line of s at spaces so that it is at most width columns wide,
// and keeps the line's indentation. It never splits a word, such as a long path.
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
			switch {
			case column == 0:
				b.WriteString(indent + word)
				column = len(indent) + columns
			case column+1+columns > width:
				b.WriteString("\n" + indent + word)
				column = len(indent) + columns
			default:
				b.WriteString(" " + word)
				column += 1 + columns
			}
		}
		if strings.HasSuffix(line, "\n") {
			b.WriteByte('\n')
		}
	}
	return b.String()
}

// Number formats n with commas between thousands.
func Number(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Count formats n and a noun, and adds an s to the noun unless n is 1: "2,176 requests".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%s %s", Number(n), noun)
}

// Money formats an amount of dollars. Below ten cents, it shows four decimals.
func Money(amount float64) string {
	if 0 < amount && amount < 0.1 {
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}

// Quote quotes s, if necessary, so that a POSIX shell reads it as one word.
// Use it when a message suggests a command to run.
func Quote(s string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:=@,+"
	if s != "" && strings.Trim(s, safe) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Command joins words into a command line that can be pasted into a shell.
func Command(words ...string) string {
	quoted := lists.Map(words, Quote)
	return Text(strings.Join(quoted, " "))
}

// CountIfAny formats a phrase whose first argument is the [Count] of a noun.
// It returns "" if n is 0.
func CountIfAny(n int, noun, format string, args ...any) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(format, append([]any{Count(n, noun)}, args...)...)
}

// NumberIfAny returns a phrase such as "3 stale", or "" if n is 0.
func NumberIfAny(n int, label string) string {
	if n == 0 {
		return ""
	}
	return Number(n) + " " + label
}
