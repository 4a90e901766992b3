package exitcode

import "errors"

// A hintedError is an error with advice that only a command-line user can follow.
type hintedError struct {
	error
	hint string
}

func (e hintedError) Unwrap() error { return e.error }

// WithHint attaches advice that names a command or a flag. The advice is not part
// of the error's text, so a Go program that calls a public package never sees it.
func WithHint(err error, hint string) error { return hintedError{err, hint} }

// Message returns what the command line prints for err: its text, and its hint
// if it has one.
func Message(err error) string {
	if hinted, ok := errors.AsType[hintedError](err); ok {
		return err.Error() + "; " + hinted.hint
	}
	return err.Error()
}
