// Package withhold keeps the text of a private catalog out of messages and reports.
//
// [Sprintf] formats a message in two versions, one in full and one without the
// text from the user's file. The caller shows whichever is allowed.
package withhold

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// Mark is shown in place of text from a private catalog. It also replaces anything
// that a model or provider wrote after seeing that text.
const Mark = "(withheld)"

// Hide returns [Mark], or "" if the text is empty.
func Hide(text string) string {
	if text == "" {
		return ""
	}
	return Mark
}

// Text marks an argument of [Sprintf] as taken from the user's file.
type Text string

// Sprintf is like [fmt.Sprintf], but returns two versions of the message. In full,
// each [Text] argument is quoted. In withheld, it is replaced by [Mark].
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

// Error returns a version of err without any text from the user's file. If err has
// no Withheld method, it is assumed to have no such text and is returned as it is.
func Error(err error) error {
	if w, ok := errors.AsType[withholder](err); ok {
		return errors.New(w.Withheld())
	}
	return err
}
