package suite

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// SplitCommand splits a command line at white space outside single or double
// quotes. No shell is involved and nothing is expanded. A backslash escapes
// only a space or a quote, so that Windows paths can be typed as they are.
func SplitCommand(line string) ([]string, error) {
	var (
		words   []string
		word    []rune
		started bool
		quote   rune
	)
	runes := []rune(line)
	for i := 0; i < len(runes); i++ {
		switch r := runes[i]; {
		case r == '\\' && i+1 < len(runes) && escapes(quote, runes[i+1]):
			i++
			word, started = append(word, runes[i]), true
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote, started = r, true
		case quote == 0 && unicode.IsSpace(r):
			if started {
				words = append(words, string(word))
			}
			word, started = nil, false
		case quote == 0 && strings.ContainsRune("|&;<>", r):
			return nil, fmt.Errorf("no shell reads the command, so %c would do nothing; quote it, or use sh -c '...'", r)
		default:
			word, started = append(word, r), true
		}
	}
	if started {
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

// escapes reports whether a backslash before next, inside quote, is an escape.
func escapes(quote, next rune) bool {
	return quote == 0 && strings.ContainsRune(` '"`, next) || quote == '"' && next == '"'
}
