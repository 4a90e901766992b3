package main

import (
	"cmp"
	"errors"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/text/newfile"
)

// checkWrites runs a command that prints to stdout. If a write fails, the command
// ends with exit code 3 and the cause, even if the code that wrote ignored the
// error, as cobra's help does.
func checkWrites(stdout io.Writer, command func(stdout io.Writer) error) error {
	// A terminal cannot fill up, and reports use colour only if they can see that it is one.
	if file, ok := stdout.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return command(stdout)
	}
	checked := &checkedWriter{w: stdout}
	err := command(checked)
	if errors.Is(err, checked.firstErr) {
		return err
	}
	// The failed write comes first, so that it decides the exit code.
	return errors.Join(checked.firstErr, err)
}

// A checkedWriter marks a failed write as unfinished work, and remembers it.
type checkedWriter struct {
	w        io.Writer
	firstErr error
}

func (c *checkedWriter) Write(p []byte) (int, error) {
	n, err := c.w.Write(p)
	c.firstErr = cmp.Or(c.firstErr, cannotWrite("the output", err))
	return n, c.firstErr
}

// cannotWrite turns the error of a write into one that gives exit code 3. It
// returns nil if err is nil.
func cannotWrite(what string, err error) error {
	if err == nil {
		return nil
	}
	return exitcode.Unfinished("%s cannot be written: %w", what, err)
}

// createFile writes a file that does not exist yet, with the usual permissions.
func createFile(path string, data []byte) error {
	return cannotWrite(path, newfile.Write(path, data, 0o644, 0o755))
}
