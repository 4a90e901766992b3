package exitcode

import "errors"

// A hintedError is an error that carries advice for a user of the command line.
type hintedError struct {
	error
	hint string
}

func (e hintedError) Unwrap() error { return e.error }

// WithHint attaches advice that names a flag or a command, such as "add
// --suite FILE". The advice is not part of the error's text, because a Go
// program that calls a public package has no flags. Only [Message] shows it.
func WithHint(err error, hint string) error { return hintedError{err, hint} }

// Message returns what the program prints for err: its text, then its hint if
// it has one.
func Message(err error) string {
	if hinted, ok := errors.AsType[hintedError](err); ok {
		return err.Error() + "; " + hinted.hint
	}
	return err.Error()
}
