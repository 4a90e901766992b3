// Package withhold writes a message twice: in full, and without the text of
// the user's file, for catalogs that are private.
package withhold

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// Mark stands for the text of a private catalog, and for anything that a model
// or provider wrote after seeing it.
const Mark = "(withheld)"

// Hide returns [Mark] for any text but the empty one.
func Hide(text string) string {
	if text == "" {
		return ""
	}
	return Mark
}

// Text marks an argument of [Sprintf] as taken from the user's file.
type Text string

// Sprintf is [fmt.Sprintf], with each [Text] quoted in full and left out of withheld.
func Sprintf(format string, args ...any) (full, withheld string) {
	shown, hidden := make([]any, len(args)), make([]any, len(args))
	for i, arg := range args {
		shown[i], hidden[i] = arg, arg
		if text, ok := arg.(Text); ok {
			shown[i], hidden[i] = strconv.Quote(plain.Clip(string(text), plain.Width)), Mark
		}
	}
	return fmt.Sprintf(format, shown...), fmt.Sprintf(format, hidden...)
}

type withholder interface {
	error
	Withheld() string
}

// Error returns err without the text of the user's file. An error that has no
// Withheld method is taken to hold none.
func Error(err error) error {
	if w, ok := errors.AsType[withholder](err); ok {
		return errors.New(w.Withheld())
	}
	return err
}
