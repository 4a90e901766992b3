package suite

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// SplitCommand splits a command line into words at white space that is not inside
// single or double quotes. It runs no shell and expands nothing. A backslash
// escapes only a space or a quote, so Windows paths can be typed as they are.
func SplitCommand(line string) ([]string, error) {
	var (
		words  []string
		word   []rune
		inWord bool // true even for an empty word, written as ""
		quote  rune // the quote that is open, or 0
	)
	runes := []rune(line)
	for i := 0; i < len(runes); i++ {
		r := runes[i]
		switch {
		case r == '\\' && i+1 < len(runes) && escapes(quote, runes[i+1]):
			i++
			word, inWord = append(word, runes[i]), true
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote, inWord = r, true
		case quote == 0 && unicode.IsSpace(r):
			if inWord {
				words = append(words, string(word))
			}
			word, inWord = nil, false
		case quote == 0 && strings.ContainsRune("|&;<>", r):
			return nil, fmt.Errorf("the command is not run by a shell, so %c would do nothing; quote it, or use sh -c '...'", r)
		default:
			word, inWord = append(word, r), true
		}
	}
	if inWord {
		words = append(words, string(word))
	}
	if quote != 0 {
		return nil, fmt.Errorf("the command has a %c that is not closed", quote)
	}
	if len(words) == 0 {
		return nil, errors.New("the command is empty")
	}
	return words, nil
}

// escapes reports whether a backslash escapes the character next. Outside quotes
// it escapes a space or a quote. Inside double quotes it escapes a double quote.
func escapes(quote, next rune) bool {
	return quote == 0 && strings.ContainsRune(` '"`, next) || quote == '"' && next == '"'
}
