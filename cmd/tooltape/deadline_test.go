package main

import (
	"net/http"
	"testing"
	"time"
)

// patience is how long a test waits for a command or an answer. It is generous,
// so that only a hang reaches it, even on a loaded machine.
const patience = 3 * time.Minute

// client is the HTTP client of the tests and of the programs that they record.
var client = &http.Client{Timeout: patience}

// within returns the result of f, and fails the test if f hangs.
func within[T any](t *testing.T, f func() T) (result T) {
	t.Helper()
	done := make(chan T, 1)
	go func() { done <- f() }()
	select {
	case result = <-done:
	case <-time.After(patience):
		t.Fatalf("no result after %v", patience)
	}
	return result
}
