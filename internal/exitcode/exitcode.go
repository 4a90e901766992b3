// Package exitcode decides how an error ends the program: with which exit code
// and which message.
//
// A function that knows why it failed says so with [Check] or [Unfinished].
// [Code] classifies every other error: a failure of the machine, such as a full
// disk, means unfinished work, and anything else is a mistake in usage or input.
package exitcode

import (
	"errors"
	"fmt"
	"slices"
	"syscall"
)

// The exit codes.
const (
	CodeCheck      = 1 // a gate, threshold, lint rule or replay failed
	CodeInput      = 2 // the usage or the input was wrong
	CodeUnfinished = 3 // a provider, the disk or the budget stopped the work
)

// ErrCheck matches, under [errors.Is], every error that [Check] returns.
var ErrCheck = errors.New("a check failed")

// machineFailures are the system errors that no change to a command's arguments
// or input would prevent. "Permission denied" is not among them, because on a
// read it means that the user named the wrong file. Code that writes a file
// therefore wraps its errors with [Unfinished].
var machineFailures = []error{
	syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG, syscall.EROFS, syscall.EIO,
	syscall.EMFILE, syscall.ENFILE, syscall.ENOMEM,
}

// A codedError is an error that has been given its exit code.
type codedError struct {
	error
	code int
}

func (e codedError) Unwrap() error { return e.error }

func (e codedError) Is(target error) bool { return target == ErrCheck && e.code == CodeCheck }

// Check is [fmt.Errorf] for a check that failed.
func Check(format string, args ...any) error {
	return WithCode(CodeCheck, fmt.Errorf(format, args...))
}

// Unfinished is [fmt.Errorf] for work that could not be finished.
func Unfinished(format string, args ...any) error {
	return WithCode(CodeUnfinished, fmt.Errorf(format, args...))
}

// WithCode returns an error that reads like err and ends the program with code.
func WithCode(code int, err error) error { return codedError{err, code} }

// Code returns the exit code for err, or 0 if err is nil.
func Code(err error) int {
	coded, hasCode := errors.AsType[codedError](err)
	causedBy := func(cause error) bool { return errors.Is(err, cause) }
	switch {
	case err == nil:
		return 0
	case hasCode:
		return coded.code
	case slices.ContainsFunc(machineFailures, causedBy):
		return CodeUnfinished
	}
	return CodeInput
}
