package child

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// Run runs a command and forwards signals to it. It returns the exit code that a
// shell would report, such as 130 for a command that Ctrl-C killed.
func Run(command *exec.Cmd, signals <-chan os.Signal) (code int, interrupted bool, err error) {
	if err := command.Start(); err != nil {
		return 0, false, err
	}
	done := make(chan error, 1)
	go func() { done <- command.Wait() }()
	for {
		select {
		case s := <-signals:
			interrupted = true
			// A terminal sends Ctrl-C and Ctrl-\ to the command itself. Forwarding one would
			// be a second Ctrl-C, on which many programs quit without cleaning up.
			hasKey := s == os.Interrupt || s == syscall.SIGQUIT
			if !hasKey || !term.IsTerminal(int(os.Stdin.Fd())) {
				_ = command.Process.Signal(s) // this fails only if the command has just ended
			}
		case err := <-done:
			interrupted = interrupted || len(signals) > 0
			exit, failed := errors.AsType[*exec.ExitError](err)
			if !failed {
				return 0, interrupted, err
			}
			if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
				return 128 + int(status.Signal()), true, nil
			}
			return exit.ExitCode(), interrupted, nil
		}
	}
}

var secretLike = regexp.MustCompile(`(?i)key|token|secret|auth|passw|cookie|\bsk-|[a-z0-9]{20}`)

// Spell quotes a command so that a message can show it. It cuts the command off
// at the first argument that may be a secret, or a flag that precedes one. The
// name of a file that exists is never taken for a secret.
func Spell(args []string) string {
	var words []string
	for _, arg := range args {
		file, _, _ := strings.Cut(arg, "::") // a pytest id looks like FILE::TEST
		_, err := os.Stat(file)
		if err != nil && (secretLike.MatchString(arg) || len(arg) > 100) {
			return strings.Join(append(words, "..."), " ")
		}
		words = append(words, plain.Quote(arg))
	}
	return strings.Join(words, " ")
}
