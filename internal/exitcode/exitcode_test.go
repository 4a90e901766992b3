package exitcode

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
	"testing"
)

func TestCode(t *testing.T) {
	failed := func(op string, cause error) error {
		return fmt.Errorf("wrapped: %w", &fs.PathError{Op: op, Path: "a.yaml", Err: cause})
	}
	for _, c := range []struct {
		err  error
		want int
	}{
		{nil, 0},
		{Check("the gate failed"), 1},
		{WithHint(Check("the gate failed"), "add --suite"), 1},
		{errors.New("unknown flag"), 2},
		{failed("open", syscall.ENOENT), 2},
		{failed("open", syscall.EACCES), 2},
		{failed("write", syscall.ENOSPC), 3},
		{failed("open", syscall.EROFS), 3},
		{failed("read", syscall.EIO), 3},
		{Unfinished("saving: %w", failed("open", syscall.EACCES)), 3},
		{errors.Join(Unfinished("interrupted"), Check("the gate failed")), 3},
		{WithCode(7, errors.New("pytest exited with code 7")), 7},
	} {
		if got := Code(c.err); got != c.want {
			t.Errorf("Code(%v) = %d, want %d", c.err, got, c.want)
		}
	}
}

func TestErrCheckMatchesOnlyFailedChecks(t *testing.T) {
	if !errors.Is(fmt.Errorf("wrapped: %w", Check("the gate failed")), ErrCheck) {
		t.Error("a failed check does not match")
	}
	if errors.Is(Unfinished("interrupted"), ErrCheck) {
		t.Error("unfinished work matches")
	}
}

func TestHintIsOnlyInTheMessage(t *testing.T) {
	err := fmt.Errorf("a.yaml: %w", WithHint(fs.ErrNotExist, "record it"))
	if err.Error() != "a.yaml: file does not exist" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the error is %q", err)
	}
	if got := Message(err); got != "a.yaml: file does not exist; record it" {
		t.Errorf("the message is %q", got)
	}
}
