package child

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// Signals catches the signals that end a run, until stop is called. Catch them
// before there is anything to save, and stop only once it is saved.
func Signals() (signals chan os.Signal, stop func()) {
	signals = make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	return signals, func() { signal.Stop(signals) }
}

// Run runs a command and passes signals on to it. The code is the one a shell
// would report.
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
			// A terminal sends Ctrl-C to the command too, and many take a second one as "quit now".
			if s != os.Interrupt || !term.IsTerminal(int(os.Stdin.Fd())) {
				_ = command.Process.Signal(s) // it may have just ended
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

var keyLike = regexp.MustCompile(`(?i)key|token|secret|auth|passw|cookie|\bsk-|[a-z0-9]{20}`)

// Spell writes a command for a message. It stops at the first argument that may
// be or introduce a key.
func Spell(args []string) string {
	var words []string
	for _, arg := range args {
		file, _, _ := strings.Cut(arg, "::") // as in pytest's test ids
		if _, err := os.Stat(file); err != nil && (keyLike.MatchString(arg) || len(arg) > 100) {
			words = append(words, "...")
			break
		}
		words = append(words, plain.Quote(arg))
	}
	return strings.Join(words, " ")
}
