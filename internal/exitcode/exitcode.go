// Package exitcode gives errors their exit codes.
//
// An error that carries no code is bad usage or input.
package exitcode

import (
	"errors"
	"fmt"
)

// The exit codes.
const (
	CodeCheck      = 1 // a gate, threshold, lint rule or replay failed
	CodeInput      = 2 // bad usage or input
	CodeUnfinished = 3 // a provider, the disk or the budget stopped the work
)

type coded struct {
	error
	code int
}

func (c coded) Unwrap() error { return c.error }

// Check is [fmt.Errorf] for a check that failed.
func Check(format string, args ...any) error {
	return WithCode(CodeCheck, fmt.Errorf(format, args...))
}

// Unfinished is [fmt.Errorf] for work that could not be finished.
func Unfinished(format string, args ...any) error {
	return WithCode(CodeUnfinished, fmt.Errorf(format, args...))
}

// WithCode makes err end the program with code.
func WithCode(code int, err error) error { return coded{err, code} }

// Code returns the exit code for err.
func Code(err error) int {
	if err == nil {
		return 0
	}
	if c, ok := errors.AsType[coded](err); ok {
		return c.code
	}
	return CodeInput
}
